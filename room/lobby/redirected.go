package lobby

import (
	"errors"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/transport"
)

// A redirected client shows a seat token in place of passing the auth hook and
// the origin check. Until it has taken that seat it may do nothing else, or one
// token would make any number of authenticated connections.

// sitWithin is how long a redirected client has to take its seat.
const sitWithin = 10 * time.Second

// mayAsk reports whether the connection may make a request of that type.
func (k *codec) mayAsk(requestType string) bool {
	return k.sentFor == "" || requestType == "resume" || requestType == "ping"
}

// watchRedirected frees the connection once it has its seat, and ends it once it cannot get it.
func (k *codec) watchRedirected(c *room.Client, e room.Event) {
	switch e.Type {
	case room.Entered:
		k.sentFor = ""
		k.identity = c.Player().Identity() // unknown so far, if the room came here after the client did
	case room.Refused:
		c.Close(e.Reason) // bad_token, or cluster_unavailable if the room has just left
	case room.Idle:
		rooms := k.lobby.rooms
		_, err := rooms.Directory().Admit(rooms.Context(), k.sentFor)
		if errors.Is(err, room.BadToken) {
			_ = expel(c)
		} else if time.Since(k.connected) >= sitWithin {
			c.Close(transport.Timeout) // not final: the token is good, and a slow client may try again
		}
	default:
	}
}

func expel(c *room.Client) error {
	c.Close(room.BadToken)
	return room.BadToken
}
