package tiled

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/source"
)

type layer struct {
	XMLName     xml.Name   `json:"-"`
	Type        string     `json:"type" xml:"-"`
	Name        string     `json:"name" xml:"name,attr"`
	Class       string     `json:"class" xml:"class,attr"`
	Width       number     `json:"width" xml:"width,attr"`
	Height      number     `json:"height" xml:"height,attr"`
	OffsetX     number     `json:"offsetx" xml:"offsetx,attr"`
	OffsetY     number     `json:"offsety" xml:"offsety,attr"`
	Encoding    string     `json:"encoding" xml:"-"`
	Compression string     `json:"compression" xml:"-"`
	Data        tileData   `json:"data" xml:"data"`
	Chunks      []*chunk   `json:"chunks" xml:"-"`
	Objects     []*object  `json:"objects" xml:"object"`
	Properties  properties `json:"properties" xml:"properties"`
	Layers      []*layer   `json:"layers" xml:",any"`

	imageFields
	Opacity   loose `json:"opacity" xml:"opacity,attr"`
	Visible   loose `json:"visible" xml:"visible,attr"`
	Tint      loose `json:"tintcolor" xml:"tintcolor,attr"`
	DrawOrder loose `json:"draworder" xml:"draworder,attr"`

	path    string    // "group/name"
	names   []string  // its own and its groups', each alone and as a path
	labels  []string  // the class and the name of each group around it, outermost first, then its own
	shift   draft.Vec // its own and its groups' offsets, in cells
	scanned bool
}

func (l *layer) kind() string {
	kind := keyword(l.XMLName.Local + l.Type)
	switch {
	case kind == "layer", kind == "" && l.Data.text != nil:
		return "tilelayer"
	case kind == "" && l.Objects != nil:
		return "objectgroup"
	}
	return kind
}

// isCalled reports whether the name or class of the layer, or of a group around it, matches.
func (l *layer) isCalled(matches func(string) bool) bool {
	return slices.ContainsFunc(l.names, matches) || slices.ContainsFunc(l.labels, matches)
}

// mentionsCollision lets the innermost name or class that has the word decide.
func (l *layer) mentionsCollision() bool {
	for _, label := range slices.Backward(l.labels) {
		if mentioned, denied := draft.MentionsCollision(label); mentioned {
			return !denied
		}
	}
	return false
}

func (l *layer) role() draft.Role { return cmp.Or(draft.LayerRole(l.Name), draft.LayerRole(l.Class)) }

// wholeShift is how far the layer's tiles move. An offset of up to half a cell
// is a visual effect and moves nothing.
func (l *layer) wholeShift() image.Point {
	whole := func(v float64) int { return int(math.Copysign(math.Ceil(math.Abs(v)-0.5), v)) }
	return image.Pt(whole(l.shift.X), whole(l.shift.Y))
}

// area is the rectangle around the layer's chunks.
func (l *layer) area() (area image.Rectangle) {
	for _, c := range l.Chunks {
		area = area.Union(image.Rect(c.x, c.y, c.x+c.width, c.y+c.height))
	}
	return area.Add(l.wholeShift())
}

