package relay_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/cluster/relay"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startNode(t *testing.T) (rooms *room.Manager, url string) {
	rooms = room.NewManager(nil, room.Kind{NewGame: func(*room.Room) (room.Game, error) { return nil, room.GameFailed }})
	web := httptest.NewServer(lobby.Handler(rooms, nil))
	t.Cleanup(func() {
		web.Close()
		must(t, rooms.Shutdown(context.Background()))
	})
	return rooms, "ws" + strings.TrimPrefix(web.URL, "http")
}

func TestADirectoryOfOnesOwnRedirectsAndRelays(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	host, hostURL := startNode(t)
	front, frontURL := startNode(t)
	must(t, host.SetDirectory(fixedHost{relay.Relayer{Rooms: host}, host, ""}))
	must(t, front.SetDirectory(fixedHost{relay.Relayer{Rooms: front}, host, hostURL}))

	sdk, err := client.Dial(ctx, frontURL, nil)
	must(t, err)
	defer sdk.Close()
	must(t, sdk.Create(client.Request{}).Wait(ctx))
	plain, err := transport.Dial(ctx, frontURL, nil)
	must(t, err)
	defer plain.Close(room.Left)
	must(t, plain.Send(transport.Message{Text: true, Data: []byte(`{"type":"join_room","data":{"roomId":"` + sdk.Room().ID + `"}}`)}))
	must(t, plain.Flush())

	must(t, sdk.Await(ctx, func() bool { return len(sdk.Room().Members) == 2 }))
	if host.Stats().Players != 2 || front.Stats().Rooms != 0 {
		t.Errorf("the host has %+v, and the other node %+v", host.Stats(), front.Stats())
	}
}

func TestARelayGivesUpANodeThatHasGoneSilent(t *testing.T) {
	limits := *relay.OwnerLimits
	relay.OwnerLimits.IdleTimeout = 300 * time.Millisecond
	defer func() { *relay.OwnerLimits = limits }()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	// It takes the relay's connection, and then neither reads nor writes.
	silent := httptest.NewServer(transport.Handler(func(conn transport.Conn, _ *http.Request) {
		context.AfterFunc(ctx, func() { conn.Close(transport.Closed) })
	}, nil))
	defer silent.Close()
	host, _ := startNode(t)
	front, frontURL := startNode(t)
	must(t, front.SetDirectory(fixedHost{relay.Relayer{Rooms: front}, host, "ws" + strings.TrimPrefix(silent.URL, "http")}))

	for _, keepsSending := range []bool{false, true} {
		plain, err := transport.Dial(ctx, frontURL, nil)
		must(t, err)
		must(t, plain.Send(transport.Message{Text: true, Data: []byte(`{"type":"create_room"}`)}))
		for told := false; !told; time.Sleep(10 * time.Millisecond) {
			must(t, ctx.Err())
			must(t, plain.Flush())
			must(t, plain.Poll(func(m transport.Message) bool {
				told = told || strings.Contains(string(m.Data), "out of the room: node_lost")
				return true
			}))
			if keepsSending {
				must(t, plain.Send(transport.Message{Text: true, Data: []byte(`{"type":"ready"}`)}))
			}
		}
		plain.Close(room.Left)
	}
}
