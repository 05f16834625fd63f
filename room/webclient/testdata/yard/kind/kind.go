// Package kind is the server's side of the yard.
package kind

import (
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/webclient/testdata/yard"
)

// Level has three corridors and a range, two rings, and a pit to fight over.
func Level() *gridmap.Map {
	level := gridmap.MustRows(
		"########################",
		"#..4.....###############",
		"########################",
		"#........###############",
		"########################",
		"#........###############",
		"########################",
		"#...................4..#",
		"########################",
		"#.......#.......#......#",
		"#.#####.#.#####.#..4...#",
		"#.#####.#.#####.#...4..#",
		"#.......#.......#......#",
		"########################",
	)
	level.Define(yard.Crate, gridmap.BlocksMovement)
	return level
}

// starts says where a player begins, by its name.
var starts = map[string]gridmap.Point{
	"crates": {X: 1, Y: 1}, "barrels": {X: 1, Y: 3}, "bombs": {X: 1, Y: 5}, "range": {X: 1, Y: 7},
	"walker": {X: 1, Y: 9}, "glider": {X: 9, Y: 9}, "pit": {X: 17, Y: 9}, "kicker": {X: 6, Y: 7},
}

func spawn(p *match.Player) yard.Player {
	m := p.Match()
	x, y := starts[p.Name()].Center()
	x, y, _ = gridmap.Mover{Size: 1}.NearestFree(m.Map(), m.Context(), x, y)
	return yard.Player{Walk: gridmap.WalkAt(gridmap.PointAt(x, y)), Solid: true}
}

func step(c *yard.Context, p *yard.Player, in yard.Input) {
	if in.Refused {
		in = yard.Input{DX: in.DX, DY: in.DY}
	}
	yard.Step(c, p, in)
}

// Yard returns the kind of room. Options may be nil.
func Yard(options *match.Options) room.Kind {
	var o match.Options
	if options != nil {
		o = *options
	}
	o.Declare = []netcode.Declaration{yard.Barrels, yard.Bombs, yard.Bolts, yard.Placed, yard.Struck}
	o.Start = func(m *match.Match) {
		netcode.Spawn(m.Context(), yard.Barrels, yard.Barrel{X: 3.5, Y: 3.5, Solid: true})
		netcode.Spawn(m.Context(), yard.Barrels, yard.Barrel{X: 21.5, Y: 10.5, Solid: true})
		netcode.Spawn(m.Context(), yard.Bolts, yard.Bolt{X: 6.5, Y: 7.5})
	}
	return room.Kind{Name: "yard", NewGame: match.Simple(Level(), spawn, step, &o), MaxPlayers: 16, AutoStart: true, LateJoin: true}
}
