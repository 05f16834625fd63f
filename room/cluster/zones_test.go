package cluster

import (
	"net/http"
	"testing"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/world"
)

type purse struct{ Coins int }

func TestAPlayerAndItsSaveCrossNodes(t *testing.T) {
	t.Parallel()
	realm := world.New(world.Options[purse]{Zones: []string{"town", "cave"}})
	o := saving(nodeOptions{})
	o.kinds = []room.Kind{realm.Kind(ledgerKind("zone", nil))}
	o.lobby.Auth = func(r *http.Request) (room.Identity, error) { return room.Identity{ID: lobby.Token(r)}, nil }
	nodes := startNodes(t, startNATS(t), 2, o)
	nodeOf := func(c *sdk) *testNode {
		if nodes[0].rooms.Room(c.Room().ID) != nil {
			return nodes[0]
		}
		return nodes[1]
	}
	// earn adds a coin, and returns the total once the player has arrived in the zone.
	earn := func(c *sdk, zone string) int {
		r, coins := nodeOf(c).rooms.Room(c.Room().ID), make(chan int, 1)
		must(t, r.Post(func() {
			p := r.Members()[0]
			realm.Save(p).Coins++
			coins <- realm.Save(p).Coins
			realm.Move(zone, nil, func(err error) { t.Errorf("the move failed: %v", err) }, p)
		}))
		c.await(func() bool { return c.Room() == nil || c.Room().Properties["map"] == zone && c.Connected() })
		if len(c.left) > 0 {
			t.Fatalf("the client left for %v", c.left)
		}
		return <-coins
	}

	first := dialSDK(t, nodes[0].url, "ada")
	first.do(first.QuickMatch(client.Request{Kind: "zone"}))
	town := nodeOf(first)
	earn(first, "cave")
	if nodeOf(first) == town {
		t.Fatal("the cave did not open on the node with less load")
	}

	second := dialSDK(t, town.url, "ada")
	second.do(second.QuickMatch(client.Request{Kind: "zone"}))
	if second.Room().PlayerID != first.Room().PlayerID {
		t.Fatalf("a second login has %+v, not the seat in the cave", second.Room())
	}
	earn(second, "town")
	earn(second, "cave")

	nodeOf(second).drain(t)
	town.awaitRoom(t, second.Room().ID)
	second.resumes()
	until(t, "the old node has let go", func() bool { return nodeOf(second) == town })
	if coins := earn(second, "town"); coins != 4 {
		t.Errorf("the player has %d coins, want 4", coins)
	}
}
