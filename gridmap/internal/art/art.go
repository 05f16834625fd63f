// Package art writes a map's tiles and images for a browser, the same way for every editor's files.
//
// The form is Tiled's JSON, kept to what Phaser reads: tilesets are embedded, nothing is compressed,
// and no map is infinite. Every tile layer has the size of the grid that the server plays on.
package art

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/gridmap"
)

const maxWarnings = 20

// A Builder collects the art of one map.
type Builder struct {
	Map

	fsys     fs.FS
	grid     *gridmap.Map
	files    map[string][]byte
	loaded   map[imageKey]Picture
	cells    int // in all tile layers
	warnings []string
}

// New starts the art of a grid, with a cell of the given size in pixels. Public chooses the markers, and may be nil.
func New(fsys fs.FS, grid *gridmap.Map, tileWidth, tileHeight float64, public func(gridmap.Marker) bool) *Builder {
	b := &Builder{fsys: fsys, grid: grid, files: map[string][]byte{}, loaded: map[imageKey]Picture{}}
	b.Map = Map{
		Type: "map", Version: "1.10", Orientation: "orthogonal", RenderOrder: "right-down",
		Width: grid.Width(), Height: grid.Height(), TileWidth: tileWidth, TileHeight: tileHeight,
		Tilesets: []*Tileset{}, Markers: []gridmap.Marker{},
	}
	for _, marker := range grid.Markers() {
		if public != nil && public(marker) {
			b.Markers = append(b.Markers, marker)
		}
	}
	return b
}

// Warn records something that the map's author should know.
func (b *Builder) Warn(format string, args ...any) {
	if len(b.warnings) < maxWarnings {
		b.warnings = append(b.warnings, fmt.Sprintf(format, args...))
	}
}

// NewLayer returns an empty, visible layer of any type but [TileLayer].
func NewLayer(layerType, name string) *Layer {
	l := &Layer{Type: layerType, Name: name, Opacity: 1, Visible: true}
	switch layerType {
	case ObjectLayer:
		l.Objects = &[]Object{}
	case Group:
		l.Layers = &[]*Layer{}
	}
	return l
}

// NewTileLayer returns an empty, visible tile layer as large as the grid.
func (b *Builder) NewTileLayer(name string) (*Layer, error) {
	b.cells += b.Width * b.Height
	if b.cells > gridmap.MaxCells {
		return nil, fmt.Errorf("its art has more than the limit of %d cells in all layers; split the map, or merge layers", gridmap.MaxCells)
	}
	l := NewLayer(TileLayer, name)
	l.Width, l.Height = b.Width, b.Height
	l.Data = make([]uint32, b.Width*b.Height)
	return l, nil
}

// Set puts a tile in a cell. Outside the layer it does nothing.
func (l *Layer) Set(x, y int, gid uint32) {
	if x >= 0 && y >= 0 && x < l.Width && y < l.Height {
		l.Data[y*l.Width+x] = gid & (idMask | FlipX | FlipY | flipDiagonal)
	}
}

// Box returns a marker as an object, for a format that has no shapes.
func (b *Builder) Box(m gridmap.Marker) Object {
	return Object{
		Name: m.Name, Type: m.Type, Properties: Properties(m.Properties), Visible: true, Opacity: 1,
		X: m.X * b.TileWidth, Y: m.Y * b.TileHeight, Width: m.Width * b.TileWidth, Height: m.Height * b.TileHeight,
		Point: m.Width == 0 && m.Height == 0,
	}
}

var aboveWord = regexp.MustCompile(`(?i)above|overhead|foreground`)

// SaysAbove reports whether a layer's name puts it over the players.
func SaysAbove(name string) bool { return aboveWord.MatchString(name) }

// NextGID returns the first id after those of the tilesets so far.
func (b *Builder) NextGID() uint32 {
	next := uint32(1)
	for _, set := range b.Tilesets {
		next = max(next, set.FirstGID+uint32(set.Count))
		for id := range set.pictured {
			next = max(next, set.FirstGID+id+1)
		}
	}
	return next
}

// AddTileset counts a tileset's tiles, and adds it unless it has none. Its first id must not be below the last one's.
func (b *Builder) AddTileset(set *Tileset) {
	if set.Image == "" {
		set.countPictures()
	} else {
		set.cutSheet()
	}
	if set.Count == 0 {
		return
	}
	for i := range set.Tiles {
		t := &set.Tiles[i]
		t.Animation = slices.DeleteFunc(t.Animation, func(f Frame) bool { return f.Milliseconds <= 0 || !set.has(f.TileID) })
	}
	// Phaser finds a tileset by its name.
	set.Name = cmp.Or(set.Name, "tiles")
	if slices.ContainsFunc(b.Tilesets, func(other *Tileset) bool { return other.Name == set.Name }) {
		set.Name = fmt.Sprintf("%s %d", set.Name, set.FirstGID)
	}
	b.Tilesets = append(b.Tilesets, set)
}

func (s *Tileset) countPictures() {
	s.Tiles = slices.DeleteFunc(s.Tiles, func(t Tile) bool { return t.Image == "" })
	s.Count = len(s.Tiles)
	s.pictured = map[uint32]bool{}
	for _, t := range s.Tiles {
		s.pictured[t.ID] = true
	}
}

func (s *Tileset) cutSheet() {
	if s.TileWidth < 1 || s.TileHeight < 1 {
		return
	}
	s.Columns = max(0, (s.Width-s.Margin+s.Spacing)/(s.TileWidth+s.Spacing))
	rows := max(0, (s.Height-s.Margin+s.Spacing)/(s.TileHeight+s.Spacing))
	s.Count = min(s.Columns*rows, idMask)
}

func (s *Tileset) has(id uint32) bool {
	if s.Image == "" {
		return s.pictured[id]
	}
	return int(id) < s.Count
}

// has reports whether there is a picture for a tile.
func (b *Builder) has(gid uint32) bool {
	gid &= idMask
	i := sort.Search(len(b.Tilesets), func(i int) bool { return b.Tilesets[i].FirstGID > gid }) - 1
	return i >= 0 && b.Tilesets[i].has(gid-b.Tilesets[i].FirstGID)
}

// Stem returns a file's name without its folder and extension.
func Stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// Finish returns the files by name, of which the map is name+".json", and the warnings.
func (b *Builder) Finish(name string) (map[string][]byte, []string, error) {
	if err := b.replaceMissing(); err != nil {
		return nil, nil, err
	}
	var layers, objects int
	eachLayer(b.Layers, true, func(l *Layer, _ bool) {
		layers++
		l.ID = layers
		l.Properties = slices.DeleteFunc(l.Properties, func(p Property) bool { return strings.EqualFold(p.Name, "above") })
		if l.Above {
			l.Properties = append(l.Properties, Property{"above", "bool", true})
		}
		for i := range l.objects() {
			objects++
			l.objects()[i].ID = objects
		}
	})
	text, err := json.Marshal(&b.Map)
	if err != nil {
		return nil, nil, fmt.Errorf("its art has a position that is out of range: %w", err)
	}
	b.files[name+".json"] = text
	return b.files, b.warnings, nil
}

func (l *Layer) objects() []Object {
	if l.Objects == nil {
		return nil
	}
	return *l.Objects
}

// eachLayer visits the layers from the bottom up, groups too. A layer is shown if it and its groups are visible.
func eachLayer(layers []*Layer, shown bool, visit func(l *Layer, shown bool)) {
	for _, l := range layers {
		visit(l, shown && l.Visible)
		if l.Layers != nil {
			eachLayer(*l.Layers, shown && l.Visible, visit)
		}
	}
}
