package ldtk

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

// layersNamed returns the layers that the caller means, in the level's order.
func layersNamed(layers []*layer, names []string) ([]*layer, error) {
	var named []*layer
	for _, name := range draft.Given(names) {
		found := draft.Select(layers, name, func(l *layer) []string { return []string{l.Name} })
		if len(found) == 0 {
			return nil, fmt.Errorf("no layer is called %q; the layers are %s", name, draft.List(namesOf(layers)))
		}
		named = append(named, found...)
	}
	return keep(layers, func(l *layer) bool { return slices.Contains(named, l) }), nil
}

// solidLayers applies the most trusted rule that fits the level, and returns no layers if none does.
func solidLayers(layers []*layer, opts Options) ([]*layer, error) {
	if len(opts.Solid) > 0 {
		return layersNamed(layers, opts.Solid)
	}
	grids := keep(layers, func(l *layer) bool { return l.isIntGrid() && !l.holdsCosts(opts.terrain()) })
	for _, convention := range []func(*layer) bool{
		func(l *layer) bool { return len(l.valuesCalled(oneOf(opts.Values))) > 0 },
		func(l *layer) bool { return draft.IsCollision(l.Name) },
		func(l *layer) bool { return len(l.valuesCalled(meansSolid)) > 0 },
		func(l *layer) bool { return draft.IsWalls(l.Name) },
		func(*layer) bool { return len(grids) == 1 },
		(*layer).mentionsCollision,
	} {
		if found := keep(grids, convention); len(found) > 0 {
			return found, nil
		}
	}
	return nil, nil
}

func (l *layer) mentionsCollision() bool {
	mentioned, denied := draft.MentionsCollision(l.Name)
	return mentioned && !denied
}

func keep(layers []*layer, wanted func(*layer) bool) []*layer {
	return slices.DeleteFunc(slices.Clone(layers), func(l *layer) bool { return !wanted(l) })
}

func meansSolid(name string) bool { return draft.IsWalls(name) || draft.IsCollision(name) }

func oneOf(names []string) func(string) bool {
	return func(own string) bool {
		return own != "" && slices.ContainsFunc(names, func(name string) bool { return draft.SameName(own, name) })
	}
}

func (l *layer) valuesCalled(matches func(string) bool) (values []uint32) {
	for value, name := range l.valueNames {
		if matches(name.own) || matches(name.group) {
			values = append(values, value)
		}
	}
	return values
}

// checkValues refuses a value that would otherwise silently match nothing.
func checkValues(layers []*layer, wanted []string) error {
	var known []string
	for _, l := range layers {
		for _, name := range l.valueNames {
			known = append(known, name.own, name.group)
		}
	}
	known = slices.DeleteFunc(known, func(name string) bool { return name == "" })
	slices.Sort(known)
	known = slices.Compact(known)
	for _, name := range wanted {
		if value, err := source.Uint32([]byte(name)); (err != nil || value == 0) && !oneOf(known)(name) {
			return fmt.Errorf("no IntGrid value of %s is called %q; give a number from 1 up, or one of the names: %s",
				draft.Layers(namesOf(layers)), name, draft.List(known))
		}
	}
	return nil
}

// solidValues returns the values of l that are walls, in order.
func (l *layer) solidValues(wanted []string) []uint32 {
	values := l.valuesCalled(oneOf(wanted))
	for _, name := range wanted {
		if value, err := source.Uint32([]byte(name)); err == nil {
			values = append(values, value)
		}
	}
	if len(wanted) == 0 {
		values = l.valuesCalled(meansSolid)
	}
	if !l.isIntGrid() || len(wanted) == 0 && len(values) == 0 {
		return []uint32{1}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (l *layer) describe(values []uint32) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = strconv.FormatUint(uint64(value), 10)
		if name := l.valueNames[value].own; name != "" {
			words[i] += fmt.Sprintf(" %q", name)
		}
	}
	if len(words) == 1 {
		return "value " + words[0]
	}
	return "values " + strings.Join(words, ", ")
}

// fill makes walls of a layer and returns the rule.
func (l *layer) fill(d *draft.Draft, cellSize number, wanted []string) (rule string, err error) {
	const mostReported = 10
	solid := l.solidValues(wanted)
	var others []uint32
	err = l.eachCell(func(x, y int, value uint32) {
		if _, isSolid := slices.BinarySearch(solid, value); isSolid {
			l.eachMapCell(d, x, y, cellSize, d.Wall)
		} else if len(others) < mostReported && !slices.Contains(others, value) {
			others = append(others, value)
		}
	})
	l.fillEntities(d, cellSize)
	slices.Sort(others)
	if len(others) > 0 && len(wanted) == 0 {
		d.Warn("layer %q also has %s, taken as floor; list all that are solid with -value (Options.Values in Go)", l.Name, l.describe(others))
	}
	rule = draft.Layers([]string{l.Name})
	if l.isIntGrid() && len(solid) > 0 {
		rule += ", " + l.describe(solid)
	}
	return rule, err
}

// fillWhole makes walls of all that is in a layer, whatever its value.
func (l *layer) fillWhole(d *draft.Draft, cellSize number) error {
	l.fillEntities(d, cellSize)
	return l.eachCell(func(x, y int, _ uint32) { l.eachMapCell(d, x, y, cellSize, d.Wall) })
}

func (l *layer) fillEntities(d *draft.Draft, cellSize number) {
	for _, e := range l.Entities {
		if draft.RoleOf(e.Identifier, "") == draft.NoRole {
			d.Polygon(e.corners(l, cellSize), d.Wall)
		}
	}
}
