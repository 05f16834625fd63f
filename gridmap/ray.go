package gridmap

import "math"

// Hit is where a ray ended.
type Hit struct {
	X, Y     float64
	Distance float64 // from the ray's origin, in cells
	Cell     Point   // the cell that stopped the ray, or the one it ended in
	Normal   Point   // points out of the face that was hit; zero if there is none
}

// Raycast follows a ray from (x, y) in the direction (dx, dy), of any length,
// for at most maxDistance cells, which may be infinite. It reports whether the
// ray met the map's edge or a cell that has any of the stop flags; if not, the
// Hit is the ray's end.
//
// A ray that starts in such a cell hits it at distance 0. One may graze a
// corner, but not slip between two cells that meet at a corner. A direction that
// is zero or not finite goes nowhere.
func (m *Map) Raycast(x, y, dx, dy, maxDistance float64, stop Flags) (Hit, bool) {
	start := PointAt(x, y)
	if m.stops(start, stop) {
		return Hit{X: x, Y: y, Cell: start}, true
	}
	larger := max(math.Abs(dx), math.Abs(dy))
	if !finite(larger) || larger == 0 {
		return Hit{X: x, Y: y, Cell: start}, false
	}
	// A power of two keeps the squares in range and the slope exact.
	_, exponent := math.Frexp(larger)
	dx, dy = math.Ldexp(dx, -exponent), math.Ldexp(dy, -exponent)
	length := math.Sqrt(float64(dx*dx) + float64(dy*dy))
	maxDistance = clamp(maxDistance, 0, 2*MaxSide)
	reach := func(distance float64, cell, normal Point) Hit {
		// Rounding must not put the point outside the cell or off the face.
		left, top := float64(cell.X), float64(cell.Y)
		hit := Hit{Distance: distance, Cell: cell, Normal: normal}
		hit.X = clamp(x+float64(dx/length*distance), left+float64(bit(normal.X > 0)), left+float64(bit(normal.X >= 0)))
		hit.Y = clamp(y+float64(dy/length*distance), top+float64(bit(normal.Y > 0)), top+float64(bit(normal.Y >= 0)))
		return hit
	}
	w := newWalk(x, y, dx, dy)
	for {
		alongX, alongY := w.nextBorders()
		distance := w.gapX() / (w.spanX / length)
		normal := Point{-w.stepX, 0}
		if !alongX {
			distance = w.gapY() / (w.spanY / length)
			normal = Point{0, -w.stepY}
		}
		if distance > maxDistance {
			return reach(maxDistance, w.cell, Point{}), false
		}
		if alongX && alongY && w.pinched(m, stop) {
			alongY = false
		}
		w.advance(alongX, alongY)
		if m.stops(w.cell, stop) {
			return reach(distance, w.cell, normal), true
		}
	}
}

func (m *Map) stops(p Point, stop Flags) bool {
	return !m.Contains(p.X, p.Y) || m.flags[m.cells[p.Y*m.width+p.X]]&stop != 0
}

// walk visits the cells that a line passes through.
type walk struct {
	cell         Point
	stepX, stepY int
	x, y         float64
	spanX, spanY float64 // the direction's absolute parts
}

func newWalk(x, y, dx, dy float64) walk {
	w := walk{cell: PointAt(x, y), stepX: 1, stepY: 1, x: x, y: y, spanX: math.Abs(dx), spanY: math.Abs(dy)}
	if dx < 0 {
		w.stepX = -1
	}
	if dy < 0 {
		w.stepY = -1
	}
	return w
}

// gapX and gapY measure from the origin to the next border on each axis.
func (w *walk) gapX() float64 { return math.Abs(float64(w.cell.X+(w.stepX+1)>>1) - w.x) }
func (w *walk) gapY() float64 { return math.Abs(float64(w.cell.Y+(w.stepY+1)>>1) - w.y) }

// nextBorders tells which border comes first: both, at a corner. Products in
// place of quotients make that exact for positions on a lattice.
func (w *walk) nextBorders() (alongX, alongY bool) {
	toX, toY := w.gapX()*w.spanY, w.gapY()*w.spanX
	return toX <= toY && w.spanX != 0, toY <= toX && w.spanY != 0
}

// pinched reports whether both cells beside the corner ahead stop the line.
func (w *walk) pinched(m *Map, stop Flags) bool {
	return m.stops(Point{w.cell.X + w.stepX, w.cell.Y}, stop) && m.stops(Point{w.cell.X, w.cell.Y + w.stepY}, stop)
}

func (w *walk) advance(alongX, alongY bool) {
	w.cell.X += w.stepX * int(bit(alongX))
	w.cell.Y += w.stepY * int(bit(alongY))
}
