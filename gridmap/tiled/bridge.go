package tiled

import "github.com/gridtick/gridtick/gridmap/internal/draft"

// A bridge is a tile that says it is not solid, and lies over one that is.
// Some engines let it open the cell and others do not, so the caller decides.

// settleBridges opens the walls under bridges, or warns that it has not.
// The names are the properties that mean solid, and isSolid is the rule that made the walls.
func (r *reader) settleBridges(layers []*layer, names []string, isSolid func(*tile) bool) error {
	saysOpen := func(p properties) bool { return p.saysFalse(names) }
	if !r.anyProperties(saysOpen) {
		return nil
	}
	bridges := draft.NewCellSet(r.area.Dx(), r.area.Dy())
	bridge := func(x, y int) { bridges.Set(x, y, r.draft.Blocked(x, y)) }
	block := func(x, y int) { bridges.Set(x, y, false) }
	for _, l := range layers {
		solidLayer := l.Properties.saysTrue(names)
		effects := map[*tile]func(x, y int){}
		effectOf := func(t *tile) func(x, y int) {
			switch {
			case solidLayer, t != nil && isSolid(t):
				return block
			case t != nil && saysOpen(t.Properties):
				return bridge
			}
			return func(int, int) {}
		}
		err := r.eachTile(l, func(x, y int, gid uint32) {
			_, t := r.tilesets.find(gid)
			if effects[t] == nil {
				effects[t] = effectOf(t)
			}
			effects[t](x, y)
		})
		if err != nil {
			return err
		}
		for _, o := range l.Objects {
			if o.filled {
				r.eachCellOf(l, o, block)
			} else if o.set != nil && saysOpen(o.Properties) {
				r.eachCellOf(l, o, bridge)
			}
		}
	}
	count := 0
	for x, y := range bridges.All {
		count++
		if r.top {
			r.draft.Clear(x, y)
		}
	}
	if count > 0 && !r.top {
		r.draft.Warn("a tile that says it is not solid lies over %d of the walls; if the topmost tile should decide, use -top (Options.Top in Go)", count)
	}
	return nil
}
