package ldtk

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/art"
	"github.com/gridtick/gridtick/gridmap/internal/draft"
)

// noTile is an id that no tileset has, so a plain square is drawn for it.
const noTile = 1<<28 - 1

type tilesetDef struct {
	UID        number `json:"uid"`
	Identifier string `json:"identifier"`
	Path       string `json:"relPath"`
	Width      number `json:"pxWid"`
	Height     number `json:"pxHei"`
	GridSize   number `json:"tileGridSize"`
	Spacing    number `json:"spacing"`
	Padding    number `json:"padding"`
}

// backgroundPlace says which part of a level's background image goes where.
type backgroundPlace struct {
	TopLeft [2]number `json:"topLeftPx"`
	Scale   [2]number `json:"scale"`
	Crop    [4]number `json:"cropRect"`
}

// artist turns a level that has been read into art.
type artist struct {
	project  *project
	name     string // of the file that was opened
	cellSize number
	public   func(gridmap.Marker) bool
	out      *art.Builder
	tilesets map[number]*art.Tileset // by uid
}

func (f *File) addArt(fsys fs.FS, name string, p *project, lv *level, public func(gridmap.Marker) bool) error {
	a := artist{project: p, name: name, cellSize: f.cellSize, public: public, tilesets: map[number]*art.Tileset{}}
	a.out = art.New(fsys, f.Map, float64(f.cellSize), float64(f.cellSize), public)
	a.out.Background = lv.Background
	a.addBackground(lv)
	// LDtk lists the topmost layer first, so those before the entities are over them.
	entities := slices.IndexFunc(lv.Layers, func(l layer) bool { return draft.SameName(l.Type, "Entities") })
	for i := range slices.Backward(lv.Layers) {
		l := &lv.Layers[i]
		if err := a.addLayer(l, i < entities || art.SaysAbove(l.Name)); err != nil {
			return fmt.Errorf("layer %q: %w", l.Name, err)
		}
	}
	files, warnings, err := a.out.Finish(lv.Identifier)
	f.Art = files
	f.Warnings = append(f.Warnings, warnings...)
	return err
}

func (a artist) picture(path string, width, height number) art.Picture {
	if a.project.isLevelFile() && path != "" {
		path = "../" + path // paths start at the project, which is beside the folder of levels
	}
	return a.out.Picture(art.ImageRef{From: a.name, Path: path, Width: whole(width), Height: whole(height)})
}

// whole brings a size into a range in which it is safe to multiply.
func whole(n number) int { return int(min(max(n, 0), draft.MaxOffset)) }

// addBackground makes an object of the level's image, since an image layer can be neither cropped nor stretched.
func (a artist) addBackground(lv *level) {
	place := lv.BackgroundPlace
	picture := a.picture(lv.BackgroundPath, 0, 0)
	if picture.Image == "" || place == nil {
		return
	}
	tile := art.Tile{
		Picture: picture, X: float64(place.Crop[0]), Y: float64(place.Crop[1]),
		PartWidth: float64(place.Crop[2]), PartHeight: float64(place.Crop[3]),
	}
	set := &art.Tileset{FirstGID: a.out.NextGID(), Name: "background", Tiles: []art.Tile{tile}}
	a.out.AddTileset(set)
	width, height := tile.PartWidth*float64(place.Scale[0]), tile.PartHeight*float64(place.Scale[1])
	out := art.NewLayer(art.ObjectLayer, "background")
	*out.Objects = append(*out.Objects, art.Object{
		GID: set.FirstGID, X: float64(place.TopLeft[0]), Y: float64(place.TopLeft[1]) + height,
		Width: width, Height: height, Visible: true, Opacity: 1,
	})
	a.out.Layers = append(a.out.Layers, out)
}

// addLayer makes a group of a layer that does not fit in one of Tiled's.
func (a artist) addLayer(l *layer, above bool) error {
	parts, err := a.tileParts(l)
	if err != nil {
		return err
	}
	for _, part := range parts {
		part.OffsetX += float64(l.OffsetX)
		part.OffsetY += float64(l.OffsetY)
	}
	if markers := a.markers(l); len(*markers.Objects) > 0 {
		parts = append(parts, markers)
	}
	for _, part := range parts {
		part.Above = above
	}
	if len(parts) == 0 {
		return nil
	}
	out := parts[0]
	if len(parts) > 1 {
		out = art.NewLayer(art.Group, "")
		out.Layers = &parts
	}
	out.Name = l.Name
	out.Opacity *= opacity(l.Opacity)
	out.Visible = l.Visible == nil || *l.Visible
	a.out.Layers = append(a.out.Layers, out)
	return nil
}

func opacity(stated *number) float64 {
	if stated == nil {
		return 1
	}
	return float64(min(max(*stated, 0), 1))
}

func (a artist) markers(l *layer) *art.Layer {
	out := art.NewLayer(art.ObjectLayer, "markers")
	for _, e := range l.Entities {
		marker := e.marker(l, a.cellSize)
		if a.public != nil && a.public(marker) {
			*out.Objects = append(*out.Objects, a.out.Box(marker))
		}
	}
	return out
}

// tileset adds a layer's tileset at its first use. A level file has no definitions, so there the layer must do.
func (a artist) tileset(l *layer) *art.Tileset {
	if set := a.tilesets[l.TilesetUID]; set != nil {
		return set
	}
	def := tilesetDef{Identifier: art.Stem(l.TilesetPath), Path: l.TilesetPath, GridSize: l.GridSize}
	for _, defined := range a.project.Defs.Tilesets {
		if defined.UID == l.TilesetUID {
			def = defined
		}
	}
	size := cmp.Or(whole(def.GridSize), whole(a.cellSize))
	set := &art.Tileset{
		Picture:  a.picture(def.Path, def.Width, def.Height),
		FirstGID: a.out.NextGID(), Name: def.Identifier,
		TileWidth: size, TileHeight: size, Margin: whole(def.Padding), Spacing: whole(def.Spacing),
	}
	a.out.AddTileset(set)
	a.tilesets[l.TilesetUID] = set
	return set
}

// gid goes by the tile's place in the image, since LDtk's own ids also count a column that is cut off.
func (t placedTile) gid(set *art.Tileset) uint32 {
	column := (whole(t.Source[0]) - set.Margin) / (set.TileWidth + set.Spacing)
	row := (whole(t.Source[1]) - set.Margin) / (set.TileHeight + set.Spacing)
	id := row*set.Columns + column
	if column < 0 || column >= set.Columns || id < 0 || id >= set.Count {
		return noTile
	}
	gid := set.FirstGID + uint32(id)
	if whole(t.Flips)&1 != 0 {
		gid |= art.FlipX
	}
	if whole(t.Flips)&2 != 0 {
		gid |= art.FlipY
	}
	return gid
}
