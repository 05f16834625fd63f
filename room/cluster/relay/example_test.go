package relay_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/cluster/relay"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

// fixedHost is a directory that keeps every room on one node. The Relayer in it serves plain clients.
type fixedHost struct {
	relay.Relayer
	host *room.Manager
	url  string // "" on the host itself
}

func (d fixedHost) Reserve(_ context.Context, req room.Request) (url, token string, err error) {
	token, err = d.host.Reserve(req)
	return d.url, token, err
}

func (d fixedHost) Locate(context.Context, string) (string, error) { return d.url, nil }
func (fixedHost) RemoteRooms() []room.Info                         { return nil }

func (d fixedHost) Admit(_ context.Context, token string) (room.Request, error) {
	return d.Rooms.Reserved(token)
}

// serve starts a node. Nobody in this example starts a game.
func serve() (rooms *room.Manager, url string, stop func()) {
	rooms = room.NewManager(nil, room.Kind{NewGame: func(*room.Room) (room.Game, error) { return nil, room.GameFailed }})
	web := httptest.NewServer(lobby.Handler(rooms, nil))
	return rooms, "ws://" + web.Listener.Addr().String(), func() {
		_ = rooms.Shutdown(context.Background())
		web.Close()
	}
}

// A plain client stays connected to the front node, and sits in a room on the host.
func Example() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	host, hostURL, stopHost := serve()
	defer stopHost()
	front, frontURL, stopFront := serve()
	defer stopFront()
	// SetDirectory fails only for a manager that has been given one before.
	_ = host.SetDirectory(fixedHost{Relayer: relay.Relayer{Rooms: host}, host: host})
	_ = front.SetDirectory(fixedHost{Relayer: relay.Relayer{Rooms: front}, host: host, url: hostURL})

	plain, err := transport.Dial(ctx, frontURL, nil)
	if err != nil {
		panic(err)
	}
	defer plain.Close(room.Left)
	_ = plain.Send(transport.Message{Text: true, Data: []byte(`{"type":"create_room","data":{}}`)})
	_ = plain.Flush()
	for host.Stats().Players == 0 && ctx.Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
	fmt.Println("players on the host:", host.Stats().Players)
	fmt.Println("rooms on the front:", front.Stats().Rooms)
	// Output:
	// players on the host: 1
	// rooms on the front: 0
}
