package main

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/world"
)

// A zone is a square whose right edge is the door to the next. A bot crosses it in about 12 s.
const (
	side      = 64
	coinEvery = 8 // cells
)

var walker = gridmap.Walker{Speed: 5}

type hero struct{ gridmap.Walk }

type input struct {
	DX float64 `net:"min=-1,max=1,step=1"`
}

// progress holds the position, so every save changes all the time.
type progress struct {
	Cell  gridmap.Point `json:"cell"`
	Coins int           `json:"coins"`
}

type game struct {
	world      *world.World[progress]
	collection string

	mu        sync.Mutex
	coins     map[string]int // by identity, counted apart from the saves
	doorTimes []time.Duration
}

func newGame(collection string) *game {
	var names []string
	for zone := range *zones {
		names = append(names, strconv.Itoa(zone))
	}
	scatter := func(room.Identity) progress { return progress{Cell: gridmap.Point{X: rand.N(side), Y: rand.N(side)}} }
	options := world.Options[progress]{Zones: names, AnyZone: true, NewSave: scatter, Collection: collection}
	return &game{world: world.New(options), collection: collection, coins: map[string]int{}}
}

func (g *game) kind() room.Kind {
	level := gridmap.MustRows(slices.Repeat([]string{strings.Repeat(".", side)}, side)...)
	return g.world.Kind(room.Kind{
		Name:       g.collection,
		NewGame:    match.Simple(level, g.spawn, step, &match.Options{Tick: g.tick, ViewRadius: 10}),
		MaxPlayers: *bots,
		TickRate:   *tickRate,
	})
}

func step(c *netcode.Context[*gridmap.Map], h *hero, in input) {
	walker.Step(c.World, nil, &h.Walk, in.DX, 0, c.DT)
}

func (g *game) spawn(p *match.Player) hero {
	save := g.world.Save(p.Player)
	g.mu.Lock()
	defer g.mu.Unlock()
	var left time.Time
	if p.Arrival(&left) {
		save.Cell.X = 0
		g.doorTimes = append(g.doorTimes, time.Since(left))
	}
	g.coins[p.Identity().ID] += 0 // so that it has been seen
	return hero{gridmap.WalkAt(save.Cell)}
}

func (g *game) tick(m *match.Match) {
	for _, p := range m.Players() {
		save := g.world.Save(p.Player)
		cell := match.StateOf[hero](p).Cell()
		if cell != save.Cell && cell.X%coinEvery == 0 {
			save.Coins++
			g.countCoin(p.Identity().ID)
		}
		save.Cell = cell
		if cell.X == side-1 {
			zone, _ := strconv.Atoi(m.Room().Property("map")) // it is one of newGame's names
			g.world.Move(strconv.Itoa((zone+1)%*zones), time.Now(), nil, p.Player)
		}
	}
}

func (g *game) countCoin(identity string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.coins[identity]++
}

func (g *game) playersSeen() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.coins)
}

func (g *game) takeDoorTimes() (sorted []time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	sorted = slices.Sorted(slices.Values(g.doorTimes))
	g.doorTimes = nil
	return sorted
}
