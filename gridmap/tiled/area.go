package tiled

import (
	"fmt"
	"image"
	"math"

	"github.com/gridtick/gridtick/gridmap/internal/draft"
)

// measure finds the map's area. An infinite map is as large as its chunks, and
// its declared size counts only if it has none.
func (r *reader) measure() error {
	if r.doc.Infinite {
		for _, l := range r.layers {
			r.area = r.area.Union(l.area())
		}
	}
	if r.area.Empty() {
		width, height, err := draft.Size(r.doc.Width, r.doc.Height)
		r.area = image.Rect(0, 0, width, height)
		return err
	}
	if err := checkArea(r.area); err != nil {
		return fmt.Errorf("the chunks reach from %v to %v, and %w; erase any stray tiles", r.area.Min, r.area.Max, err)
	}
	return nil
}

func checkArea(area image.Rectangle) error {
	_, _, err := draft.Size(number(area.Dx()), number(area.Dy()))
	return err
}

// areaWithSolidObjects returns the area that also holds the objects that were made walls.
func (r *reader) areaWithSolidObjects() image.Rectangle {
	area := r.area
	for _, l := range r.layers {
		for _, o := range l.Objects {
			if !o.filled {
				continue
			}
			lo, hi := draft.Bounds(r.outline(l, o))
			if !(math.Abs(lo.X)+math.Abs(lo.Y)+math.Abs(hi.X)+math.Abs(hi.Y) < draft.MaxOffset) {
				continue
			}
			left, right := span(lo.X, hi.X, o.isLine())
			top, bottom := span(lo.Y, hi.Y, o.isLine())
			// Union would pass over a line, which has no area.
			cells := image.Rect(left, top, right, bottom).Add(r.area.Min)
			area.Min = image.Pt(min(area.Min.X, cells.Min.X), min(area.Min.Y, cells.Min.Y))
			area.Max = image.Pt(max(area.Max.X, cells.Max.X), max(area.Max.Y, cells.Max.Y))
		}
	}
	return area
}

// span returns the grid lines around the cells that a shape takes on one axis.
// A shape that overhangs a cell by less than half does not take it.
func span(lo, hi float64, isLine bool) (first, end int) {
	if isLine {
		return int(math.Floor(lo)), int(math.Ceil(hi))
	}
	first = int(math.Ceil(lo - 0.5))
	end = int(math.Ceil(hi - 0.5))
	if first == end {
		middle := (lo + hi) / 2
		return span(middle, middle, true)
	}
	return first, end
}
