package cluster

import (
	"testing"

	"github.com/gridtick/gridtick/room"
)

func TestARoomFullOfBotsTakesAQuickMatchFromAnotherNode(t *testing.T) {
	a, b := startPair(t)
	id := a.open(t, room.Request{Kind: "bots"})
	others := b.rooms.Directory()
	until(t, "the other node lists the bots' seats as free", func() bool {
		rooms := others.RemoteRooms()
		return len(rooms) == 1 && rooms[0].Bots == 2 && rooms[0].Players == 0 && rooms[0].Joinable
	})
	_, token, err := others.Reserve(patient(t), room.Request{Kind: "bots", QuickMatch: true})
	if err != nil || room.OfToken(token) != id {
		t.Errorf("got room %q and %v", room.OfToken(token), err)
	}
}
