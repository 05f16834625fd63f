package cluster

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// sdk is the Go client, with what tests want to know of it.
type sdk struct {
	*client.Client
	t     testing.TB
	ctx   context.Context
	left  []room.Reason
	chat  []string
	links chan transport.Conn
}

func dialSDK(t testing.TB, url, token string) *sdk {
	t.Helper()
	c := &sdk{t: t, ctx: patient(t), links: make(chan transport.Conn, 1000)}
	var err error
	c.Client, err = client.Dial(c.ctx, url, &client.Options{
		Token:  token,
		OnLeft: func(why room.Reason) { c.left = append(c.left, why) },
		OnChat: func(_ client.Member, text string) { c.chat = append(c.chat, text) },
		Dial: func(ctx context.Context, url string, opts *transport.DialOptions) (transport.Conn, error) {
			conn, err := transport.Dial(ctx, url, opts)
			if err == nil {
				c.links <- conn
			}
			return conn, err
		},
	})
	must(t, err)
	t.Cleanup(c.Close)
	return c
}

func (c *sdk) do(call *client.Call) {
	c.t.Helper()
	must(c.t, call.Wait(c.ctx))
}

func (c *sdk) refused(call *client.Call, want room.Reason) {
	c.t.Helper()
	if err := call.Wait(c.ctx); !errors.Is(err, want) {
		c.t.Fatalf("got %v, want %v", err, want)
	}
}

func (c *sdk) await(holds func() bool) {
	c.t.Helper()
	must(c.t, c.Await(c.ctx, holds))
}

// cut breaks the client's connection, and waits until it is back.
func (c *sdk) cut() {
	c.t.Helper()
	for len(c.links) > 0 {
		(<-c.links).Close(transport.Lost)
	}
	c.await(func() bool { return !c.Connected() })
	c.await(c.Connected)
}

// lists waits until the client's node lists exactly these rooms.
func (c *sdk) lists(ids ...string) {
	c.t.Helper()
	until(c.t, "the list is "+strings.Join(ids, " "), func() bool {
		c.do(c.List())
		listed := c.Rooms()
		return len(listed) == len(ids) && !slices.ContainsFunc(listed, func(l client.Listing) bool { return !slices.Contains(ids, l.ID) })
	})
}

// raw is a client that speaks JSON by hand: a plain one, unless it offers the SDK's protocol.
type raw struct {
	t     testing.TB
	ctx   context.Context
	conn  transport.Conn
	inbox []message
}

type message struct {
	Type string
	Data struct {
		lobbymsg.RoomState
		lobbymsg.RoomList
		lobbymsg.Error
		lobbymsg.Redirect
	}
}

func tryRaw(t testing.TB, url string, header http.Header, protocols ...string) (*raw, error) {
	c := &raw{t: t, ctx: patient(t)}
	var err error
	if c.conn, err = transport.Dial(c.ctx, url, &transport.DialOptions{Header: header, Protocols: protocols}); err == nil {
		t.Cleanup(func() { c.conn.Close(room.Left) })
	}
	return c, err
}

func dialRaw(t testing.TB, url string, header http.Header, protocols ...string) *raw {
	t.Helper()
	c, err := tryRaw(t, url, header, protocols...)
	must(t, err)
	return c
}

// send writes its messages at once.
func (c *raw) send(messages ...string) {
	c.t.Helper()
	for _, m := range messages {
		must(c.t, c.conn.Send(transport.Message{Text: true, Data: []byte(m)}))
	}
	must(c.t, c.conn.Flush())
}

func (c *raw) read() (message, error) {
	for len(c.inbox) == 0 {
		err := c.conn.Poll(func(m transport.Message) bool {
			var decoded message
			if !m.Text || json.Unmarshal(m.Data, &decoded) != nil {
				c.t.Errorf("the client got %q", m.Data)
			}
			c.inbox = append(c.inbox, decoded)
			return true
		})
		if len(c.inbox) == 0 {
			if err = errors.Join(err, c.conn.Flush(), transport.Wait(c.ctx, c.conn)); err != nil {
				return message{}, err
			}
		}
	}
	m := c.inbox[0]
	c.inbox = c.inbox[1:]
	return m, nil
}

// next skips only the messages that come unasked.
func (c *raw) next(want string) message {
	c.t.Helper()
	for {
		m, err := c.read()
		must(c.t, err)
		if m.Type == want {
			return m
		}
		if m.Type != "tick" && m.Type != "room_list" && m.Type != "hello" {
			c.t.Fatalf("got %+v, want %s", m, want)
		}
	}
}

func (c *raw) refused(code room.Reason, detail string) {
	c.t.Helper()
	if got := c.next("error").Data.Error; got.Code != string(code) || !strings.Contains(got.Message, detail) {
		c.t.Fatalf("got %+v, want %s with %q", got, code, detail)
	}
}

func (c *raw) closedWith(want room.Reason) {
	c.t.Helper()
	for {
		if _, err := c.read(); errors.Is(err, want) {
			return
		} else if err != nil {
			c.t.Fatalf("closed with %v, want %v", err, want)
		}
	}
}

func (c *raw) join(roomID string) {
	c.t.Helper()
	c.send(joinRoom(roomID))
	if got := c.next("room_state").Data.RoomID; got != roomID {
		c.t.Fatalf("entered %s, want %s", got, roomID)
	}
}

// play starts the game of a room that this client is alone in.
func (c *raw) play() {
	c.t.Helper()
	c.send(`{"type":"ready"}`, `{"type":"start_game"}`)
	c.next("room_state")
	c.next("tick")
}

func (c *raw) echo() {
	c.t.Helper()
	c.send(`{"type":"echo"}`)
	c.next("echo")
}

const (
	createRoom = `{"type":"create_room"}`
	leaveRoom  = `{"type":"leave_room"}`
)

func joinRoom(id string) string { return `{"type":"join_room","data":{"roomId":"` + id + `"}}` }
