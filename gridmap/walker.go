package gridmap

import (
	"errors"
	"math"
)

const (
	walkLattice = 256 // positions in a cell
	deadZone    = 0.4 // of a stick, on each axis
	maxTurnWait = 255
)

// A Walk is the state of one entity that a [Walker] moves. Embed it in the entity's struct, whose x and y it then is.
// Start one, or put it somewhere else, with [WalkAt].
type Walk struct {
	// X and Y are in cells: the centre of a cell, or on the way from one to the next.
	X, Y float64 `net:"step=1/256,lerp"`
	// FaceX and FaceY are the direction that it faces. Each is -1, 0 or 1.
	FaceX, FaceY int `net:"min=-1,max=1"`
	// Moving is set from the start of a step until the walker rests.
	Moving bool

	// The rest is the walker's own: the last direction given, the one that is buffered, and the steps left of a turn.
	HeldX, HeldY int `net:"min=-1,max=1"`
	NextX, NextY int `net:"min=-1,max=1"`
	TurnWait     int `net:"min=0,max=255"`
}

// WalkAt returns a walk that rests in a cell and faces down.
func WalkAt(cell Point) Walk {
	x, y := cell.Center()
	return Walk{X: x, Y: y, FaceY: 1}
}

// Cell returns the cell that holds the walk's centre.
func (w Walk) Cell() Point { return PointAt(w.X, w.Y) }

// Ahead returns the cell that a resting walk faces.
func (w Walk) Ahead() Point { return w.Cell().plus(w.facing()) }

func (w Walk) facing() Point { return Point{w.FaceX, w.FaceY} }

// A Walker moves entities one cell at a time. It holds no position, so one value serves every entity of a kind, on
// any goroutine.
//
// A step starts only if [Map.CanStep] allows it and no solid entity overlaps the cells that it crosses. A walker that is
// itself solid, with a size of 1, so claims the cell that it enters from the start of the step, and two never share one.
type Walker struct {
	// Speed is in cells per second. It is divided by the [Terrain.Cost] of the cell that is entered.
	Speed float64 `json:"speed"`
	// Diagonal allows eight directions. With four, a diagonal direction turns at each cell where it can.
	Diagonal bool `json:"diagonal,omitempty"`
	// TurnTime is how many seconds a resting walker takes to turn, so that a shorter tap only turns it. Default: none.
	TurnTime float64 `json:"turnTime,omitempty"`
	// BlockedBy holds the groups of solid entities that stop it, as in [Mover]. Default: all.
	BlockedBy uint32 `json:"blockedBy,omitempty"`
}

// Validate returns an error that names the field that is out of range. Step panics with it.
func (wk Walker) Validate() error {
	switch {
	case wk.Speed < 0 || !finite(wk.Speed):
		return errors.New("Walker.Speed must be finite and not negative")
	case wk.TurnTime < 0 || !finite(wk.TurnTime):
		return errors.New("Walker.TurnTime must be finite and not negative")
	}
	return nil
}

// Step advances w by dt seconds with the direction (dx, dy) held. A step that has begun is always finished, and a
// direction that is pressed during it is taken next, even if it is let go before then. Solids is as in [Mover.Move].
//
// It reports whether the walker stood still because the way was blocked. A game can then push what is in [Walk.Ahead],
// and follow it by calling Step again with FaceX and FaceY, since the key may be up already.
//
// The result is the same, bit for bit, on every platform and in the browser library.
func (wk Walker) Step(m *Map, solids Solids, w *Walk, dx, dy, dt float64) (bumped bool) {
	mustMove(m, wk.Validate())
	w.hold(Point{keyOf(dx), keyOf(dy)})
	pace := wk.Speed * dt * walkLattice
	if !(pace > 0) {
		return false
	}
	if !w.Moving {
		w.X, w.Y = w.Cell().Center()
	}
	// Time that is left on arriving goes into the next step, so that a held key gives an even speed.
	share := 1.0
	for share > 0 {
		if w.remaining() == 0 {
			direction, open := wk.choose(m, solids, w)
			if !open && share < 1 {
				return false // it has moved, so the next call is the one that stops or bumps
			}
			ready := wk.turn(w, direction, dt)
			if !ready {
				return false
			}
			w.Moving = open
			if !open {
				return true
			}
		}
		share = w.advance(m, pace, share)
	}
	return false
}

func keyOf(v float64) int { return int(bit(v > deadZone)) - int(bit(v < -deadZone)) }

