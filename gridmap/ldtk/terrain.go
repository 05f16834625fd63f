package ldtk

import (
	"fmt"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/draft"
)

// addTerrain reads costs from an IntGrid layer or from entities' fields, and one-way edges from the latter.
func addTerrain(d *draft.Draft, layers []*layer, cellSize number, opts draft.TerrainOptions) error {
	if !opts.Wanted() {
		return nil
	}
	costFound := false
	for i := range layers {
		l := layers[len(layers)-1-i] // LDtk lists the topmost first
		if l.holdsCosts(opts) {
			costFound = true
			if err := l.addCosts(d, cellSize, opts); err != nil {
				return fmt.Errorf("layer %q: %w", l.Name, err)
			}
		}
		for _, e := range l.Entities {
			terrain, err := opts.Read(propertiesOf(e.Fields))
			if err != nil {
				return fmt.Errorf("entity %q at (%v,%v): %w", e.Identifier, e.Grid[0], e.Grid[1], err)
			}
			if terrain == (gridmap.Terrain{}) {
				continue
			}
			costFound = costFound || terrain.Cost != 0
			d.Polygon(e.corners(l, cellSize), func(x, y int) { d.AddTerrain(x, y, terrain) })
		}
	}
	if opts.CostName() != "" && !costFound {
		return fmt.Errorf("no IntGrid layer or entity field is called %q; the layers are %s", opts.CostName(), draft.List(namesOf(layers)))
	}
	return nil
}

func (l *layer) holdsCosts(opts draft.TerrainOptions) bool {
	return opts.CostName() != "" && l.isIntGrid() && draft.SameName(l.Name, opts.CostName())
}

func (l *layer) addCosts(d *draft.Draft, cellSize number, opts draft.TerrainOptions) error {
	if err := l.check(); err != nil {
		return err
	}
	return l.eachCell(func(x, y int, value uint32) {
		terrain := gridmap.Terrain{Cost: opts.CostOf(float64(value))}
		l.eachMapCell(d, x, y, cellSize, func(x, y int) { d.AddTerrain(x, y, terrain) })
	})
}
