package lobby_test

import (
	"bytes"
	"context"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

// clogged is a connection whose peer takes nothing until it is unclogged.
type clogged struct {
	transport.Conn
	backlog, lists atomic.Int64
	queued         int64
}

func (c *clogged) Send(m transport.Message) error {
	c.queued += int64(len(m.Data))
	if bytes.Contains(m.Data, []byte(`"rooms"`)) {
		c.lists.Add(1)
	}
	return nil
}

func (c *clogged) Flush() error {
	c.backlog.Add(c.queued)
	c.queued = 0
	return c.Conn.Flush()
}

func (c *clogged) Backlog() int { return int(c.backlog.Load()) }

func TestNoListIsMadeWhileOneIsUnsent(t *testing.T) {
	for request, most := range map[string]int64{`{"type":"room_list"}`: 1, `{"type":"room_list","data":{"query":{}}}`: 12} {
		synctest.Test(t, func(t *testing.T) {
			rooms := room.NewManager(nil, room.Kind{NewGame: func(*room.Room) (room.Game, error) { return nil, room.GameFailed }})
			defer func() { _ = rooms.Shutdown(context.Background()) }()
			for range 100 {
				if _, err := rooms.Create(room.Request{}); err != nil {
					t.Fatal(err)
				}
			}
			near, far := transport.Pipe(&transport.PipeOptions{Protocol: lobby.Protocol})
			defer far.Close(room.Left)
			conn := &clogged{Conn: near}
			lobby.Handler(rooms, nil).Serve(conn, room.Identity{})
			for range 200 {
				_ = far.Send(transport.Message{Text: true, Data: []byte(request)})
			}
			_ = far.Flush()
			time.Sleep(5 * time.Second)
			sent := conn.lists.Load()
			if sent < 1 || sent > most {
				t.Errorf("%s: %d lists wait", request, sent)
			}
			conn.backlog.Store(0)
			time.Sleep(2 * time.Second)
			if conn.lists.Load() != sent+1 {
				t.Errorf("%s: no list came once the client had read", request)
			}
		})
	}
}

func TestTwoDifferentAuthTokensAreNone(t *testing.T) {
	for _, test := range []struct {
		header http.Header
		want   string
	}{
		{http.Header{"Authorization": {"Bearer a", "Bearer b"}}, ""},
		{http.Header{"Authorization": {"Bearer a", "Bearer a"}}, "a"},
		{http.Header{"Sec-Websocket-Protocol": {"gridtick.token.YQ, gridtick.token.Yg"}}, ""},
		{http.Header{"Sec-Websocket-Protocol": {"gridtick.token.YQ", "gridtick.token.Yg"}}, ""},
		{http.Header{"Sec-Websocket-Protocol": {"GRIDTICK.TOKEN.Yg", "gridtick.token.YQ"}}, "a"},
	} {
		if got := lobby.Token(&http.Request{Header: test.header}); got != test.want {
			t.Errorf("%v gave %q", test.header, got)
		}
	}
}
