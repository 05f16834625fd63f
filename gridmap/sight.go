package gridmap

import "math"

// LineOfSight reports whether no cell that blocks sight lies between two
// positions. The answer is the same from either end. The cells that hold the two
// positions do not count, so a door or a wall can itself be seen. Sight may graze
// a corner, but not slip between two cells that meet at one. Nothing outside the
// map is seen.
func (m *Map) LineOfSight(x1, y1, x2, y2 float64) bool {
	// Always walking the same way round makes rounding the same from both ends.
	if x2 < x1 || x2 == x1 && y2 < y1 {
		x1, y1, x2, y2 = x2, y2, x1, y1
	}
	w := newWalk(x1, y1, x2-x1, y2-y1)
	end := PointAt(x2, y2)
	if !m.Contains(w.cell.X, w.cell.Y) || !m.Contains(end.X, end.Y) {
		return false
	}
	for w.cell != end {
		alongX, alongY := w.cell.X != end.X, w.cell.Y != end.Y
		if alongX && alongY {
			alongX, alongY = w.nextBorders()
		}
		if alongX && alongY && w.pinched(m, BlocksSight) {
			return false
		}
		w.advance(alongX, alongY)
		if m.stops(w.cell, BlocksSight) && w.cell != end {
			return false
		}
	}
	return true
}

// NearlyInSight reports whether a viewer at (x1, y1) sees a body at (x2, y2), or
// would after moving up to margin cells along a row or a column, though never
// through a wall. It misses no gap, however narrow. The body counts as reaching
// sideways by the margin too, up to one cell. Use it for fog of war, so that an
// entity is sent shortly before it comes into sight round a corner.
func (m *Map) NearlyInSight(x1, y1, x2, y2, margin float64) bool {
	if m.LineOfSight(x1, y1, x2, y2) {
		return true
	}
	from, to := PointAt(x1, y1), PointAt(x2, y2)
	if !(margin > 0) || !m.Contains(from.X, from.Y) || !m.Contains(to.X, to.Y) {
		return false
	}
	// On a slant, it takes a longer move along an axis to go as far sideways.
	dx, dy := math.Abs(x2-x1), math.Abs(y2-y1)
	margin *= math.Sqrt(float64(dx*dx)+float64(dy*dy)) / max(dx, dy)
	b := beam{grid: m, transposed: dy > dx}
	if b.transposed {
		x1, y1, x2, y2 = y1, x1, y2, x2
	}
	x1, y1, x2, y2 = offBorder(x1), offBorder(y1), offBorder(x2), offBorder(y2)
	b.source = PointAt(x2, y2)
	turned := beam{grid: m, transposed: !b.transposed, source: Point{b.source.Y, b.source.X}}
	top, bottom := b.stretch(x1, y1, margin)
	left, right := turned.stretch(y1, x1, margin)
	// Looking back from the body's middle and its two sides lets one beam cover each whole stretch.
	oneSide, otherSide := b.stretch(x2, y2, min(margin, bodyReach))
	for _, y := range [...]float64{y2, offBorder(oneSide), offBorder(otherSide)} {
		if b.reaches(x2, y, x1, top, bottom) || turned.reaches(y, x2, y1, left, right) {
			return true
		}
	}
	return false
}

const (
	bodyReach = 1
	hair      = 1e-6 // keeps points off cell borders
	noGap     = 1e-9 // a range of slopes this narrow is two walls meeting at a corner
)

func offBorder(v float64) float64 { return clamp(v, math.Floor(v)+hair, math.Floor(v)+1-hair) }

// beam is a fan of rays from a point to a stretch of one column, which narrows
// as walls cut into it. With x and y transposed it serves for a row.
type beam struct {
	grid       *Map
	transposed bool
	source     Point // this cell does not block, so that a door can be seen
	x, y       float64
	step       int
	length     float64
}

func (b *beam) stops(column, row int) bool {
	p := Point{column, row}
	if p == b.source {
		return false
	}
	if b.transposed {
		p = Point{row, column}
	}
	return b.grid.stops(p, BlocksSight)
}

// stretch returns the open part of a column within margin of a position.
func (b *beam) stretch(x, y, margin float64) (top, bottom float64) {
	column := cellOf(x)
	first, last := cellOf(y), cellOf(y)
	for float64(first) > y-margin && !b.stops(column, first-1) {
		first--
	}
	for float64(last+1) < y+margin && !b.stops(column, last+1) {
		last++
	}
	return max(y-margin, float64(first)+hair), min(y+margin, float64(last+1)-hair)
}

// reaches reports whether any point from (toX, top) to (toX, bottom) can be seen from (x, y).
func (b *beam) reaches(x, y, toX, top, bottom float64) bool {
	b.x, b.y = x, y
	b.length = math.Abs(toX - x)
	b.step = 1
	if toX < x {
		b.step = -1
	}
	if b.length < hair { // the stretch is seen end on
		b.length = hair / 2
	}
	return b.passes(cellOf(x), 0, (top-y)/b.length, (bottom-y)/b.length)
}

// passes follows the slopes from low to high through a column that begins at the distance near, and those after it.
func (b *beam) passes(column int, near, low, high float64) bool {
	for ; near < b.length; column += b.step {
		far := clamp(math.Abs(float64(column+max(b.step, 0))-b.x), 0, b.length)
		lowest, highest := near, far // where in the column each edge of the beam lies furthest out
		if low < 0 {
			lowest = far
		}
		if high < 0 {
			highest = near
		}
		// The beam stays inside the map, where truncating is flooring.
		first := int(b.y + float64(low*lowest))
		last := int(b.y + float64(high*highest))
		for row := first; row <= last; row++ {
			if !b.stops(column, row) {
				continue
			}
			top, bottom := float64(row)-b.y, float64(row+1)-b.y
			from, to := top/far, bottom/near // the slopes that the cell hides
			if top < 0 {
				from = top / near
			}
			if bottom < 0 {
				to = bottom / far
			}
			if from-low > noGap && b.passes(column+b.step, far, low, clamp(from, low, high)) {
				return true
			}
			low = clamp(to, low, high)
			if high-low <= noGap {
				return false
			}
		}
		near = far
	}
	return true
}
