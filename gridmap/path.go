package gridmap

import (
	"cmp"
	"math"
	"slices"
)

// Pathfinder finds shortest paths on one map. It follows the map: a changed cell
// counts from the next search on, at almost no cost.
//
// It is for one goroutine at a time. It takes about 16 bytes a cell, and
// allocates only for a larger search than any before.
type Pathfinder struct {
	rules         pathRules
	m             *Map
	revision      uint64
	rows, columns obstacles

	goal     Point
	search   uint32 // even; rises by two with each search
	visits   []visit
	frontier frontier
	path     []Point
}

type visit struct {
	cost             float64
	state            uint32 // search: reached; search+1: expanded; less: from an earlier search
	parentX, parentY uint16
}

func (v *visit) parent() Point { return Point{int(v.parentX), int(v.parentY)} }

// NewPathfinder returns a pathfinder for m. It panics if [PathOptions.Validate] fails.
func NewPathfinder(m *Map, opts *PathOptions) *Pathfinder {
	p := &Pathfinder{m: m, rules: newPathRules(m, opts)}
	p.readMap()
	return p
}

// Avoid keeps paths out of the cells for which occupied is true, such as those with
// a bomb or another walker. A path may start in one. Each search asks again, and nil avoids nothing.
func (p *Pathfinder) Avoid(occupied func(Point) bool) { p.rules.avoided = occupied }

// Find returns every cell of a shortest path, both ends included, and its length:
// the sum of each step's length times the [Terrain] cost of the cell that it enters.
// The slice is valid until the next search. If an end is blocked or no path joins
// the two, ok is false, unless the [PathOptions] allow for that.
func (p *Pathfinder) Find(from, to Point) (path []Point, length float64, ok bool) {
	if !p.rules.mayEndAt(from) {
		return nil, 0, false
	}
	p.readChanges()
	if p.rules.onlyWalls() && !p.m.Blocked(from.X, from.Y) && !p.m.Blocked(to.X, to.Y) {
		path, length, ok = p.findByJumps(from, to)
		if ok || !p.rules.Nearest {
			return path, length, ok
		}
	}
	return p.findCellByCell(from, to)
}

// begin forgets the last search.
func (p *Pathfinder) begin(goal Point) {
	p.search += 2
	if p.search == 0 {
		clear(p.visits)
		p.search = 2
	}
	p.goal = goal
	p.frontier = p.frontier[:0]
}

func (p *Pathfinder) readMap() {
	m := p.m
	p.revision = m.revision
	p.rules.readTerrain()
	p.rows.reset(m.width, m.height)
	p.columns.reset(m.height, m.width)
	for y := range m.height {
		for x := range m.width {
			p.readCell(x, y)
		}
	}
	if len(p.visits) != len(m.cells) {
		p.visits = make([]visit, len(m.cells))
	}
}

func (p *Pathfinder) readChanges() {
	cells, ok := p.m.Changes(p.revision)
	if !ok {
		p.readMap()
	}
	for _, c := range cells {
		p.readCell(c.X, c.Y)
	}
	p.revision = p.m.revision
}

func (p *Pathfinder) readCell(x, y int) {
	blocked := p.m.Blocked(x, y)
	p.rows.set(x, y, blocked)
	p.columns.set(y, x, blocked)
}

func (p *Pathfinder) visitAt(at Point) *visit { return &p.visits[at.Y*p.m.width+at.X] }

// offer notes a way to a cell, unless one as cheap is known. Remaining is at most the cost from there to the goal.
func (p *Pathfinder) offer(at, parent Point, cost, remaining float64) {
	v := p.visitAt(at)
	if v.state > p.search || v.state == p.search && v.cost <= cost {
		return
	}
	*v = visit{cost: cost, state: p.search, parentX: uint16(parent.X), parentY: uint16(parent.Y)}
	p.frontier.push(candidateAt(at, cost+remaining))
}

// openDistance is the length of a shortest path if there were no walls.
func (p *Pathfinder) openDistance(a, b Point) float64 {
	dx, dy := max(a.X-b.X, b.X-a.X), max(a.Y-b.Y, b.Y-a.Y)
	if p.rules.FourWay {
		return float64(dx + dy)
	}
	return float64(max(dx, dy)) + float64((math.Sqrt2-1)*float64(min(dx, dy)))
}

// pathTo walks back from the end, filling in the cells between jump points.
func (p *Pathfinder) pathTo(start, end Point) (path []Point, length float64, ok bool) {
	p.path = append(p.path[:0], end)
	at := end
	for at != start {
		parent := p.visitAt(at).parent()
		step := direction(at, parent)
		for at != parent {
			at = at.plus(step)
			p.path = append(p.path, at)
		}
	}
	slices.Reverse(p.path)
	return p.path, p.visitAt(end).cost, true
}

func direction(from, to Point) Point {
	return Point{cmp.Compare(to.X, from.X), cmp.Compare(to.Y, from.Y)}
}
