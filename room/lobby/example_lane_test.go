package lobby_test

import (
	"context"
	"log"
	"net/http"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport/webtransport"
)

// Players whose links lose packets get a datagram lane beside their WebSocket.
func ExampleOptions_lanes() {
	var rooms *room.Manager // the game's

	lanes, err := webtransport.Listen(":4433", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer lanes.Close()
	http.Handle("/ws", lobby.Handler(rooms, &lobby.Options{Lanes: lanes}))
}

// A browser takes up a server's lanes by itself, and a Go client when it is given a way to dial them.
func ExampleOptions_lanesInAGoClient() {
	ctx, url := context.Background(), "ws://127.0.0.1:8080/ws"

	c, err := client.Dial(ctx, url, &client.Options{Lane: webtransport.Dial})
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()
}
