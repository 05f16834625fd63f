package tiled

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/art"
)

// artist turns a map that has been read into art, in the coordinates of the finished grid.
type artist struct {
	*reader
	out    *art.Builder
	public func(gridmap.Marker) bool
}

func (r *reader) addArt(file *File, public func(gridmap.Marker) bool) error {
	a := artist{r, art.New(r.fsys, file.Map, float64(r.doc.TileWidth), float64(r.doc.TileHeight), public), public}
	a.out.Orientation = cmp.Or(r.doc.Orientation, a.out.Orientation)
	a.out.RenderOrder = cmp.Or(string(r.doc.RenderOrder), a.out.RenderOrder)
	a.out.Background = string(r.doc.Background)
	for _, use := range r.tilesets {
		a.out.AddTileset(a.tileset(use))
	}
	layers, err := a.group(r.doc.Layers, false)
	if err != nil {
		return err
	}
	a.out.Layers = layers
	files, warnings, err := a.out.Finish(art.Stem(r.name))
	file.Art = files
	file.Warnings = append(file.Warnings, warnings...)
	return err
}

func (a artist) tileset(use tilesetUse) *art.Tileset {
	from := cmp.Or(use.file, a.name)
	if use.RenderSize == "grid" && (use.TileWidth != a.doc.TileWidth || use.TileHeight != a.doc.TileHeight) {
		a.out.Warn("tileset %q is drawn at its own size, not at the map's grid size; resize its image to fit the grid", use.Name)
	}
	set := &art.Tileset{
		Picture:  a.out.Picture(use.imageRef(from)),
		FirstGID: use.first, Name: string(use.Name),
		TileWidth: whole(use.TileWidth), TileHeight: whole(use.TileHeight),
		Margin: use.Margin.whole(), Spacing: use.Spacing.whole(),
		Offset: art.Point{X: float64(use.Offset.X), Y: float64(use.Offset.Y)},
	}
	for _, id := range slices.Sorted(maps.Keys(use.byID)) {
		t := use.byID[id]
		converted := art.Tile{
			Picture: a.out.Picture(t.imageRef(from)),
			ID:      id, Type: cmp.Or(t.Type, t.Class), Properties: art.Properties(t.Properties),
			X: t.X.numberOr(0), Y: t.Y.numberOr(0), PartWidth: float64(t.Width), PartHeight: float64(t.Height),
		}
		for _, f := range t.Animation {
			converted.Animation = append(converted.Animation, art.Frame{TileID: uint32(f.TileID.whole()), Milliseconds: f.Duration.whole()})
		}
		set.Tiles = append(set.Tiles, converted)
	}
	return set
}

func (a artist) group(layers []*layer, above bool) ([]*art.Layer, error) {
	converted := []*art.Layer{}
	for _, l := range layers {
		if l == nil {
			continue
		}
		isAbove := l.isAbove(above)
		out, err := a.content(l, isAbove)
		if err != nil {
			return nil, err
		}
		if out == nil {
			continue
		}
		out.Class = l.Class
		out.OffsetX += float64(l.OffsetX)
		out.OffsetY += float64(l.OffsetY)
		out.Opacity = min(max(l.Opacity.numberOr(1), 0), 1)
		out.Visible = l.Visible.trueOrUnset()
		out.Tint = string(l.Tint)
		out.Properties = art.Properties(l.Properties)
		out.Above = isAbove
		converted = append(converted, out)
	}
	return converted, nil
}

// isAbove lets the property "above" decide, and then the name, the class and the group.
func (l *layer) isAbove(groupIsAbove bool) bool {
	if trueName, stated := l.Properties.flag([]string{"above"}); stated {
		return trueName != ""
	}
	return art.SaysAbove(l.Name) || art.SaysAbove(l.Class) || groupIsAbove
}

// content returns a layer with what it holds, or nil if it has nothing to send.
func (a artist) content(l *layer, above bool) (*art.Layer, error) {
	switch l.kind() {
	case art.Group:
		out := art.NewLayer(art.Group, l.Name)
		layers, err := a.group(l.Layers, above)
		out.Layers = &layers
		return out, err
	case art.TileLayer:
		return a.tileLayer(l)
	case art.ObjectLayer:
		return a.objectLayer(l), nil
	case art.ImageLayer:
		out := art.NewLayer(art.ImageLayer, l.Name)
		out.Image = a.out.Picture(l.imageRef(a.name)).Image
		out.OffsetX, out.OffsetY = a.pixels(a.area.Min.Mul(-1))
		if out.Image != "" {
			return out, nil
		}
	}
	return nil, nil
}

