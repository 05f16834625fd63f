package gridmap

import "math"

// Body describes a square that moves on a map. It holds no position, so one
// value serves every entity of a kind, on any goroutine.
//
// At (x, y) the square covers [x-Size/2, x+Size/2) x [y-Size/2, y+Size/2).
// Like a cell it leaves out its far edges, so a body of size 1 fits a corridor
// one cell wide.
type Body struct {
	// Size is the side in cells. Default: as small as the lattice allows.
	Size float64 `json:"size"`
	// Speed is in cells per second.
	Speed float64 `json:"speed"`
	// Step is the spacing of the lattice that positions lie on, in cells, and
	// should equal the step with which they are sent. It is rounded down to a
	// power of two from 1/2 to 1/65536. Default: 1/256.
	//
	// Each axis of a move is rounded to it. Speed is within 1% in every
	// direction if a move is at least 71 steps long, and straight and
	// diagonally for 5 cells a second at 20 or 30 Hz. At 60 Hz use 1/1024.
	Step float64 `json:"step,omitempty"`
}

// Move returns where the body is after dt seconds in the direction (dx, dy).
// A direction longer than 1 is scaled to 1, and a shorter one is slower.
//
// It moves along x, then along y, each as far as the first cell that blocks
// movement, so it slides along walls and passes through none at any speed. The
// result is on the lattice and at least half a cell from the map's edges. A
// body that already overlaps a wall, as when a door shuts on it, can walk out.
// A direction or distance that is not finite moves nothing.
//
// The result is the same, bit for bit, on every platform and in the browser library.
func (b Body) Move(m *Map, x, y, dx, dy, dt float64) (newX, newY float64) {
	box := b.onLattice()
	px, py := box.snap(x, m.width), box.snap(y, m.height)
	distance := b.Speed * dt * box.perCell
	if finite(dx) && finite(dy) && finite(distance) {
		dx, dy = limitLength(dx, dy)
		px = box.sweep(m, px, py, roundAway(float64(dx*distance)), false)
		py = box.sweep(m, py, px, roundAway(float64(dy*distance)), true)
	}
	return px * box.step, py * box.step
}

// Fits reports whether the body at (x, y) is clear of every cell that blocks
// movement. Up to size 1 this is the test of its four corners.
func (b Body) Fits(m *Map, x, y float64) bool {
	if m.BlockedAt(x, y) {
		return false
	}
	half := clamp(b.Size, 0, MaxSide+1) * 0.5
	left, right := cellOf(x-half), -cellOf(-x-half)
	top, bottom := cellOf(y-half), -cellOf(-y-half)
	for row := top; row < bottom; row++ {
		if m.lineBlocked(row, left, right-1, true) {
			return false
		}
	}
	return true
}

// latticeBox is a body measured in lattice steps. Scaling by perCell or step,
// both powers of two, is exact, so fusing it with an addition changes nothing.
// Every other product is wrapped in float64(), which forbids fusing.
type latticeBox struct {
	perCell, step float64
	exactHalf     float64
	half          float64 // exactHalf rounded up
}

func (b Body) onLattice() latticeBox {
	perCell := 256.0
	step := 1.0 / 256
	if b.Step > 0 {
		perCell = 2
		step = 0.5
		for step > b.Step && perCell < 65536 {
			perCell *= 2
			step *= 0.5
		}
	}
	half := clamp(b.Size*perCell*0.5, 1, MaxSide*perCell)
	return latticeBox{perCell: perCell, step: step, exactHalf: half, half: math.Ceil(half)}
}

// snap returns the nearest lattice point at which the box covers no new cell.
func (b *latticeBox) snap(position float64, cells int) float64 {
	exact := clamp(position, 0.5, float64(cells)-0.5) * b.perCell
	nearest := math.Floor(exact + 0.5)
	if nearest == exact {
		return exact
	}
	low := math.Floor((exact-b.exactHalf)*b.step) * b.perCell
	high := math.Ceil((exact+b.exactHalf)*b.step) * b.perCell
	return clamp(nearest, low+b.half, high-b.half)
}

// sweep moves along one axis, testing each line of cells that the leading edge enters.
func (b *latticeBox) sweep(m *Map, along, across, offset float64, vertical bool) float64 {
	cells := m.width
	if vertical {
		cells = m.height
	}
	target := clamp(along+offset, 0.5*b.perCell, (float64(cells)-0.5)*b.perCell)
	first, last := b.cell(across-b.half), b.cell(across+b.half-1)
	if target > along {
		end := b.cell(target + b.half - 1)
		for line := b.cell(along+b.half-1) + 1; line <= end; line++ {
			if m.lineBlocked(line, first, last, vertical) {
				return float64(line)*b.perCell - b.half
			}
		}
		return target
	}
	end := b.cell(target - b.half)
	for line := b.cell(along-b.half) - 1; line >= end; line-- {
		if m.lineBlocked(line, first, last, vertical) {
			return float64(line+1)*b.perCell + b.half
		}
	}
	return target
}

func (b *latticeBox) cell(steps float64) int { return int(math.Floor(steps * b.step)) }

// lineBlocked tests the cells first to last of one row, or of one column.
func (m *Map) lineBlocked(line, first, last int, isRow bool) bool {
	for i := first; i <= last; i++ {
		x, y := line, i
		if isRow {
			x, y = i, line
		}
		if m.Blocked(x, y) {
			return true
		}
	}
	return false
}

// limitLength scales a vector longer than 1 to length 1.
func limitLength(dx, dy float64) (x, y float64) {
	// Dividing by the larger part first keeps the squares from overflowing.
	larger := max(math.Abs(dx), math.Abs(dy))
	if larger > 1 {
		dx, dy = dx/larger, dy/larger
	}
	squared := float64(dx*dx) + float64(dy*dy)
	if squared > 1 {
		length := math.Sqrt(squared)
		return dx / length, dy / length
	}
	return dx, dy
}

// roundAway rounds halves away from zero, so that left is as fast as right.
func roundAway(v float64) float64 {
	if v < 0 {
		return -math.Floor(0.5 - v)
	}
	return math.Floor(v + 0.5)
}
