package gridmap

import (
	"errors"
	"math"
	"strconv"
)

// PathOptions say how paths and flow fields may step. Nil means the defaults.
// Both also follow the map's [Terrain], which needs no option.
type PathOptions struct {
	// FourWay forbids diagonal steps. Default: eight directions, where a diagonal
	// costs √2 and needs both cells beside it open, so that no corner is cut.
	FourWay bool
	// Size is the side of the body in cells, rounded up. Each cell of a path, and
	// each target, is then the top left one of Size x Size. Default: 1.
	Size int
	// BlockedEnds lets a path start in a blocked cell, and take its last step into a
	// target that is blocked or avoided, such as a player on whom a door has shut.
	BlockedEnds bool
	// Nearest leads, when no target can be reached, to the reachable cell that is
	// closest to one in a straight line. Of several it takes the cheapest.
	Nearest bool
}

// Validate returns an error that names a bad option. [NewPathfinder] and
// [NewFlowField] panic with it, so call it first on options that come from outside.
func (o *PathOptions) Validate() error {
	if o != nil && (o.Size < 0 || o.Size > MaxSide) {
		return errors.New("PathOptions.Size is " + strconv.Itoa(o.Size) + ": it must be from 1 to " + strconv.Itoa(MaxSide))
	}
	return nil
}

// Beside returns a test for the cells that share an edge with a wanted one. Give it
// to [Pathfinder.FindFunc] to walk up to something solid. Wanted may be asked about
// cells just outside the map.
func Beside(wanted func(Point) bool) func(Point) bool {
	return func(p Point) bool {
		for _, step := range steps[:4] {
			if wanted(p.plus(step)) {
				return true
			}
		}
		return false
	}
}

// pathRules say where a body may stand and step, for paths and flow fields alike.
type pathRules struct {
	PathOptions
	m       *Map
	avoided func(Point) bool

	lowestCost float64
	hasEdges   bool
}

func newPathRules(m *Map, opts *PathOptions) pathRules {
	if err := opts.Validate(); err != nil {
		panic("gridmap: " + err.Error())
	}
	rules := pathRules{m: m}
	if opts != nil {
		rules.PathOptions = *opts
	}
	rules.Size = max(rules.Size, 1)
	return rules
}

// readTerrain must be called before a search if the map's terrain has been defined since the last.
func (r *pathRules) readTerrain() {
	r.lowestCost = math.Inf(1)
	r.hasEdges = false
	for _, terrain := range r.m.terrains() {
		r.lowestCost = min(r.lowestCost, terrain.Cost)
		r.hasEdges = r.hasEdges || terrain.NoEntry|terrain.NoExit != 0
	}
}

// onlyWalls reports whether nothing but walls shapes the way, which allows faster searches.
func (r *pathRules) onlyWalls() bool { return r.m.terrain == nil && r.Size == 1 && r.avoided == nil }

func (r *pathRules) directions() []Point {
	if r.FourWay {
		return steps[:4]
	}
	return steps[:]
}

// fits reports whether the body is clear of walls.
func (r *pathRules) fits(at Point) bool {
	if !r.m.Contains(at.X, at.Y) {
		return false
	}
	for y := range r.Size {
		for x := range r.Size {
			if r.m.Blocked(at.X+x, at.Y+y) {
				return false
			}
		}
	}
	return true
}

// mayEndAt reports whether a place can be a path's start or its target.
func (r *pathRules) mayEndAt(at Point) bool {
	return r.fits(at) || r.BlockedEnds && r.m.Contains(at.X, at.Y)
}

// cost is the step's length times the cost of the cell that it enters.
func (r *pathRules) cost(step, entered Point) float64 {
	cost := r.m.Terrain(entered.X, entered.Y).Cost
	if step.X != 0 && step.Y != 0 {
		return float64(cost * math.Sqrt2)
	}
	return cost
}

// canStep is [Map.CanStep] for the whole body. With force, the place that it enters may be blocked or avoided.
func (r *pathRules) canStep(from, to Point, force bool) bool {
	if from.X == to.X || from.Y == to.Y {
		return r.canCross(from, to, force)
	}
	beside, below := Point{to.X, from.Y}, Point{from.X, to.Y}
	return r.canCross(from, beside, false) && r.canCross(beside, to, force) &&
		r.canCross(from, below, false) && r.canCross(below, to, force)
}

// canCross is canStep along a row or a column.
func (r *pathRules) canCross(from, to Point, force bool) bool {
	return r.m.Contains(to.X, to.Y) && (force || r.frontIsFree(from, to)) && !r.meetsEdge(from, to)
}

// frontIsFree tests only the cells that the body does not cover yet. So it can
// leave a wall or a cell that it occupies itself, but can pass through neither.
func (r *pathRules) frontIsFree(from, to Point) bool {
	cell := to
	if to.X > from.X {
		cell.X += r.Size - 1
	}
	if to.Y > from.Y {
		cell.Y += r.Size - 1
	}
	along := Point{1, 0}
	if to.X != from.X {
		along = Point{0, 1}
	}
	for range r.Size {
		if r.m.Blocked(cell.X, cell.Y) || r.avoided != nil && r.avoided(cell) {
			return false
		}
		cell = cell.plus(along)
	}
	return true
}

// meetsEdge reports whether any cell of the body would cross a one-way edge the wrong way.
func (r *pathRules) meetsEdge(from, to Point) bool {
	if !r.hasEdges {
		return false
	}
	exit, entry := sideToward(from, to), sideToward(to, from)
	for y := range r.Size {
		for x := range r.Size {
			if r.m.Terrain(from.X+x, from.Y+y).NoExit&exit != 0 || r.m.Terrain(to.X+x, to.Y+y).NoEntry&entry != 0 {
				return true
			}
		}
	}
	return false
}

// squaredGap is the square of the straight distance. A target may be anywhere, so it uses no int that could overflow.
func squaredGap(a, b Point) float64 {
	dx, dy := float64(a.X)-float64(b.X), float64(a.Y)-float64(b.Y)
	return float64(dx*dx) + float64(dy*dy)
}
