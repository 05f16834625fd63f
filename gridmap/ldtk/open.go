package ldtk

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/draft"
)

// Options choose the level and say what is solid. Names match in any letter case.
type Options struct {
	// Level is a level's name, its "world/level" path or its iid. Default: the first.
	Level string
	// Solid names the layers that hold the walls: IntGrid, tile or entity
	// layers. Default: found by the package's conventions.
	Solid []string
	// Values are the solid IntGrid values: their names, their groups' names or their numbers.
	// Default: those called walls, solid or collision, or else 1.
	Values []string
	// Also names layers that are solid as a whole, beside what the rule finds.
	Also []string

	// Cost names the IntGrid layer or entity field that says how many times as long a step into a cell
	// takes, and Speed one that says how many times as fast it is. Give at most one.
	Cost, Speed string
	// Edges reads one-way edges from entities' oneway fields.
	Edges bool

	// Art fills [File.Art].
	Art bool
	// Public chooses the markers that are part of the art, which anybody can read. Default: none.
	Public func(gridmap.Marker) bool
}

func (o *Options) terrain() draft.TerrainOptions {
	return draft.TerrainOptions{Cost: o.Cost, Speed: o.Speed, Edges: o.Edges}
}

// File is one imported level. It belongs to the caller.
type File struct {
	Map        *gridmap.Map
	Rule       string            // how the walls were found, worded for people
	Level      string            // the level that was read
	Levels     []string          // every level; "world/level" if there are worlds
	Layers     []string          // the level's layers
	Properties map[string]string // the level's custom fields
	Warnings   []string          // what was left out or guessed
	// Art has the files that a browser draws the map from, by name, if [Options.Art] asks for them: the images, and
	// NAME.json in Tiled's format. NAME is the level's name.
	Art map[string][]byte

	cellSize number // in pixels
	painted  draft.CellSet
}

// HasTile is for package mapfile, not for games. It reports whether any layer has a tile or an IntGrid value in a cell.
// The other cells are the void around the level.
func (f *File) HasTile(x, y int) bool { return f.painted.Has(x, y) }

// Open reads one level of the project (.ldtk) or level file (.ldtkl) called
// name from fsys. Nil opts are the defaults. Every error starts with the
// file's name.
func Open(fsys fs.FS, name string, opts *Options) (*File, error) {
	opts = cmp.Or(opts, &Options{})
	p, err := readProject(fsys, name)
	if err != nil {
		return nil, err
	}
	levels := p.allLevels()
	chosen, err := chooseLevel(levels, opts.Level)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	file := &File{Level: chosen.path, Levels: pathsOf(levels)}
	err = chosen.load(fsys, name)
	if err == nil {
		err = file.build(p, chosen, *opts)
	}
	if err == nil && opts.Art {
		err = file.addArt(fsys, name, p, chosen, opts.Public)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: level %q: %w", name, file.Level, err)
	}
	return file, nil
}

func (f *File) build(p *project, lv *level, opts Options) error {
	opts.Solid = draft.Given(opts.Solid)
	opts.Values = draft.Given(opts.Values)
	if err := opts.terrain().Check(); err != nil {
		return err
	}
	layers, err := p.layersOf(lv)
	if err != nil {
		return err
	}
	d, cellSize, err := f.findWalls(p, layers, opts)
	if err != nil {
		return err
	}
	if err := addTerrain(d, layers, cellSize, opts.terrain()); err != nil {
		return err
	}
	for _, l := range layers {
		for i := range l.Entities {
			l.Entities[i].addTo(d, l, cellSize)
		}
	}
	f.cellSize = cellSize
	f.Layers = namesOf(layers)
	f.Properties = propertiesOf(lv.Fields)
	f.Map, f.Warnings, err = d.Finish()
	if err != nil {
		return err
	}
	f.findPainted(d, layers)
	return nil
}

// findPainted passes over a damaged layer, since the walls do not depend on it.
func (f *File) findPainted(d *draft.Draft, layers []*layer) {
	f.painted = draft.NewCellSet(f.Map.Width(), f.Map.Height())
	paint := func(x, y int) { f.painted.Set(x, y, true) }
	for _, l := range layers {
		if l.check() != nil {
			continue
		}
		visit := func(x, y int, _ uint32) { l.eachMapCell(d, x, y, f.cellSize, paint) }
		_ = l.eachCell(visit)
		if l.isIntGrid() {
			l.eachTile(visit) // its rules may draw a floor where it has no value
		}
	}
}

// layersOf returns a level's layers, with the names of their values.
func (p *project) layersOf(lv *level) ([]*layer, error) {
	// Every layer looks through its values, so their product must stay small.
	const maxLayers, maxValues = 256, 4096
	tooLarge := func(def layerDef) bool { return max(len(def.Values), len(def.Groups)) > maxValues }
	if len(lv.Layers) > maxLayers || slices.ContainsFunc(p.Defs.Layers, tooLarge) {
		return nil, fmt.Errorf("it is over the limit of %d layers, or of %d IntGrid values in a layer", maxLayers, maxValues)
	}
	var layers []*layer
	for i := range lv.Layers {
		l := &lv.Layers[i]
		l.valueNames = p.valueNames(l.Name)
		layers = append(layers, l)
	}
	return layers, nil
}

// findWalls sets the rule, and returns a draft with the walls and the size of its cells in pixels.
func (f *File) findWalls(p *project, layers []*layer, opts Options) (*draft.Draft, number, error) {
	solid, err := solidLayers(layers, opts)
	if err != nil {
		return nil, 0, err
	}
	also, err := layersNamed(layers, opts.Also)
	if err != nil {
		return nil, 0, err
	}
	used := slices.Concat(solid, also)
	if len(used) == 0 {
		return nil, 0, fmt.Errorf("nothing marks the walls; the layers are %s: %s, or call an IntGrid layer \"Collisions\" in LDtk",
			draft.List(namesOf(layers)), draft.HowToName)
	}
	if err := checkValues(solid, opts.Values); err != nil {
		return nil, 0, err
	}
	for _, l := range layers {
		err := l.check()
		if err != nil && (len(l.Entities) > 0 || slices.Contains(used, l)) {
			return nil, 0, fmt.Errorf("layer %q: %w", l.Name, err)
		}
	}
	// Layers may have grids of different sizes; only the finest can hold them all.
	finest := slices.MinFunc(used, func(a, b *layer) int { return cmp.Compare(a.GridSize, b.GridSize) })
	d, err := draft.New(finest.width, finest.height)
	if err != nil {
		return nil, 0, err
	}
	if p.isLevelFile() && len(opts.Values) == 0 && slices.ContainsFunc(solid, (*layer).isIntGrid) {
		d.Warn("a level file has no names for its values, so it was guessed that 1 is the wall; " +
			"open the .ldtk project, or give -value (Options.Values in Go)")
	}
	var rules []string
	for _, l := range solid {
		rule, err := l.fill(d, finest.GridSize, opts.Values)
		if err != nil {
			return nil, 0, fmt.Errorf("layer %q: %w", l.Name, err)
		}
		rules = append(rules, rule)
	}
	for _, l := range also {
		if err := l.fillWhole(d, finest.GridSize); err != nil {
			return nil, 0, fmt.Errorf("layer %q: %w", l.Name, err)
		}
		rules = append(rules, fmt.Sprintf("all of layer %q", l.Name))
	}
	f.Rule = strings.Join(rules, "; ")
	return d, finest.GridSize, nil
}
