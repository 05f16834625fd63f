package gridmap

import (
	"errors"
	"strconv"
)

// Sides is a set of a cell's edges.
type Sides uint8

// The edges of a cell.
const (
	SideRight Sides = 1 << iota
	SideBottom
	SideLeft
	SideTop
	AllSides = SideRight | SideBottom | SideLeft | SideTop
)

// Terrain says how a kind of cell is walked on. The zero value is plain ground.
// A ledge that can only be jumped down is Terrain{NoEntry: AllSides &^ SideTop, NoExit: AllSides &^ SideBottom}.
type Terrain struct {
	// Cost is how many times as long a step into the cell takes: 2 for mud, 0.5 for a road. Default: 1.
	Cost float64
	// NoEntry holds the edges through which the cell cannot be entered, and NoExit those through which it cannot be left.
	// They bind a [Walker], paths and flow fields. A [Body] and a [Mover], which move freely, ignore them.
	NoEntry, NoExit Sides
}

// terrainTable holds the terrain of every cell value. Clones share it, so it is never changed.
type terrainTable [256]Terrain

var plainGround = Terrain{Cost: 1}

var plainTerrain = func() (table terrainTable) {
	for c := range table {
		table[c] = plainGround
	}
	return table
}()

// DefineTerrain sets the terrain of every cell with the value c, in this map alone.
// It fails, and changes nothing, if the cost is negative or not finite.
func (m *Map) DefineTerrain(c Cell, t Terrain) error {
	if t.Cost < 0 || !finite(t.Cost) {
		return errors.New("Terrain.Cost of cell " + strconv.Itoa(int(c)) + " must be a finite number above 0")
	}
	if (t.NoEntry|t.NoExit)&^AllSides != 0 {
		return errors.New("Terrain.NoEntry and NoExit of cell " + strconv.Itoa(int(c)) + " must be sums of the four sides")
	}
	if t.Cost == 0 {
		t.Cost = 1
	}
	table := *m.terrains()
	if table[c] == t {
		return nil
	}
	table[c] = t
	m.terrain = &table
	if table == plainTerrain {
		m.terrain = nil
	}
	m.recordReset()
	return nil
}

// Terrain returns a cell's terrain, with the default cost filled in.
func (m *Map) Terrain(x, y int) Terrain { return m.terrains()[m.At(x, y)] }

func (m *Map) terrains() *terrainTable {
	if m.terrain == nil {
		return &plainTerrain
	}
	return m.terrain
}

// CanStep reports whether the map allows a step from a cell to one of its eight neighbours: that cell is open, and no
// one-way edge is in the way. A diagonal step needs both ways around the corner. The first cell may be blocked.
func (m *Map) CanStep(from, to Point) bool {
	dx, dy := to.X-from.X, to.Y-from.Y
	if max(dx, -dx, dy, -dy) != 1 {
		return false
	}
	if dx == 0 || dy == 0 {
		return m.canCross(from, to)
	}
	beside, below := Point{to.X, from.Y}, Point{from.X, to.Y}
	return m.canCross(from, beside) && m.canCross(beside, to) && m.canCross(from, below) && m.canCross(below, to)
}

// canCross is CanStep for two cells that share an edge.
func (m *Map) canCross(from, to Point) bool {
	if m.Blocked(to.X, to.Y) {
		return false
	}
	if m.terrain == nil {
		return true
	}
	return m.Terrain(from.X, from.Y).NoExit&sideToward(from, to) == 0 && m.Terrain(to.X, to.Y).NoEntry&sideToward(to, from) == 0
}

// sideToward returns the edge that a cell shares with a neighbour.
func sideToward(cell, neighbour Point) Sides {
	switch {
	case neighbour.X > cell.X:
		return SideRight
	case neighbour.X < cell.X:
		return SideLeft
	case neighbour.Y > cell.Y:
		return SideBottom
	}
	return SideTop
}
