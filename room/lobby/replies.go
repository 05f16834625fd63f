package lobby

import (
	"errors"
	"strings"
	"sync/atomic"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

var explanations = map[room.Reason]string{
	room.NotFound:      "there is no such room",
	room.Full:          "the room is full",
	room.Started:       "the game has already started",
	room.AlreadyInRoom: "you are already in a room",
	room.NotInRoom:     "you are not in a room",
	room.NotHost:       "only the host can do that",
	room.NotReady:      "not every player is ready",
	room.BadMessage:    "the message is malformed",
	room.UnknownType:   "the message's type is unknown",
	room.BadToken:      "the seat's token is wrong, expired or already used",
	room.TooManyRooms:  "the server has no space for another room",
	room.Overloaded:    "the server is too busy for another game; try again soon",
	room.Hung:          "the room has stopped answering",
	room.Draining:      "the server is shutting down",
	room.Kicked:        "the host removed you from the room",
	room.GameFailed:    "the game could not be started",
	room.NodeLost:      "the room's server is gone or cannot be reached",
	room.Unavailable:   "the other servers cannot be reached just now",
}

// explain turns an error into a code for a program and a message for a person.
func explain(err error) lobbymsg.Error {
	why, ok := errors.AsType[room.Reason](err)
	if !ok {
		why = room.BadMessage
	}
	message := strings.TrimPrefix(err.Error(), why.Error()+": ")
	if message == why.Error() && explanations[why] != "" {
		message = explanations[why]
	}
	return lobbymsg.Error{Code: string(why), Message: strings.ToValidUTF8(message, "?")}
}

// answer ends the current request.
func (k *codec) answer(c *room.Client, err error) {
	id := k.request
	k.request = 0
	k.entering = false
	if err != nil {
		k.reply(c, "error", id, explain(err))
	} else if id != 0 {
		k.reply(c, "ok", id, nil)
	}
}

func (k *codec) send(c *room.Client, messageType string, data any) { k.reply(c, messageType, 0, data) }

func (k *codec) reply(c *room.Client, messageType string, id uint64, data any) {
	err := lobbymsg.Send(func(text []byte) { c.Send(transport.Message{Text: true, Data: text}) }, messageType, id, data)
	if err != nil {
		panic(err) // the lobby's own types always encode
	}
}

// lastNews keeps one message, so that what all the members of a room hear in turn is encoded once.
type lastNews[T comparable] = atomic.Pointer[news[T]]

type news[T comparable] struct {
	data    T
	encoded []byte
}

func sendNews[T comparable](c *room.Client, last *lastNews[T], messageType string, data T) {
	n := last.Load()
	if n == nil || n.data != data {
		n = &news[T]{data, mustEncode(messageType, data)}
		last.Store(n)
	}
	c.Send(transport.Message{Text: true, Data: n.encoded})
}

func mustEncode(messageType string, data any) []byte {
	encoded, err := lobbymsg.Encode(messageType, 0, data)
	if err != nil {
		panic(err) // the lobby's own types always encode
	}
	return encoded
}
