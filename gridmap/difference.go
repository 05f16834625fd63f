package gridmap

import (
	"encoding/binary"
	"errors"
	"slices"
)

// A Difference is for package room/match, not for games. It is how a map differs from
// the level that it was cloned from, as plain data to store. Each checkpoint has one.
type Difference struct {
	Width, Height int
	// Resized says that the cells are laid over floor, and not over the level.
	Resized bool
	// Cells has, for each changed cell in row order, a uvarint of the unchanged ones before it, and then its value.
	Cells   []byte
	Flags   map[Cell]Flags
	Terrain map[Cell]Terrain
	// The spawns are nil if they are the level's.
	PlayerSpawns, ZombieSpawns []Point
}

var errBadDifference = errors.New("gridmap: the difference is damaged")

// Difference is for package room/match, not for games.
// It returns what has been done to m since it was a clone of level.
func (m *Map) Difference(level *Map) Difference {
	d := Difference{Width: m.width, Height: m.height, Flags: map[Cell]Flags{}, Terrain: map[Cell]Terrain{}}
	base := level.cells
	if m.width != level.width || m.height != level.height {
		d.Resized = true
		base = make([]Cell, len(m.cells))
	}
	next := 0
	for i, c := range m.cells {
		if c != base[i] {
			d.Cells = append(binary.AppendUvarint(d.Cells, uint64(i-next)), byte(c))
			next = i + 1
		}
	}
	for c, flags := range m.flags {
		if flags != level.flags[c] {
			d.Flags[Cell(c)] = flags
		}
		if terrain := m.terrains()[c]; terrain != level.terrains()[c] {
			d.Terrain[Cell(c)] = terrain
		}
	}
	if !slices.Equal(m.playerSpawns, level.playerSpawns) {
		d.PlayerSpawns = append([]Point{}, m.playerSpawns...)
	}
	if !slices.Equal(m.zombieSpawns, level.zombieSpawns) {
		d.ZombieSpawns = append([]Point{}, m.zombieSpawns...)
	}
	return d
}

// Restore is for package room/match, not for games. It makes m the level with a
// difference laid over it. The level may have been redrawn since: each changed cell
// keeps its position, if that is still inside. After an error m is as it was.
func (m *Map) Restore(level *Map, d Difference) error {
	result := level.Clone()
	if d.Resized {
		blank, err := New(d.Width, d.Height)
		if err != nil {
			return err
		}
		blank.flags = level.flags
		blank.terrain = level.terrain
		result = blank
	}
	next := uint64(0)
	for rest := d.Cells; len(rest) > 0; {
		skipped, size := binary.Uvarint(rest)
		if size <= 0 || size >= len(rest) || skipped > MaxCells || d.Width <= 0 {
			return errBadDifference
		}
		next += skipped
		result.Set(int(next%uint64(d.Width)), int(next/uint64(d.Width)), Cell(rest[size]))
		next++
		rest = rest[size+1:]
	}
	for c, flags := range d.Flags {
		result.Define(c, flags)
	}
	for c, terrain := range d.Terrain {
		err := result.DefineTerrain(c, terrain)
		if err != nil {
			return err
		}
	}
	if d.PlayerSpawns != nil || d.ZombieSpawns != nil {
		result.prepareChange()
	}
	outside := func(p Point) bool { return !result.Contains(p.X, p.Y) }
	if d.PlayerSpawns != nil {
		result.playerSpawns = slices.DeleteFunc(slices.Clone(d.PlayerSpawns), outside)
	}
	if d.ZombieSpawns != nil {
		result.zombieSpawns = slices.DeleteFunc(slices.Clone(d.ZombieSpawns), outside)
	}
	m.replace(result)
	return nil
}
