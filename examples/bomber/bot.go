package main

import (
	"slices"

	"github.com/gridtick/gridtick/examples/bomber/internal/rules"
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/room/match"
)

const (
	crossingTicks = 50 // a fleeing bot does not cross a blast that is due within this time
	longestEscape = 6  // cells that it trusts itself to run from its own bomb
	hesitation    = 6  // it thinks of placing a bomb only once in this many ticks
)

type bot struct {
	*match.Player
	finder *gridmap.Pathfinder
}

// newBot returns the function that gives a bot's input in each tick.
func newBot(p *match.Player) func() rules.Input {
	finder := gridmap.NewPathfinder(p.Match().Map(), &gridmap.PathOptions{FourWay: true})
	return bot{Player: p, finder: finder}.think
}

// think flees if the bot is in danger. If not, it bombs what is in reach, or walks to something worth having.
func (b bot) think() (in rules.Input) {
	c := b.Match().Context()
	me := match.StateOf[rules.Player](b.Player)
	here := gridmap.PointAt(me.X, me.Y)
	due := forecast(c)
	worthBombing := func(at gridmap.Point) bool {
		return slices.ContainsFunc(blast(c.World, rules.NewBomb(c, at, me.Range)), b.isTarget)
	}
	var way []gridmap.Point
	switch {
	case due.threatens(here):
		way = b.escape(c, here, due)
	case worthBombing(here) && c.Tick%hesitation == 0:
		dueWithBomb := forecast(c, rules.NewBomb(c, here, me.Range))
		steps := len(b.escape(c, here, dueWithBomb))
		in.Bomb = steps > 0 && steps <= longestEscape
	default:
		b.finder.Avoid(due.threatens)
		way, _, _ = b.finder.FindFunc(here, func(at gridmap.Point) bool {
			cell := c.World.At(at.X, at.Y)
			isPowerUp := cell >= rules.MoreBombs && cell <= rules.Kick
			// Never its own cell, so that a bot that cannot bomb from here tries another place.
			return at != here && (isPowerUp || worthBombing(at))
		})
	}
	in.DX, in.DY = gridmap.Steer(way, me.X, me.Y)
	return in
}

// isTarget reports whether a cell holds a crate or a rival.
func (b bot) isTarget(at gridmap.Point) bool {
	for _, p := range b.Match().Players() {
		rival := match.StateOf[rules.Player](p)
		if p != b.Player && rival.Alive && gridmap.PointAt(rival.X, rival.Y) == at {
			return true
		}
	}
	return b.Match().Map().At(at.X, at.Y) == rules.Crate
}

// escape returns the way to the nearest cell that nothing threatens, or nil.
func (b bot) escape(c *rules.Context, from gridmap.Point, due danger) []gridmap.Point {
	// It crosses a threatened cell only if that burns late enough, or no sooner than the cell that it leaves.
	lateEnough := min(int(c.Tick)+crossingTicks, due[from])
	b.finder.Avoid(func(at gridmap.Point) bool {
		x, y := at.Center()
		burnsSoon := due.threatens(at) && due[at] < lateEnough
		return burnsSoon || c.Occupied(x, y, rules.BombGroup)
	})
	way, _, _ := b.finder.FindFunc(from, func(at gridmap.Point) bool { return !due.threatens(at) })
	return way
}
