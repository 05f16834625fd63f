package tiled

import (
	"cmp"
	"fmt"
	"image"
	"io/fs"
	"maps"
	"strings"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

// Options say what is solid, and what makes terrain. By default the package's conventions decide.
type Options struct {
	// Solid names the layers whose tiles and objects are walls, in any letter
	// case. A name may be a group's, or a path such as "level/walls".
	Solid []string
	// Property names the custom property that is true for solid tiles, objects
	// and layers. With Solid, it is looked for in those layers only.
	Property string
	// Also names layers that are solid as a whole, beside what the rule finds.
	Also []string
	// Top lets the topmost tile that states the solid property decide, so that a
	// bridge opens the water under it. Default: any solid tile makes a wall.
	Top bool

	// Cost names the property that says how many times as long a step into a cell
	// takes, and Speed one that says how many times as fast it is. Give at most one.
	Cost, Speed string
	// Edges reads one-way edges from the properties oneway and ge_collide_up, _down, _left and _right.
	Edges bool

	// Art fills [File.Art].
	Art bool
	// Public chooses the markers that are part of the art, which anybody can read. Default: none.
	Public func(gridmap.Marker) bool
}

func (o *Options) terrain() draft.TerrainOptions {
	return draft.TerrainOptions{Cost: o.Cost, Speed: o.Speed, Edges: o.Edges}
}

// File is an imported map. It belongs to the caller.
type File struct {
	Map        *gridmap.Map
	Rule       string            // how the walls were found, worded for people
	Layers     []string          // the tile and object layers, as "group/name"
	Properties map[string]string // the map's custom properties
	Warnings   []string          // what was left out or guessed
	// Art has the files that a browser draws the map from, by name, if [Options.Art] asks for them: the images, and
	// NAME.json in Tiled's format. NAME is the file's name without its extension.
	Art map[string][]byte

	painted draft.CellSet
}

// HasTile is for package mapfile, not for games. It reports whether any tile layer has a tile in a cell. The other
// cells are the void around the level.
func (f *File) HasTile(x, y int) bool { return f.painted.Has(x, y) }

// Open reads the TMX or JSON map called name, and the tilesets and templates
// that it refers to, from fsys. Nil opts are the defaults. Every error starts
// with the file's name.
func Open(fsys fs.FS, name string, opts *Options) (*File, error) {
	r := newReader(fsys, name)
	defer r.cells.close()
	var file *File
	err := r.readFile(name, &r.doc, func() error {
		err := r.prepare()
		if err != nil {
			return err
		}
		file, err = r.build(valueOf(opts))
		return err
	})
	return file, err
}

// reader holds the state of one call to Open.
type reader struct {
	fsys         fs.FS
	name         string
	doc          document
	layers       []*layer
	tilesets     tilesets
	tilesetFiles map[string]*tileset
	templates    map[string]*object
	cells        cellReader
	totalCells   int
	inherited    int64
	cellWidth    float64
	cellHeight   float64
	area         image.Rectangle // the finished map, in Tiled's cells
	draft        *draft.Draft
	painted      draft.CellSet // the cells in which a tile has been seen
	top          bool
}

func newReader(fsys fs.FS, name string) *reader {
	return &reader{fsys: fsys, name: name, tilesetFiles: map[string]*tileset{}, templates: map[string]*object{}}
}

// readFile decodes a file and calls then, and puts the name before any error.
func (r *reader) readFile(name string, into any, then func() error) error {
	text, err := source.Read(r.fsys, name)
	if err != nil {
		return err
	}
	err = decode(text, into)
	if err == nil {
		err = then()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// prepare checks every declared size, and only then takes memory for the grid.
func (r *reader) prepare() (err error) {
	if err := r.doc.check(); err != nil {
		return err
	}
	r.cellWidth, r.cellHeight, err = r.doc.cellSize()
	if err != nil {
		return err
	}
	if err := r.addLayers(&layer{Layers: r.doc.Layers}, 0); err != nil {
		return err
	}
	if err := r.measure(); err != nil {
		return err
	}
	r.draft, err = draft.New(r.area.Dx(), r.area.Dy())
	if err != nil {
		return err
	}
	r.painted = draft.NewCellSet(r.area.Dx(), r.area.Dy())
	r.tilesets, err = r.loadTilesets(r.name, r.doc.Tilesets)
	if err != nil {
		return err
	}
	for _, l := range r.layers {
		for _, o := range l.Objects {
			if err := r.weigh(o); err != nil {
				return fmt.Errorf("layer %q: %w", l.path, err)
			}
		}
	}
	for _, l := range r.layers {
		for _, o := range l.Objects {
			r.complete(o)
		}
	}
	return nil
}

// maxInherited bounds the copies of what a file spells only once, which grow as
// the square of its size.
const maxInherited = 1 << 22

// weight counts properties, and long text as several.
func weight(list properties, texts ...string) int {
	const bytesPerProperty = 32
	bytes := 0
	for _, text := range texts {
		bytes += len(text)
	}
	for _, value := range list {
		bytes += len(value)
	}
	return len(list) + bytes/bytesPerProperty
}

func (r *reader) countInherited(heirs, each int) error {
	r.inherited += int64(heirs) * int64(each)
	if r.inherited > maxInherited {
		return fmt.Errorf("objects and layers inherit more than the limit of %d properties and points in all; give their templates, tiles and groups fewer", maxInherited)
	}
	return nil
}

// findWallsAndArea is findWalls, except that an infinite map grows to hold its solid objects.
// Which are solid is known only afterwards, so then the walls are found a second time.
func (r *reader) findWallsAndArea(opts Options) (string, error) {
	before := *r.draft
	rule, err := r.findWalls(opts)
	if err != nil || !r.doc.Infinite {
		return rule, err
	}
	area := r.areaWithSolidObjects()
	if area == r.area {
		return rule, nil
	}
	if err := checkArea(area); err != nil {
		r.draft.Warn("solid objects beyond the tiles are left out: they reach from %v to %v, and %v", area.Min, area.Max, err)
		return rule, nil
	}
	r.area = area
	r.painted = draft.NewCellSet(area.Dx(), area.Dy())
	r.draft, err = before.Blank(area.Dx(), area.Dy())
	if err != nil {
		return "", err
	}
	return r.findWalls(opts)
}

func (r *reader) build(opts Options) (*File, error) {
	if err := opts.terrain().Check(); err != nil {
		return nil, err
	}
	r.top = opts.Top
	rule, err := r.findWallsAndArea(opts)
	if err != nil {
		return nil, err
	}
	if err := r.addTerrain(opts.terrain()); err != nil {
		return nil, err
	}
	for _, l := range r.layers {
		if err := r.addSpawnsAndMarkers(l); err != nil {
			return nil, err
		}
	}
	for _, set := range r.tilesets {
		if set.missing != nil {
			r.draft.Warn("%v; the walls do not depend on it", set.missing)
		}
	}
	grid, warnings, err := r.draft.Finish()
	if err != nil {
		return nil, err
	}
	file := &File{Map: grid, Rule: rule, Layers: pathsOf(r.layers), Properties: r.doc.Properties, Warnings: warnings, painted: r.painted}
	if opts.Art {
		if err := r.addArt(file, opts.Public); err != nil {
			return nil, err
		}
	}
	return file, nil
}

func (o *object) role() draft.Role { return draft.RoleOf(valueOf(o.Name), o.Type) }

// marker returns false for an object with no name and no class.
func (r *reader) marker(l *layer, o *object) (gridmap.Marker, bool) {
	name := valueOf(o.Name)
	if name == "" && o.Type == "" {
		return gridmap.Marker{}, false
	}
	lo, hi := draft.Bounds(r.outline(l, o))
	return gridmap.Marker{
		Name: name, Type: o.Type, Properties: maps.Clone(o.Properties),
		X: lo.X, Y: lo.Y, Width: hi.X - lo.X, Height: hi.Y - lo.Y,
	}, true
}

func (r *reader) addSpawnsAndMarkers(l *layer) error {
	layerRole := l.role()
	for _, o := range l.Objects {
		name := valueOf(o.Name)
		lo, hi := draft.Bounds(r.outline(l, o))
		role := o.role()
		if strings.Trim(name+o.Type, " 0123456789") == "" {
			role = layerRole
		}
		r.draft.Spawn(role, cmp.Or(name, o.Type, l.Name), (lo.X+hi.X)/2, (lo.Y+hi.Y)/2)
		if marker, ok := r.marker(l, o); ok {
			r.draft.Mark(marker)
		}
	}
	// A layer that nothing needs is read too, so that a damaged file is noticed.
	if l.scanned && layerRole == draft.NoRole {
		return nil
	}
	return r.eachTile(l, func(x, y int, _ uint32) { r.draft.Spawn(layerRole, l.Name, float64(x)+0.5, float64(y)+0.5) })
}
