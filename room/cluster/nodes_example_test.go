package cluster_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/cluster"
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

// startNode runs what would be one process of the game.
func startNode(ctx context.Context, natsURL string) (url string, stop func()) {
	rooms := room.NewManager(nil, room.Kind{NewGame: match.Simple(gridmap.MustRows("PP"), nil, count, nil)})
	web := httptest.NewServer(lobby.Handler(rooms, nil))
	url = cluster.LocalURL(web.Listener.Addr(), "/ws")
	node, err := cluster.Join(ctx, natsURL, rooms, &cluster.Options{PublicURL: url})
	if err != nil {
		panic(err)
	}
	return url, func() {
		_ = rooms.Shutdown(ctx)
		node.Close()
		web.Close()
	}
}

// startNATS stands for the command nats-server -js.
func startNATS() (url string, stop func()) {
	dir, err := os.MkdirTemp("", "nats")
	if err != nil {
		panic(err)
	}
	nats, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: dir, NoSigs: true,
	})
	if err != nil {
		panic(err)
	}
	nats.Start()
	if !nats.ReadyForConnections(time.Minute) {
		panic("NATS did not start")
	}
	return nats.ClientURL(), func() {
		nats.Shutdown()
		nats.WaitForShutdown()
		_ = os.RemoveAll(dir)
	}
}

// Two players connect to different nodes, and meet in one room.
func Example() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	natsURL, stopNATS := startNATS()
	defer stopNATS()
	east, stopEast := startNode(ctx, natsURL)
	defer stopEast()
	west, stopWest := startNode(ctx, natsURL)
	defer stopWest()

	ada, err := client.Dial(ctx, east, nil)
	if err != nil {
		panic(err)
	}
	defer ada.Close()
	err = ada.Create(client.Request{Name: "Ada"}).Wait(ctx)
	if err != nil {
		panic(err)
	}

	bo, err := client.Dial(ctx, west, nil)
	if err != nil {
		panic(err)
	}
	defer bo.Close()
	err = bo.Join(ada.Room().ID, "Bo").Wait(ctx)
	if err != nil {
		panic(err)
	}
	for _, member := range bo.Room().Members {
		fmt.Println(member.Name)
	}
	// Output:
	// Ada
	// Bo
}
