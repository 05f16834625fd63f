package load_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/load"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/match"
)

type Input struct{ Press bool }

type Counter struct{ Presses int }

func count(_ *netcode.Context[*gridmap.Map], c *Counter, in Input) {
	if in.Press {
		c.Presses++
	}
}

// The bots know nothing of the game. They learn its input from the server, and press at random.
func Example() {
	ctx := context.Background()
	rooms := room.NewManager(&room.Options{AllowOverload: true}, room.Kind{NewGame: match.Simple(gridmap.MustRows("PP"), nil, count, nil)})
	defer func() { _ = rooms.Shutdown(ctx) }()
	server := httptest.NewServer(lobby.Handler(rooms, nil))
	defer server.Close()

	report, err := load.Run(ctx, load.Options{URL: server.URL, Rooms: 2, Players: 3, For: 200 * time.Millisecond})
	if err != nil {
		panic(err)
	}
	fmt.Println(report.Players, "bots played, with", report.Errors, "errors")
	// Output: 6 bots played, with 0 errors
}