// addLayers lists the tile and object layers of a group and of those within it.
func (r *reader) addLayers(group *layer, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	if err := r.countInherited(len(group.Layers), weight(group.Properties, group.path)); err != nil {
		return fmt.Errorf("group %q: %w", source.Excerpt(group.path), err)
	}
	for _, l := range withoutNil(group.Layers) {
		l.path = l.Name
		if depth > 0 {
			l.path = group.path + "/" + l.Name
		}
		l.names = append(slices.Clip(group.names), l.Name, l.path)
		l.labels = append(slices.Clip(group.labels), l.Class, l.Name)
		l.Properties = l.Properties.over(group.Properties)
		offset := r.offsetInCells(float64(l.OffsetX), float64(l.OffsetY))
		l.shift = draft.Vec{X: group.shift.X + offset.X, Y: group.shift.Y + offset.Y}
		var err error
		switch l.kind() {
		case "group":
			if err := r.addLayers(l, depth+1); err != nil {
				return err
			}
		case "tilelayer":
			l.Objects = nil
			r.layers = append(r.layers, l)
			err = r.checkChunks(l)
		case "objectgroup":
			l.Objects = withoutNil(l.Objects)
			l.Chunks = nil
			r.layers = append(r.layers, l)
		default:
			if kind := l.kind(); l.XMLName.Local == "" && kind != "imagelayer" {
				err = fmt.Errorf("unknown type %q; use tilelayer, objectgroup, imagelayer or group", source.Excerpt(kind))
			}
		}
		if err != nil {
			return fmt.Errorf("layer %q: %w", l.path, err)
		}
	}
	return nil
}

// offsetInCells converts a distance in pixels of the screen, such as a layer's offset.
func (r *reader) offsetInCells(x, y float64) draft.Vec {
	x, y = x/float64(r.doc.TileWidth), y/float64(r.doc.TileHeight)
	if r.doc.isometric() {
		return draft.Vec{X: y + x, Y: y - x}
	}
	return draft.Vec{X: x, Y: y}
}

func (r *reader) checkChunks(l *layer) error {
	if !(math.Abs(l.shift.X)+math.Abs(l.shift.Y) < draft.MaxOffset) {
		return errors.New("its offset is out of range")
	}
	l.Encoding = cmp.Or(l.Encoding, l.Data.encoding)
	l.Compression = cmp.Or(l.Compression, l.Data.compression)
	l.Chunks = append(withoutNil(l.Chunks), l.Data.chunks...)
	if len(l.Chunks) > 0 {
		r.doc.Infinite = true
	} else if !bool(r.doc.Infinite) || source.First(l.Data.text) != 0 {
		l.Chunks = []*chunk{{Width: cmp.Or(l.Width, r.doc.Width), Height: cmp.Or(l.Height, r.doc.Height), Data: l.Data}}
	}
	for _, c := range l.Chunks {
		if err := c.check(); err != nil {
			return err
		}
		r.cells.largest = max(r.cells.largest, c.width*c.height)
		r.totalCells += c.width * c.height
		if r.totalCells > draft.MaxWork {
			return fmt.Errorf("the layers up to this one hold more than the limit of %d cells in all", draft.MaxWork)
		}
	}
	return nil
}

// cornerOf returns where a chunk starts in the finished map.
func (r *reader) cornerOf(l *layer, c *chunk) image.Point {
	return image.Pt(c.x, c.y).Add(l.wholeShift()).Sub(r.area.Min)
}

// eachTile visits a layer's tiles, in the coordinates of the finished map.
func (r *reader) eachTile(l *layer, visit func(x, y int, gid uint32)) error {
	l.scanned = true
	for _, c := range l.Chunks {
		corner := r.cornerOf(l, c)
		err := r.cells.each(c, l.Encoding, l.Compression, func(x, y int, gid uint32) {
			gid &= gidMask
			if gid != 0 {
				r.painted.Set(corner.X+x, corner.Y+y, true)
				visit(corner.X+x, corner.Y+y, gid)
			}
		})
		if err != nil && r.doc.Infinite {
			return fmt.Errorf("layer %q, chunk at (%d,%d): %w", l.path, c.x, c.y, err)
		} else if err != nil {
			return fmt.Errorf("layer %q: %w", l.path, err)
		}
	}
	return nil
}

func pathsOf(layers []*layer) []string {
	paths := make([]string, len(layers))
	for i, l := range layers {
		paths[i] = l.path
	}
	return paths
}

// withoutNil drops the nulls of a JSON list.
func withoutNil[T any](list []*T) []*T {
	return slices.DeleteFunc(list, func(item *T) bool { return item == nil })
}
