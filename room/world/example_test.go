package world_test

import (
	"fmt"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/room/world"
)

type Hero struct {
	X float64 `net:"step=1/256,lerp"`
}

type Input struct {
	DX float64 `net:"min=-1,max=1,step=1"`
}

var corridor = gridmap.MustRows("..........")

func walk(c *netcode.Context[*gridmap.Map], hero *Hero, in Input) { hero.X += in.DX * 5 * c.DT }

type Progress struct {
	X     float64 `json:"x"`
	Coins int     `json:"coins"`
}

var realm = world.New(world.Options[Progress]{Zones: []string{"town", "cave"}})

func spawn(p *match.Player) Hero {
	progress := realm.Save(p.Player)
	p.Arrival(&progress.X) // if the player came through a door
	return Hero{X: progress.X}
}

func tick(m *match.Match) {
	for _, p := range m.Players() {
		hero := match.StateOf[Hero](p)
		realm.Save(p.Player).X = hero.X
		if hero.X > 9 && m.Room().Property("map") == "town" {
			realm.Move("cave", 1.0, nil, p.Player)
		}
	}
}

var zones = realm.Kind(room.Kind{
	NewGame:    match.Simple(corridor, spawn, walk, &match.Options{Tick: tick}),
	MaxPlayers: 100,
})

func giveCoin(from, to *room.Player) {
	realm.Save(from).Coins--
	realm.Save(to).Coins++
	realm.Together(func(err error) {
		if err == nil {
			from.Room().Logger().Info("the gift is safe")
		}
	}, from, to)
}

// A world has no rooms until somebody enters one.
func Example() {
	rooms := room.NewManager(&room.Options{Store: &store.Memory{}}, zones)
	fmt.Println(len(rooms.Rooms()), rooms.Kinds()[0].Choices())
	// Output: 0 map[map:[town cave]]
}
