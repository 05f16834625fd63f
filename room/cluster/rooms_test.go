package cluster

import (
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/gridtick/gridtick/room"
)

func TestAHungRoomLeavesEveryNodesListAndQuickMatch(t *testing.T) {
	nodes := startNodes(t, startNATS(t), 2, nodeOptions{rooms: room.Options{HangTimeout: time.Second}})
	a, b := nodes[0], nodes[1]
	hung := a.open(t, room.Request{})
	others := b.rooms.Directory()
	until(t, "the other node lists the room", func() bool { return len(others.RemoteRooms()) == 1 })
	must(t, a.rooms.Room(hung).Post(func() { <-t.Context().Done() }))
	until(t, "the other node drops the room", func() bool { return len(others.RemoteRooms()) == 0 })

	for _, n := range nodes {
		_, token, err := n.rooms.Directory().Reserve(patient(t), room.Request{QuickMatch: true})
		if err != nil || room.OfToken(token) == hung {
			t.Errorf("got room %s and %v", room.OfToken(token), err)
		}
	}
}

func TestNewRoomsGoAroundAnOverloadedNode(t *testing.T) {
	a, b := startPair(t)
	// More rooms than processors, each late with every tick.
	for range runtime.GOMAXPROCS(0) + 4 {
		r := a.rooms.Room(a.open(t, room.Request{Kind: "world"}))
		must(t, r.Post(func() { r.Every(1, func() { time.Sleep(100 * time.Millisecond) }) }))
	}
	for a.rooms.Stats().Rooms >= b.rooms.Stats().Rooms {
		b.load(t) // so that counting rooms would pick the wrong node
	}
	until(t, "the node is overloaded", func() bool { return a.rooms.Stats().Overloaded })

	for _, quick := range []bool{true, false} {
		url, _, err := a.rooms.Directory().Reserve(patient(t), room.Request{QuickMatch: quick})
		if err != nil || url != b.url {
			t.Errorf("got node %q and %v", url, err)
		}
	}
}

func TestAFullWorldOnAnotherNodeSaysThatItIsFull(t *testing.T) {
	a, b := startPair(t)
	world := a.open(t, room.Request{Kind: "world"})
	for range a.rooms.Room(world).Info().MaxPlayers {
		_, err := a.rooms.Reserve(room.Request{Room: world})
		must(t, err)
	}
	_, _, err := b.rooms.Directory().Reserve(patient(t), room.Request{Kind: "world", QuickMatch: true})
	if !errors.Is(err, room.Full) {
		t.Errorf("got %v", err)
	}
}
