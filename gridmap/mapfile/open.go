package mapfile

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/art"
	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/source"
	"github.com/gridtick/gridtick/gridmap/ldtk"
	"github.com/gridtick/gridtick/gridmap/movingai"
	"github.com/gridtick/gridtick/gridmap/tiled"
)

// Options override the conventions. Names match in any letter case. Setting one
// that the file's format does not have is an error.
type Options struct {
	// Solid names the Tiled or LDtk layers that hold the walls. In Tiled a name
	// may be a group's, or a path such as "level/walls".
	Solid []string
	// Property names the Tiled custom property that is true for what is solid.
	// With Solid, it is looked for in those layers only.
	Property string
	// Level is an LDtk level's name, "world/level" path or iid. Default: the first.
	Level string
	// Values are the solid LDtk IntGrid values: their names, their groups' names or their numbers.
	// Default: those called walls, solid or collision, or else 1.
	Values []string
	// Also names Tiled or LDtk layers that are solid as a whole, beside what the rule finds.
	Also []string
	// Top lets the topmost Tiled tile that states the solid property decide, so
	// that a bridge opens the water under it. Default: any solid tile makes a wall.
	Top bool

	// Cost names the property that says how many times as long a step into a cell
	// takes, and Speed one that says how many times as fast it is. Give at most one.
	// In LDtk it is an IntGrid layer or an entity field. See [gridmap.Terrain].
	Cost, Speed string
	// Edges reads one-way edges from the Tiled or LDtk property oneway, which is up,
	// down, left or right, and from ge_collide_up, _down, _left and _right.
	Edges bool

	// Art fills [File.Art]. A format that has no art gets plain squares.
	Art bool
	// Public chooses the markers that are part of the art, which anybody can read. Default: none.
	Public func(gridmap.Marker) bool
}

// File is an opened map and how it was read. It belongs to the caller.
type File struct {
	// Map has a player spawn unless every cell is blocked: a file that marks
	// none gets up to four, spread over its largest open area.
	Map        *gridmap.Map
	Path       string // the name that it was opened by
	Format     Format
	Rule       string            // how the walls were found, worded for people
	Level      string            // the LDtk level that was read
	Levels     []string          // every level of an LDtk project
	Layers     []string          // what Options.Solid can name
	Properties map[string]string // the custom properties of the map or level
	// Warnings say what was left out or guessed, and which spawns are in walls
	// or cut off from the others. Log them.
	Warnings []string
	// Art has the files that a browser draws the map from, by name, if [Options.Art] asks for them: the images, and
	// NAME.json in Tiled's format. NAME is the file's name without its extension, or the LDtk level's.
	// Several maps' files can be copied into one Go map, for webclient.Files to serve.
	Art map[string][]byte

	hasTile func(x, y int) bool // nil in a format whose every cell is part of the level
}

