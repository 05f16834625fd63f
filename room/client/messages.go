package client

import (
	"errors"
	"fmt"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// receive takes one message, and reports whether its socket is still open.
func (c *Client) receive(s *socket, m transport.Message) bool {
	now := time.Now()
	s.heard(now)
	var err error
	if m.Text {
		err = c.receiveText(s, m.Data)
	} else if !c.abandoned {
		err = c.game.Receive(now.Sub(c.started), m.Data)
	}
	if errors.Is(err, errEnvelope) {
		c.finish(err)
	} else if err != nil {
		c.finish(fmt.Errorf("%w: %w", reasonBadMessage, err))
	}
	return s.open()
}

var errEnvelope = fmt.Errorf("%w: %w: not JSON with a type", transport.ProtocolError, reasonBadMessage)

// receiveText handles what concerns the session.
func (c *Client) receiveText(s *socket, text []byte) error {
	var e lobbymsg.Envelope
	if json.Unmarshal(text, &e) != nil || e.Type == "" {
		return errEnvelope
	}
	switch e.Type {
	case "ok", "error", "redirect":
		return c.receiveAnswer(e)
	case "hello":
		return with(e, func(hello lobbymsg.Hello) {
			c.setKinds(hello)
			c.draining = false
			if s == c.opening {
				c.adopt()
			}
		})
	case "download":
		return with(e, s.expectDownload)
	case "draining":
		c.receiveDraining()
	case "seat":
		return with(e, func(given lobbymsg.Seat) {
			c.seat = seat{Seat: given, url: s.url}
			s.sendText("ping", 0, nil) // tells the server that the new token has arrived
		})
	case "transfer":
		return with(e, c.transfer)
	case "left":
		return with(e, func(left lobbymsg.Left) { c.loseSeat(transport.Reason(left.Reason)) })
	case "seat_lost":
		return with(e, func(left lobbymsg.Left) {
			c.seatLost = transport.Reason(left.Reason)
			c.loseSeat(c.seatLost)
		})
	default:
		if !c.abandoned {
			return c.receiveNews(e)
		}
	}
	return nil
}

// receiveNews handles what concerns the user. It ignores types that it does not
// know, which a newer server may send.
func (c *Client) receiveNews(e lobbymsg.Envelope) error {
	switch e.Type {
	case "room_list":
		return with(e, func(list lobbymsg.RoomList) { c.rooms = listings(list) })
	case "room_state":
		return with(e, c.setRoom)
	case "member":
		return with(e, c.setMember)
	case "member_left":
		return with(e, c.removeMember)
	case "chat":
		return with(e, c.receiveChat)
	case "game_ended":
		return with(e, c.receiveEnd)
	}
	return nil
}

func with[T any](e lobbymsg.Envelope, handle func(T)) error {
	var data T
	if err := json.Unmarshal(e.Data, &data); err != nil {
		return fmt.Errorf("%s: %w", e.Type, err)
	}
	handle(data)
	return nil
}

func (c *Client) receiveAnswer(e lobbymsg.Envelope) error {
	var id uint64
	_ = json.Unmarshal(e.ID, &id) // with no id it answers no request
	call := c.calls[id]
	delete(c.calls, id)
	switch {
	case e.Type == "error":
		return with(e, func(refusal lobbymsg.Error) {
			err := fmt.Errorf("%w: %s", transport.Reason(refusal.Code), refusal.Message)
			if call != nil {
				c.answer(call, err)
			} else if c.options.OnError != nil {
				c.options.OnError(err)
			}
		})
	case call == nil:
	case e.Type == "redirect":
		return with(e, func(to lobbymsg.Redirect) { c.follow(call, to) })
	case call.page != nil:
		return c.receivePage(call, e)
	default:
		c.answer(call, nil)
	}
	return nil
}

func (c *Client) receiveDraining() {
	c.draining = true
	if c.opened && c.options.OnDraining != nil {
		c.options.OnDraining()
	}
}

func (c *Client) receiveEnd(ended lobbymsg.GameEnded) {
	if c.room == nil || ended.Number <= c.lastEnded {
		return // a resume repeats the last one
	}
	c.lastEnded = ended.Number
	if c.options.OnEnd != nil {
		c.options.OnEnd(ended.Result)
	}
	c.game.Reset()
}

func (c *Client) receiveChat(chat lobbymsg.Chat) {
	if c.options.OnChat == nil || c.room == nil || chat.Number <= c.lastChat {
		return // a resume repeats lines
	}
	c.lastChat = chat.Number
	from, present := c.room.Member(chat.PlayerID)
	if !present {
		from = Member{ID: chat.PlayerID, Name: chat.Name}
	}
	c.options.OnChat(from, chat.Text)
}
