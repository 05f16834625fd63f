package gridmap

import (
	"iter"
	"math"
)

// Jump point search needs every open cell to be alike. Terrain, wide bodies, avoided
// cells and goals that are not known beforehand take this search, which goes cell by cell.

// FindFunc returns a cheapest path to a cell for which wanted is true, such as the nearest
// safe one, with results as from [Pathfinder.Find]. It asks about cells that the body can
// stand in, nearest first, beginning with from. From may be blocked.
func (p *Pathfinder) FindFunc(from Point, wanted func(Point) bool) (path []Point, length float64, ok bool) {
	if !p.m.Contains(from.X, from.Y) {
		return nil, 0, false
	}
	p.readChanges()
	for at := range p.explore(from, noGoal) {
		if p.rules.fits(at) && wanted(at) {
			return p.pathTo(from, at)
		}
	}
	return nil, 0, false
}

// noGoal is outside every map.
var noGoal = Point{-1, -1}

func (p *Pathfinder) findCellByCell(from, to Point) (path []Point, length float64, ok bool) {
	goal := noGoal
	if p.rules.mayEndAt(to) {
		goal = to
	} else if !p.rules.Nearest {
		return nil, 0, false
	}
	nearest := noGoal
	nearestGap := math.Inf(1)
	for at := range p.explore(from, goal) {
		if at == goal {
			return p.pathTo(from, at)
		}
		gap := squaredGap(at, to)
		better := gap < nearestGap || gap == nearestGap && p.visitAt(at).cost < p.visitAt(nearest).cost
		if p.rules.Nearest && better && p.rules.fits(at) {
			nearest = at
			nearestGap = gap
		}
	}
	if nearest == noGoal {
		return nil, 0, false
	}
	return p.pathTo(from, nearest)
}

// explore yields every reachable cell once its cheapest path is known. It is A*
// toward a goal, and Dijkstra's algorithm with noGoal.
func (p *Pathfinder) explore(from, goal Point) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		p.begin(goal)
		p.offer(from, from, 0, 0)
		for len(p.frontier) > 0 {
			at := p.frontier.pop().point()
			v := p.visitAt(at)
			if v.state != p.search {
				continue
			}
			v.state++
			if !yield(at) {
				return
			}
			p.offerNeighbours(at, v.cost)
		}
	}
}

func (p *Pathfinder) offerNeighbours(at Point, cost float64) {
	for _, step := range p.rules.directions() {
		next := at.plus(step)
		if !p.m.Contains(next.X, next.Y) || p.visitAt(next).state > p.search {
			continue
		}
		if !p.rules.canStep(at, next, p.rules.BlockedEnds && next == p.goal) {
			continue
		}
		remaining := 0.0
		if p.goal != noGoal {
			remaining = float64(p.rules.lowestCost * p.openDistance(next, p.goal))
		}
		p.offer(next, at, cost+p.rules.cost(step, next), remaining)
	}
}