// hold notes the direction, and buffers it if a key went down during a step.
func (w *Walk) hold(held Point) {
	pressed := held.X != 0 && held.X != w.HeldX || held.Y != 0 && held.Y != w.HeldY
	if pressed && w.Moving {
		w.NextX, w.NextY = held.X, held.Y
	}
	w.HeldX, w.HeldY = held.X, held.Y
}

// choose returns the direction of the next step, which is zero if none is wanted, and whether that way is open.
func (wk Walker) choose(m *Map, solids Solids, w *Walk) (direction Point, open bool) {
	wanted := Point{w.NextX, w.NextY}
	if wanted == (Point{}) {
		wanted = Point{w.HeldX, w.HeldY}
	}
	if wanted.X == 0 || wanted.Y == 0 {
		return wanted, wanted != Point{} && wk.isOpen(m, solids, w.Cell(), wanted)
	}
	if wk.Diagonal && wk.isOpen(m, solids, w.Cell(), wanted) {
		return wanted, true
	}
	// A walker that moves tries the other axis first. One that rests keeps to its own, or it would turn for ever.
	first, second := Point{wanted.X, 0}, Point{0, wanted.Y}
	if (w.FaceX != 0) == w.Moving {
		first, second = second, first
	}
	if wk.isOpen(m, solids, w.Cell(), first) {
		return first, true
	}
	if wk.isOpen(m, solids, w.Cell(), second) {
		return second, true
	}
	return first, false
}

func (wk Walker) isOpen(m *Map, solids Solids, from, direction Point) bool {
	to := from.plus(direction)
	if !m.CanStep(from, to) {
		return false
	}
	x, y := from.Center()
	left, top := float64(min(from.X, to.X)), float64(min(from.Y, to.Y))
	right, bottom := float64(max(from.X, to.X)+1), float64(max(from.Y, to.Y)+1)
	for _, edges := range solidsIn(solids, left, top, right, bottom, wk.BlockedBy) {
		overlaps := edges[0] < x+0.5 && edges[2] > x-0.5 && edges[1] < y+0.5 && edges[3] > y-0.5
		towardX := float64(direction.X) * ((edges[0]+edges[2])*0.5 - x)
		towardY := float64(direction.Y) * ((edges[1]+edges[3])*0.5 - y)
		// It may leave what it overlaps, but not towards the middle of it.
		if !overlaps || towardX > 0 || towardY > 0 {
			return false
		}
	}
	return true
}

// turn faces the direction, and reports whether the walker is ready to step that way.
func (wk Walker) turn(w *Walk, direction Point, dt float64) bool {
	w.NextX, w.NextY = 0, 0
	if direction == (Point{}) {
		w.Moving = false
		w.TurnWait = 0
		return false
	}
	if direction != w.facing() && !w.Moving {
		w.TurnWait = int(min(roundAway(wk.TurnTime/dt), maxTurnWait))
	}
	w.FaceX, w.FaceY = direction.X, direction.Y
	if w.TurnWait > 0 {
		w.TurnWait--
		return false
	}
	return true
}

// remaining returns the lattice steps to the centre of the cell that is being entered, or 0 at a centre.
func (w Walk) remaining() float64 {
	along := w.X * float64(w.FaceX)
	if w.FaceX == 0 {
		along = w.Y * float64(w.FaceY)
	}
	if along == 0 {
		return 0
	}
	return roundAway((math.Ceil(along-0.5) + 0.5 - along) * walkLattice)
}

// advance spends a share of the call's time on the step, and returns the share that is left on arriving.
func (w *Walk) advance(m *Map, pace, share float64) float64 {
	remaining := w.remaining()
	if remaining == 0 {
		remaining = walkLattice
	}
	dx, dy := float64(w.FaceX)/walkLattice, float64(w.FaceY)/walkLattice
	target := PointAt(w.X+dx*remaining, w.Y+dy*remaining)
	pace /= m.Terrain(target.X, target.Y).Cost
	if dx != 0 && dy != 0 {
		pace /= math.Sqrt2
	}
	// At least one lattice step, which is what claims the cell.
	distance := max(roundAway(float64(pace*share)), 1)
	if distance < remaining {
		w.X += dx * distance
		w.Y += dy * distance
		return 0
	}
	w.X, w.Y = target.Center()
	if distance == remaining {
		return 0
	}
	return share - remaining/pace
}
