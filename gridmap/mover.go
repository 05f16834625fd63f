package gridmap

import (
	"errors"
	"math"
)

const maxAssist = 4

// A Mover is a square that moves freely, like a [Body], and also stops at solid entities, slips round corners and is
// slowed by terrain. It holds no position, so one value serves every entity of a kind, on any goroutine.
//
// It crosses one-way edges both ways. Only a [Walker] and paths keep to [Terrain.NoEntry] and [Terrain.NoExit].
type Mover struct {
	// Size is the side in cells. It must be above 0.
	Size float64 `json:"size"`
	// Speed is in cells per second. It is divided by the [Terrain.Cost] of the cell under the centre.
	Speed float64 `json:"speed"`
	// Step is the spacing of the lattice, as in [Body].
	Step float64 `json:"step,omitempty"`
	// Assist is how far to the side, in cells, an opening may be for the mover to slide into it: at most 4, and 0.5 suits
	// most games. With it, a diagonal direction also takes the first opening that it passes. Default: none.
	Assist float64 `json:"assist,omitempty"`
	// BlockedBy holds the groups of solid entities that stop it, as bits. An entity's groups are the value of its field
	// with netcode's tag solid. Default: all.
	BlockedBy uint32 `json:"blockedBy,omitempty"`
}

// Validate returns an error that names the field that is out of range. The other methods panic with it.
func (mv Mover) Validate() error {
	switch {
	case !(mv.Size > 0 && mv.Size <= MaxSide):
		return errors.New("Mover.Size must be above 0 and at most 16384")
	case mv.Speed < 0 || !finite(mv.Speed):
		return errors.New("Mover.Speed must be finite and not negative")
	case mv.Step < 0 || !finite(mv.Step):
		return errors.New("Mover.Step must be finite and not negative")
	case !(mv.Assist >= 0 && mv.Assist <= maxAssist):
		return errors.New("Mover.Assist must be from 0 to 4")
	}
	return nil
}

// mustMove panics at once for what would otherwise fail later, or with no name.
func mustMove(m *Map, invalid error) {
	if invalid != nil {
		panic(invalid)
	}
	if m == nil {
		panic(errors.New("a Mover or Walker needs a map, and was given nil"))
	}
}

func (mv Mover) onLattice() latticeBox {
	return Body{Size: mv.Size, Step: mv.Step}.onLattice()
}

// Move returns where the mover is after dt seconds in the direction (dx, dy), which is read as in [Body.Move].
// In a step, solids is the step's context. It may be nil.
//
// A mover that overlaps a wall or a solid entity can leave it, but cannot go deeper, and so never passes through.
// Only one that stands on it, with its centre inside and within half a cell of the middle, may leave by any side.
//
// The result is the same, bit for bit, on every platform and in the browser library.
func (mv Mover) Move(m *Map, solids Solids, x, y, dx, dy, dt float64) (newX, newY float64) {
	mustMove(m, mv.Validate())
	box := mv.onLattice()
	from := vector{box.snap(x, m.width), box.snap(y, m.height)}
	cost := m.Terrain(box.cell(from[0]), box.cell(from[1])).Cost
	distance := mv.Speed * dt * box.perCell / cost
	if !finite(dx) || !finite(dy) || !finite(distance) {
		return from[0] * box.step, from[1] * box.step
	}
	dx, dy = limitLength(dx, dy)
	offset := vector{roundAway(float64(dx * distance)), roundAway(float64(dy * distance))}
	assist := math.Floor(mv.Assist * box.perCell)

	var memory [32]obstacle
	c := newCourse(m, box)
	reach := vector{math.Abs(offset[0]) + assist, math.Abs(offset[1]) + assist}
	c.obstacles = c.gather(memory[:0], m, solids, mv.BlockedBy, from, reach)
	to := c.sweep(c.sweep(from, 0, offset[0]), 1, offset[1])
	if assist > 0 {
		to = c.assisted(from, to, offset, assist)
	}
	return to[0] * box.step, to[1] * box.step
}

// NearestFree returns the place nearest to (x, y) at which the mover overlaps no wall and no solid entity, as for a
// player who has been built over. Unless it is (x, y) itself, the place touches a cell's edge. With a size of 1, the
// centre of a cell gives the centre of a cell. It reports false if the map has no such place.
func (mv Mover) NearestFree(m *Map, solids Solids, x, y float64) (freeX, freeY float64, found bool) {
	mustMove(m, mv.Validate())
	box := mv.onLattice()
	c := newCourse(m, box)
	from := vector{box.snap(x, m.width), box.snap(y, m.height)}
	best, least := from, math.Inf(1)
	try := func(at vector) {
		dx, dy := at[0]-from[0], at[1]-from[1]
		squared := float64(dx*dx) + float64(dy*dy)
		if squared >= least {
			return
		}
		c.obstacles = c.gather(c.obstacles[:0], m, solids, mv.BlockedBy, at, vector{})
		if len(c.obstacles) == 0 {
			best, least = at, squared
		}
	}
	column, row := box.cell(from[0]), box.cell(from[1])
	for ring := range max(m.width, m.height) {
		if float64(ring-1)*box.perCell-box.half > math.Sqrt(least) {
			break
		}
		for j := max(row-ring, 0); j <= min(row+ring, m.height-1); j++ {
			stride := 2 * ring // between the ring's top and bottom there are only its two sides
			if j == row-ring || j == row+ring {
				stride = 1
			}
			for i := column - ring; i <= column+ring; i += stride {
				for _, py := range c.placesIn(j, from[1]) {
					for _, px := range c.placesIn(i, from[0]) {
						try(c.limited(px, py))
					}
				}
			}
		}
	}
	return best[0] * box.step, best[1] * box.step, finite(least)
}
