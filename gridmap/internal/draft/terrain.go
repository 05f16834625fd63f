package draft

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

// Terrain takes cell values from 255 down, away from those that games give their doors and crates.
const maxTerrains = 240

// TerrainOptions say which properties make terrain.
type TerrainOptions struct {
	Cost, Speed string
	Edges       bool
}

// Wanted reports whether any terrain is to be read.
func (o TerrainOptions) Wanted() bool { return o != TerrainOptions{} }

// CostName returns the property that costs come from, or "".
func (o TerrainOptions) CostName() string { return o.Cost + o.Speed }

// Check refuses options that contradict each other.
func (o TerrainOptions) Check() error {
	if o.Cost != "" && o.Speed != "" {
		return errors.New("give -cost or -speed (Options.Cost or Options.Speed in Go), not both")
	}
	return nil
}

// Read returns the terrain that some properties state. Its Cost is 0 if they state none.
func (o TerrainOptions) Read(properties map[string]string) (gridmap.Terrain, error) {
	var terrain gridmap.Terrain
	var err error
	if o.Edges {
		terrain, err = EdgesOf(properties)
	}
	if err != nil || o.CostName() == "" {
		return terrain, err
	}
	text, stated := Lookup(properties, o.CostName())
	if !stated {
		return terrain, nil
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(value > 0) || math.IsInf(value+1/value, 0) {
		return terrain, fmt.Errorf("the property %q is %q; it must be a number above 0, such as 2 or 0.5", o.CostName(), source.Excerpt(text))
	}
	terrain.Cost = o.CostOf(value)
	return terrain, nil
}

// CostOf turns a value of the chosen property into a cost.
func (o TerrainOptions) CostOf(value float64) float64 {
	if o.Speed != "" {
		return 1 / value
	}
	return value
}

// Lookup finds a property in any letter case. An exact spelling wins.
func Lookup(properties map[string]string, name string) (value string, found bool) {
	keys := Select(slices.Sorted(maps.Keys(properties)), name, func(key string) []string { return []string{key} })
	if len(keys) == 0 {
		return "", false
	}
	return properties[keys[0]], true
}

// IsTrue reports whether a property's value means yes.
func IsTrue(value string) bool {
	value = source.PlainNumber(strings.ToLower(strings.TrimSpace(value)))
	return value == "true" || value == "1" || value == "yes"
}

// directions holds the edge through which a step each way leaves a cell, and the one through which it enters.
var directions = map[string]struct{ ahead, behind gridmap.Sides }{
	"up":    {gridmap.SideTop, gridmap.SideBottom},
	"down":  {gridmap.SideBottom, gridmap.SideTop},
	"left":  {gridmap.SideLeft, gridmap.SideRight},
	"right": {gridmap.SideRight, gridmap.SideLeft},
}

// EdgesOf reads oneway=down and the like, and Grid Engine's ge_collide_up and the like.
func EdgesOf(properties map[string]string) (gridmap.Terrain, error) {
	var terrain gridmap.Terrain
	for key, value := range properties {
		name := strings.Join(words(key), "")
		if side, isSide := strings.CutPrefix(name, "gecollide"); isSide && IsTrue(value) {
			terrain.NoEntry |= directions[side].ahead
		}
		value = strings.ToLower(strings.TrimSpace(value))
		if name != "oneway" || value == "" || value == "false" {
			continue
		}
		way, known := directions[value]
		if !known {
			return terrain, fmt.Errorf("the property %q is %q; it must be up, down, left or right", key, source.Excerpt(value))
		}
		terrain.NoEntry |= gridmap.AllSides &^ way.behind
		terrain.NoExit |= gridmap.AllSides &^ way.ahead
	}
	return terrain, nil
}

// terrainGrid holds each cell's terrain while layers are still being laid over it.
type terrainGrid struct {
	cells   []int32 // indexes in kinds
	kinds   []gridmap.Terrain
	indexOf map[gridmap.Terrain]int32
}

// AddTerrain lays terrain over an open cell. Its edges add to those beneath, and its cost, if it has one, replaces theirs.
func (d *Draft) AddTerrain(x, y int, added gridmap.Terrain) {
	if added == (gridmap.Terrain{}) || d.grid.Blocked(x, y) {
		return
	}
	if d.terrain == nil {
		plain := gridmap.Terrain{Cost: 1}
		d.terrain = &terrainGrid{
			cells:   make([]int32, d.width*d.height),
			kinds:   []gridmap.Terrain{plain},
			indexOf: map[gridmap.Terrain]int32{plain: 0},
		}
	}
	grid := d.terrain
	sum := grid.kinds[grid.cells[y*d.width+x]]
	sum.NoEntry |= added.NoEntry
	sum.NoExit |= added.NoExit
	if added.Cost != 0 {
		sum.Cost = added.Cost
	}
	index, known := grid.indexOf[sum]
	if !known {
		index = int32(len(grid.kinds))
		grid.indexOf[sum] = index
		grid.kinds = append(grid.kinds, sum)
	}
	grid.cells[y*d.width+x] = index
}

// placeTerrain gives each kind of terrain that is left showing a cell value.
func (d *Draft) placeTerrain() error {
	if d.terrain == nil {
		return nil
	}
	values := map[int32]gridmap.Cell{}
	for i, kind := range d.terrain.cells {
		if kind == 0 {
			continue
		}
		if values[kind] == 0 {
			if len(values) == maxTerrains {
				return fmt.Errorf("it has more than the limit of %d kinds of terrain; use fewer different costs", maxTerrains)
			}
			value := gridmap.Cell(math.MaxUint8 - len(values))
			values[kind] = value
			if err := d.grid.DefineTerrain(value, d.terrain.kinds[kind]); err != nil {
				return err
			}
		}
		d.grid.Set(i%d.width, i/d.width, values[kind])
	}
	return nil
}
