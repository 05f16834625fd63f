package main

import (
	"math"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
)

// body is in cells, and cells a second. The page gets it as the game's constants.
var body = gridmap.Body{Size: 0.8, Speed: 5}

const secondsToReturn = 5

// Input is what a player sends in each tick.
type Input struct {
	DX, DY float64 `net:"min=-1,max=1,bits=8"`
}

// Player is what everyone sees of a player. A cosmetic field is one that the page does not predict.
type Player struct {
	X, Y  float64 `net:"step=1/256,lerp"`
	Score int     `net:"cosmetic"`
}

// Coin is what everyone sees of a coin.
type Coin struct {
	X, Y float64
}

var coinKind = netcode.NewKind[Coin]("coin")

// A spot is where a coin keeps coming back. Only the server knows of it.
type spot struct {
	Coin
	id     netcode.ID
	backAt uint64 // a tick
}

func newKind(level *gridmap.Map) room.Kind {
	game := match.Simple(level, spawn, step, &match.Options{
		Constants: body,
		Declare:   []netcode.Declaration{coinKind},
		Start:     placeCoins,
		Tick:      collectCoins,
	})
	return room.Kind{NewGame: game, MaxPlayers: 8, AutoStart: true, LateJoin: true}
}

func spawn(p *match.Player) Player {
	x, y := p.Spawn()
	return Player{X: x, Y: y}
}

// step runs one input. The page has the same rule, so that a key takes effect at once: change both together.
func step(c *netcode.Context[*gridmap.Map], p *Player, in Input) {
	p.X, p.Y = body.Move(c.World, p.X, p.Y, in.DX, in.DY, c.DT)
}

func placeCoins(m *match.Match) {
	var spots []*spot
	for _, marker := range m.Map().Markers() {
		if marker.Type == "coin" {
			spots = append(spots, &spot{Coin: Coin{X: marker.X, Y: marker.Y}, id: m.NewID()})
		}
	}
	m.Data = spots // what is in Data outlives a restart
}

func collectCoins(m *match.Match) {
	for _, s := range m.Data.([]*spot) {
		for _, member := range m.Players() {
			p := match.StateOf[Player](member)
			if m.Tick() >= s.backAt && math.Hypot(p.X-s.X, p.Y-s.Y) < body.Size {
				p.Score++
				s.backAt = m.Tick() + uint64(secondsToReturn*m.Room().TickRate())
			}
		}
		if m.Tick() >= s.backAt {
			match.Put(m, coinKind, s.id, &s.Coin)
		}
	}
}
