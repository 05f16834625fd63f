package gridmap

import (
	"errors"
	"slices"
	"strconv"
	"sync/atomic"
)

// The largest map. A larger one is refused before memory is taken for it.
const (
	MaxSide  = 16384       // cells along one side
	MaxCells = 4096 * 4096 // cells in all
)

// Map is a grid of cells with its spawns and markers. Everything outside it
// counts as [Wall]. Positions are in cells: x grows to the right and y down.
//
// Any number of goroutines may read and [Map.Clone] a map that none changes.
// Give each room its own clone to change. The zero Map has no cells and is
// ready to be unmarshalled into.
type Map struct {
	width, height int
	cells         []Cell
	flags         flagTable
	terrain       *terrainTable // nil while every cell value is plain ground
	sharing       *sharing

	playerSpawns, zombieSpawns []Point
	markers                    []Marker
	wallTypes                  map[Point]string // from the map file, kept for saving; never changed

	revision uint64
	changed  []Point // the cells of the last len(changed) revisions
	trial    *trial  // nil until the first Try
}

// sharing is what clones have in common until one of them is changed.
type sharing struct {
	cloned atomic.Bool
	spawns atomic.Pointer[spawnPlan]
}

// New returns a map of [Floor]. It fails if a side is not from 1 to [MaxSide],
// or the area is over [MaxCells].
func New(width, height int) (*Map, error) {
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	return &Map{
		width: width, height: height,
		cells:   make([]Cell, width*height),
		flags:   defaultFlags,
		sharing: new(sharing),
	}, nil
}

// checkSize does without fmt, like all that a WebAssembly predictor links.
func checkSize(width, height int) error {
	if width >= 1 && height >= 1 && width <= MaxSide && height <= MaxSide && width*height <= MaxCells {
		return nil
	}
	return errors.New("map size " + strconv.Itoa(width) + "x" + strconv.Itoa(height) +
		" is out of range: each side must be 1 to " + strconv.Itoa(MaxSide) +
		", and the area at most " + strconv.Itoa(MaxCells) + " cells (4096x4096)")
}

// Width returns the number of columns.
func (m *Map) Width() int { return m.width }

// Height returns the number of rows.
func (m *Map) Height() int { return m.height }

// Contains reports whether the cell is inside the map.
func (m *Map) Contains(x, y int) bool {
	return uint(x) < uint(m.width) && uint(y) < uint(m.height)
}

// At returns a cell's value, or [Wall] outside the map.
func (m *Map) At(x, y int) Cell {
	if !m.Contains(x, y) {
		return Wall
	}
	return m.cells[y*m.width+x]
}

// Flags returns a cell's flags. Outside the map both movement and sight are blocked.
func (m *Map) Flags(x, y int) Flags {
	if !m.Contains(x, y) {
		return wallFlags
	}
	return m.flags[m.cells[y*m.width+x]]
}

// Blocked reports whether a cell blocks movement.
func (m *Map) Blocked(x, y int) bool { return m.Flags(x, y)&BlocksMovement != 0 }

// BlocksSight reports whether a cell blocks sight.
func (m *Map) BlocksSight(x, y int) bool { return m.Flags(x, y)&BlocksSight != 0 }

// BlockedAt reports whether a position lies in a cell that blocks movement.
func (m *Map) BlockedAt(x, y float64) bool { return m.Blocked(cellOf(x), cellOf(y)) }

// Set changes a cell, in this map alone. Outside the map it does nothing.
// It leaves the spawn lists as they are: see [Map.AddPlayerSpawn].
func (m *Map) Set(x, y int, c Cell) {
	if !m.Contains(x, y) || m.cells[y*m.width+x] == c {
		return
	}
	m.prepareChange()
	m.trial.note(edit{Point{x, y}, m.At(x, y), c})
	m.cells[y*m.width+x] = c
	m.recordChange(Point{x, y})
}

// Define sets the flags of every cell with the value c, in this map alone.
func (m *Map) Define(c Cell, f Flags) {
	if m.flags[c] == f {
		return
	}
	m.prepareChange()
	m.flags[c] = f
	m.recordReset()
}

// Clone returns an independent copy. It is cheap: the two share their cells
// until one of them is changed.
func (m *Map) Clone() *Map {
	if m.sharing != nil {
		m.sharing.cloned.Store(true)
	}
	clone := *m
	clone.playerSpawns = slices.Clip(m.playerSpawns)
	clone.zombieSpawns = slices.Clip(m.zombieSpawns)
	clone.markers = slices.Clip(m.markers)
	clone.changed = nil
	clone.trial = nil
	return &clone
}

// prepareChange takes private cells and forgets what was derived from them.
func (m *Map) prepareChange() {
	if m.sharing == nil || m.sharing.cloned.Load() {
		m.cells = slices.Clone(m.cells)
		m.sharing = new(sharing)
	} else if m.sharing.spawns.Load() != nil {
		m.sharing.spawns.Store(nil)
	}
}

// replace makes m the freshly decoded map, as one change that watchers notice.
func (m *Map) replace(decoded *Map) {
	decoded.revision = m.revision
	*m = *decoded
	m.recordReset()
}
