package main

import (
	"slices"

	"github.com/gridtick/gridtick/examples/bomber/internal/rules"
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
)

const flameTicks = rules.Second / 2

// loot is what a crate may leave, each of the twelve as likely as another. The six that are not listed are bare floor.
var loot = [12]gridmap.Cell{rules.MoreBombs, rules.MoreBombs, rules.MoreRange, rules.MoreRange, rules.MoreSpeed, rules.Kick}

// danger holds the tick in which each threatened cell will burn. For one that burns already, that is the present tick.
type danger map[gridmap.Point]int

func (d danger) threatens(at gridmap.Point) bool { return d[at] > 0 }

// goesOff returns the tick in which a bomb's own fuse or another's blast sets it off.
func (d danger) goesOff(bomb rules.Bomb) int {
	if tick, threatened := d[gridmap.PointAt(bomb.X, bomb.Y)]; threatened {
		return min(bomb.Due, tick)
	}
	return bomb.Due
}

// forecast works out the danger, with chain reactions, and with any bombs that a bot only thinks
// of placing. The game sets bombs off by it, and bots flee by it.
func forecast(c *rules.Context, bombs ...rules.Bomb) danger {
	due := danger{}
	for _, flame := range netcode.All(c, rules.Flames) {
		due[gridmap.PointAt(flame.X, flame.Y)] = int(c.Tick)
	}
	for _, bomb := range netcode.All(c, rules.Bombs) {
		bombs = append(bombs, bomb)
	}
	for len(bombs) > 0 {
		// Take the bomb that goes off first, since its blast may hurry the others.
		slices.SortFunc(bombs, func(a, b rules.Bomb) int { return due.goesOff(a) - due.goesOff(b) })
		for _, at := range blast(c.World, bombs[0]) {
			if !due.threatens(at) {
				due[at] = due.goesOff(bombs[0])
			}
		}
		bombs = bombs[1:]
	}
	return due
}

// blast returns the cells that a bomb would burn. Each arm ends before a wall, or in a crate.
func blast(world *gridmap.Map, bomb rules.Bomb) []gridmap.Point {
	centre := gridmap.PointAt(bomb.X, bomb.Y)
	cells := []gridmap.Point{centre}
	for _, arm := range []gridmap.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		for distance := 1; distance <= bomb.Range; distance++ {
			at := gridmap.Point{X: centre.X + arm.X*distance, Y: centre.Y + arm.Y*distance}
			if world.At(at.X, at.Y) != gridmap.Wall {
				cells = append(cells, at)
			}
			if world.Blocked(at.X, at.Y) {
				break
			}
		}
	}
	return cells
}

// explode sets off the bombs whose time has come. A crate stops all the blasts of one tick.
func (g *game) explode(c *rules.Context) {
	due := forecast(c)
	var cells []gridmap.Point
	for id, bomb := range netcode.All(c, rules.Bombs) {
		if due.goesOff(bomb) <= int(c.Tick) {
			cells = append(cells, blast(c.World, bomb)...)
			c.Remove(id)
		}
	}
	for i, at := range cells {
		if slices.Contains(cells[:i], at) {
			continue // another blast has burnt it, and this one must not burn the loot
		}
		x, y := at.Center()
		netcode.Spawn(c, rules.Flames, rules.Flame{X: x, Y: y, Left: flameTicks})
		remains := gridmap.Floor
		if c.World.At(at.X, at.Y) == rules.Crate {
			remains = loot[g.roll(len(loot))]
		}
		c.World.Set(at.X, at.Y, remains)
	}
}