// tileLayer puts each tile in the cell that the server has it in. Only the rest of the offset stays one.
func (a artist) tileLayer(l *layer) (*art.Layer, error) {
	out, err := a.out.NewTileLayer(l.Name)
	if err != nil {
		return nil, err
	}
	out.OffsetX, out.OffsetY = a.pixels(l.wholeShift().Mul(-1))
	for _, c := range l.Chunks {
		corner := a.cornerOf(l, c)
		err := a.cells.each(c, l.Encoding, l.Compression, func(x, y int, gid uint32) { out.Set(corner.X+x, corner.Y+y, gid) })
		if err != nil {
			return nil, fmt.Errorf("layer %q: %w", l.path, err)
		}
	}
	return out, nil
}

// pixels converts a distance in cells to one on the screen.
func (a artist) pixels(cells image.Point) (x, y float64) {
	x, y = float64(cells.X), float64(cells.Y)
	if a.doc.isometric() {
		x, y = (x-y)/2, (x+y)/2
	}
	return x * float64(a.doc.TileWidth), y * float64(a.doc.TileHeight)
}

// objectLayer has the public markers, and the pictures that are scenery.
func (a artist) objectLayer(l *layer) *art.Layer {
	out := art.NewLayer(art.ObjectLayer, l.Name)
	objects := slices.Clone(l.Objects)
	if l.DrawOrder != "index" {
		slices.SortStableFunc(objects, func(a, b *object) int { return cmp.Compare(a.Y, b.Y) })
	}
	for _, o := range objects {
		marker, isMarker := a.marker(l, o)
		isPublic := isMarker && a.public != nil && a.public(marker)
		// A wall's place is no secret, and without its picture it would be an invisible one.
		isScenery := o.set != nil && o.Visible.trueOrUnset() && (!isMarker || o.filled)
		if !isPublic && !isScenery {
			continue
		}
		shape := a.shape(o)
		if isPublic {
			shape.Name = marker.Name
			shape.Type = marker.Type
			shape.Properties = art.Properties(marker.Properties)
		}
		*out.Objects = append(*out.Objects, shape)
	}
	if len(*out.Objects) == 0 {
		return nil
	}
	return out
}

func (a artist) shape(o *object) art.Object {
	out := art.Object{
		X:     float64(o.X) - float64(a.area.Min.X)*a.cellWidth,
		Y:     float64(o.Y) - float64(a.area.Min.Y)*a.cellHeight,
		Width: float64(valueOf(o.Width)), Height: float64(valueOf(o.Height)), Rotation: float64(valueOf(o.Rotation)),
		Visible: o.Visible.trueOrUnset(), Opacity: o.Opacity.numberOr(1),
		Point: bool(o.Point), Ellipse: bool(o.Ellipse), Polygon: o.Polygon.forArt(), Polyline: o.Polyline.forArt(),
	}
	if o.set == nil {
		return out
	}
	out.GID = a.gidOf(o)
	if a.doc.isometric() {
		return out
	}
	// Phaser knows nothing of a tileset's alignment or offset, so the position becomes the picture's bottom left corner.
	box := a.tileOutline(o)
	topRight, bottomLeft := box[1], box[3]
	x, y := a.rotate(float64(bottomLeft.X), float64(bottomLeft.Y), out.Rotation)
	out.X += x
	out.Y += y
	out.Width = float64(topRight.X - bottomLeft.X)
	out.Height = float64(bottomLeft.Y - topRight.Y)
	return out
}

// gidOf numbers an object's tile as the map does. A template counts its own way.
func (a artist) gidOf(o *object) uint32 {
	for _, use := range a.tilesets {
		if use.tileset == o.set {
			return use.first + o.flippedID
		}
	}
	return gidMask // which no tileset has
}

func (list points) forArt() []art.Point {
	var converted []art.Point
	for _, p := range list {
		converted = append(converted, art.Point{X: float64(p.X), Y: float64(p.Y)})
	}
	return converted
}
