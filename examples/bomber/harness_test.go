package main

import (
	"testing"

	"github.com/gridtick/gridtick/examples/bomber/internal/rules"
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
)

var (
	right = rules.Input{DX: 1}
	left  = rules.Input{DX: -1}
	down  = rules.Input{DY: 1}
	drop  = rules.Input{Bomb: true}
	rest  = rules.Input{}
)

func levelOf(rows ...string) *gridmap.Map {
	level := gridmap.MustRows(rows...)
	level.Define(rules.Crate, gridmap.BlocksMovement)
	return level
}

// seeded is the game with dice that always fall the same way.
func seeded(level *gridmap.Map, bots int, seed uint64) room.Kind {
	kind := newKind(level, bots)
	newGame := kind.NewGame
	kind.NewGame = func(r *room.Room) (room.Game, error) {
		if !r.Restoring() {
			_ = r.Post(func() { match.Of(r).Data.(*game).dice.Seed(seed, 0) })
		}
		return newGame(r)
	}
	return kind
}

// A duel is Ada against Bo, who stands still unless a test moves him.
type duel struct {
	*roomtest.Server
	t       *testing.T
	ada, bo *roomtest.Client
}

func playDuel(t *testing.T, level *gridmap.Map, adas *roomtest.ClientOptions, test func(d duel)) {
	t.Helper()
	roomtest.Run(t, seeded(level, 0, 1), func(t *testing.T, s *roomtest.Server) {
		d := duel{Server: s, t: t, ada: s.Join("Ada", adas), bo: s.Join("Bo", nil)}
		s.Start()
		roomtest.Predict(d.ada, rules.Step)
		test(d)
	})
}

// hold has Ada give an input for some ticks.
func (d duel) hold(input rules.Input, ticks int) {
	roomtest.SetInput(d.ada, input)
	d.Step(ticks)
	roomtest.SetInput(d.ada, rest)
}

// change runs f on the server, with Ada's state.
func (d duel) change(f func(m *match.Match, ada *rules.Player)) {
	d.Do(d.ada, func(r *room.Room) {
		m := match.Of(r)
		f(m, match.StateOf[rules.Player](m.Players()[0]))
	})
}

// player returns a player as Bo is told of it.
func (d duel) player(c *roomtest.Client) rules.Player { return roomtest.Latest[rules.Player](d.bo, c) }

func (d duel) round() Round { return roomtest.Read[Round](d.Server, d.bo.Game().State()) }

func (d duel) bombs() (bombs []rules.Bomb) {
	for e := range d.bo.Game().Known() {
		if e.Kind() == "bomb" {
			bombs = append(bombs, roomtest.Read[rules.Bomb](d.Server, e.Latest()))
		}
	}
	return bombs
}

// expectRow compares a row of the map that Bo has. A star is a flame.
func (d duel) expectRow(y int, want string) {
	d.t.Helper()
	world := d.bo.World()
	row := make([]byte, world.Width())
	for x := range row {
		row[x] = ".#P.45678"[world.At(x, y)]
	}
	for e := range d.bo.Game().Known() {
		flameX, flameY, _ := e.Latest().Position()
		if e.Kind() == "flame" && int(flameY) == y {
			row[int(flameX)] = '*'
		}
	}
	if string(row) != want {
		d.t.Errorf("row %d is %s, want %s", y, row, want)
	}
}
