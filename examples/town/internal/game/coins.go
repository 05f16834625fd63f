package game

import (
	"errors"
	"math"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/match"
)

const regrowSeconds = 600

// Coin lies in the middle of a cell.
type Coin struct {
	X, Y float64 `net:"step=1/2"`
}

// ground is the match's Data, so it is saved with the room.
type ground struct {
	BackAt map[Coin]uint64 // the tick at which a taken coin grows back
}

var (
	coins       = netcode.NewKind[Coin]("coin")
	giveCommand = netcode.NewCommand[struct{}, struct{}]("give")
)

// placeCoins replaces those of a restored room, because the map may have been edited since.
func (z *zone) placeCoins(m *match.Match) {
	for id := range netcode.All(m.Context(), coins) {
		m.Context().Remove(id)
	}
	for _, marker := range z.marked("coin") {
		var coin Coin
		coin.X, coin.Y = middle(marker).Center()
		if _, taken := m.Data.(*ground).BackAt[coin]; !taken {
			netcode.Spawn(m.Context(), coins, coin)
		}
	}
}

// takeCoins takes the coins in a cell off the ground, and counts them.
func takeCoins(m *match.Match, cell gridmap.Point) (count int) {
	x, y := cell.Center()
	for id, coin := range netcode.Near(m.Context(), coins, x, y, 0.1) {
		m.Context().Remove(id)
		m.Data.(*ground).BackAt[coin] = m.Tick() + uint64(regrowSeconds/m.DT())
		count++
	}
	return count
}

func regrowCoins(m *match.Match) {
	g := m.Data.(*ground)
	for coin, tick := range g.BackAt {
		if tick <= m.Tick() {
			netcode.Spawn(m.Context(), coins, coin)
			delete(g.BackAt, coin)
		}
	}
}

// give hands a coin to a neighbour. Both saves are written as one, so a crash can neither lose the coin nor double it.
func (z *zone) give(giver *match.Player, _ struct{}) (struct{}, error) {
	taker := neighbour(giver)
	if taker == nil {
		return struct{}{}, errors.New("stand next to somebody first")
	}
	if z.world.Save(giver.Player).Coins == 0 {
		return struct{}{}, errors.New("you have no coin to give")
	}
	z.world.Save(giver.Player).Coins--
	z.world.Save(taker.Player).Coins++
	z.world.Together(func(err error) {
		if err == nil {
			match.EmitTo(giver, notice, Notice{"You gave a coin to " + taker.Name() + "."})
			match.EmitTo(taker, notice, Notice{giver.Name() + " gave you a coin."})
		}
	}, giver.Player, taker.Player)
	return struct{}{}, nil
}

// neighbour returns the player that p faces, or else any beside it, or nil.
func neighbour(p *match.Player) (found *match.Player) {
	me := match.StateOf[Player](p)
	for _, other := range p.Match().Players() {
		them := match.StateOf[Player](other)
		if other == p || math.Hypot(them.X-me.X, them.Y-me.Y) > 1.5 {
			continue
		}
		if found == nil || them.Cell() == me.Ahead() {
			found = other
		}
	}
	return found
}
