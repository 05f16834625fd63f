package client

import (
	"fmt"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// handle takes one message, and reports whether its connection is still the client's.
func (c *Client) handle(m transport.Message) bool {
	conn := c.conn
	c.heard, c.pinged = time.Now(), time.Time{}
	var err error
	if m.Text {
		err = c.handleText(m.Data)
	} else {
		err = c.game.Receive(c.heard.Sub(c.started), m.Data)
	}
	if err != nil {
		c.finish(fmt.Errorf("%w: %w", reasonBadMessage, err))
	}
	return c.conn == conn
}

// handleText ignores types that it does not know, which a newer server may send.
func (c *Client) handleText(text []byte) error {
	var e lobbymsg.Envelope
	if err := json.Unmarshal(text, &e); err != nil {
		return err
	}
	switch e.Type {
	case "ok", "error", "redirect":
		return c.handleAnswer(e)
	case "hello":
		return with(e, func(hello lobbymsg.Hello) {
			c.setKinds(hello)
			c.greet()
		})
	case "seat":
		return with(e, func(seat lobbymsg.Seat) {
			c.seat = seat
			if c.url != c.home {
				c.owner = c.url
			}
			c.send("ping", 0, nil) // tells the server that the token arrived
		})
	case "room_list":
		return with(e, c.setRooms)
	case "room_state":
		return with(e, c.setRoom)
	case "member":
		return with(e, c.setMember)
	case "member_left":
		return with(e, c.removeMember)
	case "left":
		return with(e, func(left lobbymsg.Left) { c.exit(transport.Reason(left.Reason)) })
	case "chat":
		return with(e, c.handleChat)
	case "game_ended":
		return with(e, c.handleEnd)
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

func (c *Client) handleAnswer(e lobbymsg.Envelope) error {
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
		return with(e, func(to lobbymsg.Redirect) { c.redirect(call, to) })
	default:
		c.answer(call, nil)
	}
	return nil
}

func (c *Client) handleEnd(ended lobbymsg.GameEnded) {
	if c.room == nil || ended.Number <= c.lastEnded {
		return // a resume repeats the last one
	}
	c.lastEnded = ended.Number
	if c.options.OnEnd != nil {
		c.options.OnEnd(ended.Result)
	}
	c.game.Reset()
}

func (c *Client) handleChat(chat lobbymsg.Chat) {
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
