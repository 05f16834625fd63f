package tiled

import (
	"fmt"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/draft"
)

// addTerrain reads costs and one-way edges from the tiles and objects, lowest layer first.
func (r *reader) addTerrain(opts draft.TerrainOptions) error {
	if !opts.Edges && r.anyProperties(hasEdges) {
		r.draft.Warn("its one-way edges are left out; read them with -edges (Options.Edges in Go)")
	}
	if !opts.Wanted() {
		return nil
	}
	for _, l := range r.layers {
		if err := r.addTileTerrain(l, opts); err != nil {
			return err
		}
		if err := r.addObjectTerrain(l, opts); err != nil {
			return err
		}
	}
	hasCost := func(p properties) bool {
		_, found := draft.Lookup(p, opts.CostName())
		return found
	}
	if opts.CostName() != "" && !r.anyProperties(hasCost) {
		return fmt.Errorf("no tile, object or layer has the property %q; check its spelling in Tiled", opts.CostName())
	}
	return nil
}

func hasEdges(p properties) bool {
	terrain, _ := draft.EdgesOf(p) // a value that names no direction is the game's own business
	return terrain != gridmap.Terrain{}
}

// anyProperties reports whether those of any layer, object or tile match. The tile need not be placed.
func (r *reader) anyProperties(matches func(properties) bool) bool {
	for _, l := range r.layers {
		if matches(l.Properties) {
			return true
		}
		for _, o := range l.Objects {
			if matches(o.Properties) {
				return true
			}
		}
	}
	for _, set := range r.tilesets {
		for _, t := range set.byID {
			if matches(t.Properties) {
				return true
			}
		}
	}
	return false
}

func (r *reader) addTileTerrain(l *layer, opts draft.TerrainOptions) error {
	known := map[uint32]gridmap.Terrain{}
	var bad error
	err := r.eachTile(l, func(x, y int, gid uint32) {
		if bad != nil || r.draft.Blocked(x, y) {
			return
		}
		terrain, isKnown := known[gid]
		if !isKnown {
			terrain, bad = r.terrainOfTile(l, gid, opts)
			known[gid] = terrain
		}
		if bad != nil {
			bad = fmt.Errorf("layer %q, cell (%d,%d): %w", l.path, x, y, bad)
			return
		}
		r.draft.AddTerrain(x, y, terrain)
	})
	if err != nil {
		return err
	}
	return bad
}

func (r *reader) terrainOfTile(l *layer, gid uint32, opts draft.TerrainOptions) (gridmap.Terrain, error) {
	set, t := r.tilesets.find(gid)
	if set != nil && set.missing != nil {
		return gridmap.Terrain{}, fmt.Errorf("its terrain depends on %w; put the file there", set.missing)
	}
	if t == nil {
		return opts.Read(l.Properties)
	}
	return opts.Read(t.Properties.over(l.Properties))
}

func (r *reader) addObjectTerrain(l *layer, opts draft.TerrainOptions) error {
	for _, o := range l.Objects {
		if !o.coversCells() {
			continue
		}
		terrain, err := opts.Read(o.Properties.over(l.Properties))
		if err != nil {
			return fmt.Errorf("layer %q, object %v: %w", l.path, o.ID, err)
		}
		if terrain != (gridmap.Terrain{}) {
			r.eachCellOf(l, o, func(x, y int) { r.draft.AddTerrain(x, y, terrain) })
		}
	}
	return nil
}
