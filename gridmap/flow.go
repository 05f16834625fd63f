package gridmap

import (
	"math"
	"slices"
)

// FlowField knows, for every cell of one map, the way to the nearest target.
// One field steers any number of bodies. It follows the map: after a change to
// the cells or the targets, the next query works the field out again, in time
// proportional to the map's area.
//
// It is for one goroutine at a time. It takes about 17 bytes a cell, and
// repeated use allocates nothing.
type FlowField struct {
	rules   pathRules
	m       *Map
	targets []Point

	stale    bool
	revision uint64

	// The arrays have a border, so no neighbour needs a bounds test.
	stride    int
	distances []float64 // infinite where cut off; fillAroundWalls makes it negative where blocked
	back      []uint8   // index in steps of the move from the next cell to this one
	queues    [2][]int32

	byRules            bool // fillByRules made the field, with the fields below
	settled            []bool
	frontier, standIns frontier
}

// NewFlowField returns a field on m with no targets. It panics if [PathOptions.Validate] fails.
func NewFlowField(m *Map, opts *PathOptions) *FlowField {
	return &FlowField{m: m, rules: newPathRules(m, opts), stale: true}
}

// Avoid keeps the way out of the cells for which occupied is true. A body in one is
// led out. The field cannot tell when the answers change, so call Avoid again then.
func (f *FlowField) Avoid(occupied func(Point) bool) {
	f.rules.avoided = occupied
	f.stale = true
}

// Toward replaces the targets. Blocked ones are ignored, unless the [PathOptions]
// allow for them. Giving the same targets again costs nothing, so it may be called every tick.
func (f *FlowField) Toward(targets ...Point) {
	if !slices.Equal(f.targets, targets) {
		f.targets = append(f.targets[:0], targets...)
		f.stale = true
	}
}

// Distance returns the length of a shortest path from a cell to a target, and
// whether there is one.
func (f *FlowField) Distance(from Point) (length float64, ok bool) {
	f.refresh()
	length = f.distanceAt(from)
	// The field also leads out of walls, but that is no path.
	if math.IsInf(length, 1) || f.byRules && length > 0 && !f.rules.fits(from) {
		return math.Inf(1), false
	}
	return length, true
}

func (f *FlowField) distanceAt(p Point) float64 {
	if !f.m.Contains(p.X, p.Y) || f.distances[f.index(p)] == blockedDistance {
		return math.Inf(1)
	}
	return f.distances[f.index(p)]
}

// Next returns the next cell on a shortest path from a cell to a target; on a
// target, that is the cell itself. From a blocked cell, such as a door that has
// shut on someone, it leads to the best open cell beside it.
func (f *FlowField) Next(from Point) (next Point, ok bool) {
	f.refresh()
	length := f.distanceAt(from)
	if length == 0 {
		return from, true
	}
	if !math.IsInf(length, 1) {
		step := steps[f.back[f.index(from)]]
		return Point{from.X - step.X, from.Y - step.Y}, true
	}
	if f.byRules {
		return from, false
	}
	next = from
	for _, step := range steps[:4] {
		if d := f.distanceAt(from.plus(step)); d < length {
			next = from.plus(step)
			length = d
		}
	}
	return next, next != from
}

// Direction returns what to give [Body.Move] so that a body at (x, y) follows
// the field for dt seconds. A body no larger than [PathOptions.Size] catches on no
// corner, and comes to rest in the middle of a target. With no way there it returns (0, 0).
func (f *FlowField) Direction(b Body, x, y, dt float64) (dx, dy float64) {
	inset := float64(f.rules.Size-1) / 2 // from the middle of the top left cell to that of the body
	at := PointAt(x-inset, y-inset)
	next, ok := f.Next(at)
	if !ok {
		return 0, 0
	}
	aimX, aimY := next.Center()
	aimX += inset
	aimY += inset
	// A body that would catch on the side of an opening lines up with it first.
	if next.Y == at.Y && y != aimY && !b.Fits(f.m, aimX, y) {
		aimX = x
	} else if next.X == at.X && x != aimX && !b.Fits(f.m, x, aimY) {
		aimY = y
	}
	dx, dy = aimX-x, aimY-y
	// Shorter than 1 when a full step would overshoot.
	scale := max(math.Sqrt(float64(dx*dx)+float64(dy*dy)), b.Speed*dt)
	if !(scale > 0) {
		return 0, 0
	}
	return dx / scale, dy / scale
}
