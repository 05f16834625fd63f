// Saves is a server that remembers how many games each player has won. docs/saves.md quotes it.
package main

import (
	"context"
	"log"
	"net/http"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/account"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/room/world"
)

// Progress is what the server keeps of a player, as JSON.
type Progress struct {
	Wins int `json:"wins"`
}

var saves = world.New(world.Options[Progress]{})

// Input is what a player asks for in one step.
type Input struct {
	DX, DY float64 `net:"min=-1,max=1,bits=2"`
}

// Runner is a player's entity.
type Runner struct {
	gridmap.Walk
	Wins int `net:"cosmetic"`
}

const goal gridmap.Cell = 4

var (
	level  = gridmap.MustRows("P.......4", "P.......4")
	walker = gridmap.Walker{Speed: 4}
)

func spawn(p *match.Player) Runner {
	start := gridmap.PointAt(p.Spawn())
	return Runner{Walk: gridmap.WalkAt(start), Wins: saves.Save(p.Player).Wins}
}

func step(c *netcode.Context[*gridmap.Map], r *Runner, in Input) {
	walker.Step(c.World, c, &r.Walk, in.DX, in.DY, c.DT)
}

func tick(m *match.Match) {
	for _, p := range m.Players() {
		at := match.StateOf[Runner](p).Cell()
		if m.Map().At(at.X, at.Y) == goal {
			saves.Save(p.Player).Wins++
			m.Room().End(map[string]string{"winner": p.Name()})
			return
		}
	}
}

func main() {
	folder, err := store.OpenFolder("state")
	if err != nil {
		log.Fatal(err)
	}
	guests, err := account.NewGuests(context.Background(), folder, nil)
	if err != nil {
		log.Fatal(err)
	}
	race := saves.WithSaves(room.Kind{
		NewGame:    match.Simple(level, spawn, step, &match.Options{Constants: walker, Tick: tick}),
		MaxPlayers: 2,
		AutoStart:  true,
		LateJoin:   true,
	})
	rooms := room.NewManager(&room.Options{Store: folder}, race)

	http.Handle("/guest", guests)
	http.Handle("/ws", lobby.Handler(rooms, &lobby.Options{Auth: guests.Auth}))
	err = lobby.Server{Addr: ":8080", Rooms: rooms}.Run()
	if err != nil {
		log.Fatal(err)
	}
}
