package tiled

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridtick/gridtick/gridmap/internal/draft"
)

// solidProperties mean "solid" in Phaser, Grid Engine and most home-made games.
var solidProperties = []string{"collides", "collide", "ge_collide", "solid", "collision", "collidable", "blocked"}

// findWalls makes the walls and describes how.
func (r *reader) findWalls(opts Options) (string, error) {
	also, err := r.layersNamed(opts.Also)
	if err != nil {
		return "", err
	}
	rule, err := r.applyRule(opts)
	if err != nil {
		return "", err
	}
	added, err := r.wallsByLayer(also)
	switch {
	case err != nil:
		return "", err
	case rule != "" && added != "":
		return rule + ", and also " + added, nil
	case rule != "" || added != "":
		return rule + added, nil
	case opts.terrain().Wanted():
		r.draft.Warn("nothing marks the walls, so it has only terrain")
		return "no walls", nil
	}
	return "", fmt.Errorf("nothing marks the walls; the layers are %s: %s, or call it \"collision\" in Tiled",
		draft.List(pathsOf(r.layers)), draft.HowToName)
}

// applyRule uses the most trusted rule that fits the map, and returns "" if none does.
func (r *reader) applyRule(opts Options) (string, error) {
	if len(draft.Given(opts.Solid)) > 0 || opts.Property != "" {
		return r.wallsAsTold(opts)
	}
	for _, try := range []func() (string, error){
		func() (string, error) { return r.wallsByLayer(r.layersCalled(draft.IsCollision)) },
		func() (string, error) { return r.wallsByProperty(r.layers, solidProperties, false) },
		r.wallsByShapes,
		func() (string, error) { return r.wallsByLayer(r.layersCalled(draft.IsWalls)) },
		func() (string, error) { return r.wallsByLayer(r.layersWhere((*layer).mentionsCollision)) },
	} {
		rule, err := try()
		if rule != "" || err != nil {
			return rule, err
		}
	}
	return "", nil
}

// layersNamed returns the layers that the caller means, by name or else by class.
func (r *reader) layersNamed(names []string) ([]*layer, error) {
	var named []*layer
	for _, name := range draft.Given(names) {
		found := draft.Select(r.layers, name, func(l *layer) []string { return l.names })
		if len(found) == 0 && strings.TrimSpace(name) != "" {
			found = draft.Select(r.layers, name, func(l *layer) []string { return l.labels })
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("no layer is called %q; the layers are %s", name, draft.List(pathsOf(r.layers)))
		}
		for _, l := range found {
			if !slices.Contains(named, l) {
				named = append(named, l)
			}
		}
	}
	return named, nil
}

func (r *reader) wallsAsTold(opts Options) (string, error) {
	named, err := r.layersNamed(opts.Solid)
	if err != nil {
		return "", err
	}
	if opts.Property == "" {
		return r.wallsByLayer(named)
	}
	where := ""
	if named == nil {
		named = r.layers
	} else {
		where = " in " + draft.Layers(pathsOf(named))
	}
	rule, err := r.wallsByProperty(named, []string{opts.Property}, true)
	if rule == "" && err == nil {
		err = fmt.Errorf("the property %q is not true for any tile, object or layer%s; check its spelling in Tiled", opts.Property, where)
	}
	return rule + where, err
}

func (r *reader) layersCalled(matches func(string) bool) []*layer {
	return r.layersWhere(func(l *layer) bool { return l.isCalled(matches) })
}

func (r *reader) layersWhere(wanted func(*layer) bool) []*layer {
	return slices.DeleteFunc(slices.Clone(r.layers), func(l *layer) bool { return !wanted(l) })
}

func (r *reader) wallsByLayer(layers []*layer) (string, error) {
	if len(layers) == 0 {
		return "", nil
	}
	for _, l := range layers {
		if err := r.fillLayer(l); err != nil {
			return "", err
		}
	}
	return draft.Layers(pathsOf(layers)), nil
}

func (r *reader) fillLayer(l *layer) error {
	for _, o := range l.Objects {
		if o.missing != nil {
			return fmt.Errorf("layer %q: the shape of object %v depends on %w; put the file there", l.path, o.ID, o.missing)
		}
		r.fill(l, o)
	}
	empty := len(l.Objects) == 0
	err := r.eachTile(l, func(x, y int, _ uint32) {
		empty = false
		r.draft.Wall(x, y)
	})
	if empty {
		r.draft.Warn("the solid layer %q is empty", l.path)
	}
	return err
}

// wallsByProperty fills the layers, tiles and objects for which one of names is
// true. A door or a crate that is marked on its own does not show that the whole
// map is marked this way, so it settles the rule only if the caller chose it.
func (r *reader) wallsByProperty(layers []*layer, names []string, chosen bool) (string, error) {
	used := ""
	solid := func(p *properties) bool {
		name, _ := p.flag(names)
		if used == "" {
			used = name
		}
		return name != ""
	}
	var rest []*layer
	for _, l := range layers {
		if !solid(&l.Properties) {
			rest = append(rest, l)
		} else if err := r.fillLayer(l); err != nil {
			return "", err
		}
	}
	if err := r.fillTiles(rest, names, func(t *tile) bool { return solid(&t.Properties) }); err != nil {
		return "", err
	}
	if used == "" && !chosen {
		return "", nil
	}
	for _, l := range rest {
		for _, o := range l.Objects {
			if solid(&o.Properties) {
				r.fill(l, o)
			}
		}
	}
	if used == "" {
		return "", nil
	}
	err := r.settleBridges(layers, names, func(t *tile) bool { return t.Properties.saysTrue(names) })
	return fmt.Sprintf("property %q", used), err
}

func (r *reader) wallsByShapes() (string, error) {
	used := false
	hasShape := func(t *tile) bool {
		solid := len(t.Collision.Shapes) > 0 && !t.Properties.saysFalse(solidProperties)
		used = used || solid
		return solid
	}
	err := r.fillTiles(r.layers, solidProperties, hasShape)
	if err != nil || !used {
		return "", err
	}
	return "tiles with collision shapes", r.settleBridges(r.layers, solidProperties, hasShape)
}

// fillTiles makes walls of the placed tiles and tile objects that solid accepts,
// except objects for which one of names is set and none is true.
func (r *reader) fillTiles(layers []*layer, names []string, solid func(*tile) bool) error {
	var missing error
	verdicts := map[*tile]bool{nil: false}
	judge := func(set *tileset, t *tile) bool {
		if set != nil && missing == nil {
			missing = set.missing
		}
		verdict, known := verdicts[t]
		if !known {
			verdict = solid(t)
			verdicts[t] = verdict
		}
		return verdict
	}
	for _, l := range layers {
		var last uint32
		isWall := false
		err := r.eachTile(l, func(x, y int, gid uint32) {
			if gid != last {
				last = gid
				isWall = judge(r.tilesets.find(gid))
			}
			if isWall {
				r.draft.Wall(x, y)
			}
		})
		if err != nil {
			return err
		}
		for _, o := range l.Objects {
			if !o.Properties.saysFalse(names) && judge(o.set, o.tile) {
				r.fill(l, o)
			}
		}
		if missing != nil {
			return fmt.Errorf("layer %q: which tiles are walls depends on %w; put the file there, or of the layers %s %s",
				l.path, missing, draft.List(pathsOf(r.layers)), draft.HowToName)
		}
	}
	return nil
}
