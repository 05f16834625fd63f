package main

import (
	"math"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/match"
)

// Coin is what clients learn of a coin.
type Coin struct {
	X, Y float64
}

var coinKind = netcode.NewKind[Coin]("coin")

// A spot is a place where a coin keeps appearing. Only the server knows of it.
type spot struct {
	Coin
	id     netcode.ID
	backAt uint64 // the tick from which its coin is there
}

func placeCoins(m *match.Match) {
	var spots []*spot
	for _, marker := range m.Map().Markers() {
		if marker.Type == "coin" {
			spots = append(spots, &spot{Coin: Coin{marker.X, marker.Y}, id: m.NewID()})
		}
	}
	m.Data = spots
}

func collectCoins(m *match.Match) {
	for _, s := range m.Data.([]*spot) {
		for _, p := range m.Players() {
			r := match.StateOf[Runner](p)
			if m.Tick() >= s.backAt && math.Hypot(r.X-s.X, r.Y-s.Y) < 0.6 {
				r.Score++
				s.backAt = m.Tick() + uint64(5*m.Room().TickRate())
			}
		}
		if m.Tick() >= s.backAt {
			match.Put(m, coinKind, s.id, &s.Coin)
		}
	}
}