// Open reads the map called name, and the files that it refers to, from fsys.
// The content decides the format. Nil opts are the defaults. Every error starts
// with the file's name, and matches [fs.ErrNotExist] if a needed file is missing.
func Open(fsys fs.FS, name string, opts *Options) (*File, error) {
	opts = cmp.Or(opts, &Options{})
	text, err := source.Read(fsys, name)
	if err != nil {
		return nil, err
	}
	format, err := detect(text)
	if err == nil {
		err = opts.check(format)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	file, err := read(source.Preload(fsys, name, text), name, text, format, opts)
	if err != nil {
		return nil, err
	}
	if opts.Art && file.Art == nil {
		if err := file.addPlainArt(name, opts.Public); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	file.Path = name
	file.Format = format
	file.checkSpawns()
	file.hasTile = nil // lets go of a bit for each cell
	return file, nil
}

// addPlainArt is for the formats that have no pictures.
func (f *File) addPlainArt(name string, public func(gridmap.Marker) bool) (err error) {
	const cellPixels = 16
	plain := art.New(nil, f.Map, cellPixels, cellPixels, public)
	markers := art.NewLayer(art.ObjectLayer, "markers")
	for _, marker := range plain.Markers {
		*markers.Objects = append(*markers.Objects, plain.Box(marker))
	}
	plain.Layers = append(plain.Layers, markers)
	f.Art, _, err = plain.Finish(art.Stem(name))
	return err
}

// OpenPath is [Open] for a path of the operating system. The map may refer to
// files anywhere, such as "../tilesets/town.tsx", so for maps that strangers
// upload use Open with an [os.Root]'s file system.
func OpenPath(path string, opts *Options) (*File, error) {
	return Open(source.Disk{}, filepath.ToSlash(path), opts)
}

func (o *Options) check(format Format) error {
	hasLayers := format == Tiled || format == LDtk
	var lacks string
	switch {
	case len(draft.Given(o.Solid)) > 0 && !hasLayers:
		lacks = "layers; leave out -solid (Options.Solid in Go)"
	case o.Property != "" && format != Tiled:
		lacks = "tile properties; leave out -property (Options.Property in Go)"
	case o.Level != "" && format != LDtk:
		lacks = "levels; leave out -level (Options.Level in Go)"
	case len(draft.Given(o.Values)) > 0 && format != LDtk:
		lacks = "IntGrid values; leave out -value (Options.Values in Go)"
	case len(draft.Given(o.Also)) > 0 && !hasLayers:
		lacks = "layers; leave out -also (Options.Also in Go)"
	case o.Top && format != Tiled:
		lacks = "tile properties; leave out -top (Options.Top in Go)"
	case o.Cost != "" && !hasLayers:
		lacks = "properties; leave out -cost (Options.Cost in Go)"
	case o.Speed != "" && !hasLayers:
		lacks = "properties; leave out -speed (Options.Speed in Go)"
	case o.Edges && !hasLayers:
		lacks = "properties; leave out -edges (Options.Edges in Go)"
	default:
		return nil
	}
	return fmt.Errorf("the %s format has no %s", format, lacks)
}

func read(fsys fs.FS, name string, text []byte, format Format, opts *Options) (*File, error) {
	switch format {
	case Tiled:
		return readTiled(fsys, name, opts)
	case LDtk:
		return readLDtk(fsys, name, opts)
	case MovingAI:
		m, err := movingai.Open(fsys, name)
		return &File{Map: m, Rule: "cells @ O T W"}, err
	case ZP2:
		return readZP2(name, text)
	}
	m, err := parseASCII(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &File{Map: m, Rule: "cells #"}, nil
}

func readTiled(fsys fs.FS, name string, opts *Options) (*File, error) {
	got, err := tiled.Open(fsys, name, &tiled.Options{
		Solid: opts.Solid, Property: opts.Property, Also: opts.Also, Top: opts.Top,
		Cost: opts.Cost, Speed: opts.Speed, Edges: opts.Edges, Art: opts.Art, Public: opts.Public,
	})
	if err != nil {
		return nil, err
	}
	return &File{
		Map: got.Map, Rule: got.Rule, Layers: got.Layers, Properties: got.Properties, Warnings: got.Warnings,
		Art: got.Art, hasTile: got.HasTile,
	}, nil
}

func readLDtk(fsys fs.FS, name string, opts *Options) (*File, error) {
	got, err := ldtk.Open(fsys, name, &ldtk.Options{
		Level: opts.Level, Solid: opts.Solid, Values: opts.Values, Also: opts.Also,
		Cost: opts.Cost, Speed: opts.Speed, Edges: opts.Edges, Art: opts.Art, Public: opts.Public,
	})
	if err != nil {
		return nil, err
	}
	return &File{
		Map: got.Map, Rule: got.Rule, Layers: got.Layers, Properties: got.Properties, Warnings: got.Warnings,
		Level: got.Level, Levels: got.Levels, Art: got.Art, hasTile: got.HasTile,
	}, nil
}
