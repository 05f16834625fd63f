// Package draft collects the walls and objects that an importer finds and
// makes a map of them, so that every editor's files follow the same conventions.
package draft

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

const (
	// MaxWork bounds the cells of all layers together, and the cells that all
	// shapes cover, so that a small file cannot cost minutes.
	MaxWork = 16 * gridmap.MaxCells
	// MaxOffset bounds coordinates, which keeps their sums within 32 bits.
	MaxOffset = 1 << 28

	maxWarnings = 20
	maxSpawns   = 1 << 16 // of each role
)

// Draft is a map being imported. Coordinates are in cells.
type Draft struct {
	grid     *gridmap.Map
	width    int
	height   int
	terrain  *terrainGrid
	spawns   []spawn
	warnings []string
	clipped  int
	work     int

	spawnCounts [namedSpawn + 1]int
}

// Size checks the declared size of a map or a layer.
func Size(width, height source.Number) (w, h int, err error) {
	if width > gridmap.MaxSide || height > gridmap.MaxSide || width > 0 && width*height > gridmap.MaxCells {
		return 0, 0, fmt.Errorf("a size of %.12gx%.12g is too large: the limit is %d cells on a side and %d (4096x4096) in all",
			width, height, gridmap.MaxSide, gridmap.MaxCells)
	}
	w, err = width.Int("the width", 1, gridmap.MaxSide)
	if err != nil {
		return 0, 0, err
	}
	h, err = height.Int("the height", 1, gridmap.MaxSide)
	return w, h, err
}

// New returns a draft that is all floor.
func New(width, height int) (*Draft, error) {
	grid, err := gridmap.New(width, height)
	if err != nil {
		return nil, err
	}
	return &Draft{grid: grid, width: width, height: height}, nil
}

// Wall makes a cell solid.
func (d *Draft) Wall(x, y int) {
	if x < 0 || y < 0 || x >= d.width || y >= d.height {
		d.clipped++
		return
	}
	d.grid.Set(x, y, gridmap.Wall)
}

// Clear makes a cell floor again.
func (d *Draft) Clear(x, y int) { d.grid.Set(x, y, gridmap.Floor) }

// Blocked reports whether a cell is solid or outside the map.
func (d *Draft) Blocked(x, y int) bool { return d.grid.Blocked(x, y) }

// Blank returns a draft of another size that is all floor, with the warnings so far.
func (d *Draft) Blank(width, height int) (*Draft, error) {
	blank, err := New(width, height)
	if err != nil {
		return nil, err
	}
	blank.warnings = slices.Clone(d.warnings)
	return blank, nil
}

// Mark adds a marker.
func (d *Draft) Mark(m gridmap.Marker) {
	if sum := m.X + m.Y + m.Width + m.Height; math.IsNaN(sum) || math.IsInf(sum, 0) {
		d.Warn("object %q is left out: its position is out of range", m.Name)
		return
	}
	d.grid.AddMarker(m)
}

// Warn records something that the map's author should know.
func (d *Draft) Warn(format string, args ...any) {
	switch {
	case len(d.warnings) < maxWarnings:
		d.warnings = append(d.warnings, fmt.Sprintf(format, args...))
	case len(d.warnings) == maxWarnings:
		d.warnings = append(d.warnings, "further warnings are left out")
	}
}

// Finish places the terrain and the spawns, and returns the map and the warnings.
func (d *Draft) Finish() (*gridmap.Map, []string, error) {
	if d.work > MaxWork {
		return nil, nil, fmt.Errorf("the solid objects cover more than the limit of %d cells in all; merge those that overlap", MaxWork)
	}
	if d.clipped > 0 {
		d.Warn("%d solid tiles are left out: their layer reaches beyond the map", d.clipped)
	}
	if err := d.placeTerrain(); err != nil {
		return nil, nil, err
	}
	d.placeSpawns()
	return d.grid, d.warnings, nil
}
