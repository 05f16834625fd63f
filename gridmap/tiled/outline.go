package tiled

import (
	"cmp"
	"math"
	"strings"

	"github.com/gridtick/gridtick/gridmap/internal/draft"
)

// outline returns an object's corners in the cells of the finished map.
func (r *reader) outline(l *layer, o *object) []draft.Vec {
	local := r.localOutline(o)
	corners := make([]draft.Vec, len(local))
	for i, p := range local {
		x, y := r.rotate(float64(p.X), float64(p.Y), float64(valueOf(o.Rotation)))
		corners[i] = draft.Vec{
			X: (float64(o.X)+x)/r.cellWidth + l.shift.X - float64(r.area.Min.X),
			Y: (float64(o.Y)+y)/r.cellHeight + l.shift.Y - float64(r.area.Min.Y),
		}
	}
	return corners
}

// rotate turns a point clockwise. Tiled does so on the screen, where an isometric grid is slanted and squashed.
func (r *reader) rotate(x, y, degrees float64) (turnedX, turnedY float64) {
	sin, cos := sinCos(degrees)
	if !r.doc.isometric() || sin == 0 {
		return x*cos - y*sin, x*sin + y*cos
	}
	screenX := (x - y) / 2 * float64(r.doc.TileWidth/r.doc.TileHeight)
	screenY := (x + y) / 2
	cells := r.offsetInCells(screenX*cos-screenY*sin, screenX*sin+screenY*cos)
	return cells.X * r.cellWidth, cells.Y * r.cellHeight
}

// sinCos is exact for quarter turns, so a turned box stays on the grid.
func sinCos(degrees float64) (sin, cos float64) {
	sin, cos = math.Sincos(math.Mod(degrees, 360) * math.Pi / 180)
	if math.Mod(degrees, 90) == 0 {
		return math.Round(sin), math.Round(cos)
	}
	return sin, cos
}

// localOutline is in pixels from the object's position, before rotation.
func (r *reader) localOutline(o *object) points {
	width, height := valueOf(o.Width), valueOf(o.Height)
	switch {
	case len(o.Polygon) > 0:
		return o.Polygon
	case len(o.Polyline) > 0:
		return o.Polyline
	case o.set != nil:
		return r.tileOutline(o)
	case bool(o.Point) || width == 0 && height == 0:
		return points{{}}
	case bool(o.Ellipse):
		return ellipse(width, height)
	case bool(o.Capsule):
		return capsule(width, height)
	}
	return box(0, 0, width, height)
}

// tileOutline is the ground under a tile object.
func (r *reader) tileOutline(o *object) points {
	t := valueOf(o.tile)
	picture := t.imageRef("")
	tileWidth := cmp.Or(t.Width, number(picture.Width), o.set.TileWidth, r.doc.TileWidth)
	tileHeight := cmp.Or(t.Height, number(picture.Height), o.set.TileHeight, r.doc.TileHeight)
	width := cmp.Or(valueOf(o.Width), tileWidth)
	height := cmp.Or(valueOf(o.Height), tileHeight)
	anchorX, anchorY := anchor(o.set.Alignment, r.doc.isometric())
	// The tileset's offset is stretched along with the picture.
	left := o.set.Offset.X*width/tileWidth - anchorX*width
	top := o.set.Offset.Y*height/tileHeight - anchorY*height
	if !r.doc.isometric() {
		return box(left, top, width, height)
	}
	// The picture stands upright, on the largest diamond that fits in its foot, or on one cell.
	foot := r.offsetInCells(float64(left+width/2), float64(top+height))
	cell := r.doc.TileHeight
	side := cell * max(1, min(width/r.doc.TileWidth, height/r.doc.TileHeight))
	return box(number(foot.X)*cell-side, number(foot.Y)*cell-side, side, side)
}

// anchor is where a tile object's position lies within it, from 0 to 1.
func anchor(alignment string, isometric bool) (x, y number) {
	alignment = keyword(alignment)
	if alignment == "" || alignment == "unspecified" {
		alignment = "bottomleft"
		if isometric {
			alignment = "bottom"
		}
	}
	between := func(low, high string) number {
		switch {
		case strings.Contains(alignment, low):
			return 0
		case strings.Contains(alignment, high):
			return 1
		}
		return 0.5
	}
	return between("left", "right"), between("top", "bottom")
}

func box(x, y, width, height number) points {
	return points{{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}}
}

func ellipse(width, height number) points {
	const sides = 72
	outline := make(points, sides)
	for i := range outline {
		sin, cos := sinCos(float64(i * 360 / sides))
		outline[i] = point{width / 2 * number(1+cos), height / 2 * number(1+sin)}
	}
	return outline
}

// capsule is a circle whose halves are drawn apart along the longer side.
func capsule(width, height number) points {
	diameter := min(width, height)
	var outline points
	circle := ellipse(diameter, diameter)
	quarter := len(circle) / 4
	for i, corner := range (points{{1, 1}, {0, 1}, {0, 0}, {1, 0}}) {
		for j := range quarter + 1 {
			p := circle[(i*quarter+j)%len(circle)]
			outline = append(outline, point{p.X + corner.X*(width-diameter), p.Y + corner.Y*(height-diameter)})
		}
	}
	return outline
}

func (o *object) isLine() bool { return len(o.Polygon) == 0 && len(o.Polyline) > 0 }

// coversCells is false for a spawn, a point, text, and an object with no size, which a stray click leaves behind.
func (o *object) coversCells() bool {
	switch {
	case bool(o.Text) || o.role() != draft.NoRole:
		return false
	case len(o.Polygon) > 0:
		return len(o.Polygon) > 1
	case len(o.Polyline) > 0:
		return len(o.Polyline) > 1
	case o.set != nil:
		return true
	}
	return !bool(o.Point) && (valueOf(o.Width) != 0 || valueOf(o.Height) != 0)
}

// eachCellOf visits the cells of the map that an object covers, some of them twice.
func (r *reader) eachCellOf(l *layer, o *object, visit func(x, y int)) {
	switch {
	case !o.coversCells():
	case o.isLine():
		r.draft.Line(r.outline(l, o), visit)
	default:
		r.draft.Polygon(r.outline(l, o), visit)
	}
}

// fill makes an object solid.
func (r *reader) fill(l *layer, o *object) {
	o.filled = o.coversCells()
	r.eachCellOf(l, o, r.draft.Wall)
}
