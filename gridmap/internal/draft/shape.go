package draft

import (
	"math"
	"slices"
)

// Vec is a position in cells.
type Vec struct{ X, Y float64 }

func (v Vec) towards(to Vec, t float64) Vec { return Vec{v.X + (to.X-v.X)*t, v.Y + (to.Y-v.Y)*t} }

// Bounds returns the top left and bottom right corners around some points.
func Bounds(points []Vec) (lo, hi Vec) {
	lo, hi = points[0], points[0]
	for _, p := range points[1:] {
		lo = Vec{min(lo.X, p.X), min(lo.Y, p.Y)}
		hi = Vec{max(hi.X, p.X), max(hi.Y, p.Y)}
	}
	return lo, hi
}

// Block visits the cells whose centres lie in an upright rectangle.
func (d *Draft) Block(lo, hi Vec, visit func(x, y int)) {
	left, right := firstCentre(lo.X, d.width), firstCentre(hi.X, d.width)
	for y := firstCentre(lo.Y, d.height); y < firstCentre(hi.Y, d.height); y++ {
		if !d.spend(right - left) {
			return
		}
		for x := left; x < right; x++ {
			visit(x, y)
		}
	}
}

// Polygon visits, once or twice, the cells whose centres it covers. A thin part
// that slips between two centres must still block, so it takes the nearer of them.
func (d *Draft) Polygon(points []Vec, visit func(x, y int)) {
	mirrored := make([]Vec, len(points))
	for i, p := range points {
		mirrored[i] = Vec{p.Y, p.X}
	}
	inRows := d.scanRows(points, d.width, d.height, visit)
	inColumns := d.scanRows(mirrored, d.height, d.width, func(y, x int) { visit(x, y) })
	lo, hi := Bounds(points)
	if !inRows && !inColumns && hi.X-lo.X <= 1 && hi.Y-lo.Y <= 1 {
		d.dot(lo.towards(hi, 0.5), visit)
	}
}

// scanRows reports whether the polygon lay on the middle line of any row.
func (d *Draft) scanRows(points []Vec, width, height int, visit func(x, y int)) (met bool) {
	lo, hi := Bounds(points)
	var crossings []float64
	for y := firstCentre(lo.Y, height); y < firstCentre(hi.Y, height); y++ {
		if !d.spend(len(points)) {
			break
		}
		met = true
		crossings = crossings[:0]
		centre := float64(y) + 0.5
		a := points[len(points)-1]
		for _, b := range points {
			if (a.Y <= centre) != (b.Y <= centre) {
				crossings = append(crossings, a.towards(b, (centre-a.Y)/(b.Y-a.Y)).X)
			}
			a = b
		}
		slices.Sort(crossings)
		for i := 0; i+1 < len(crossings); i += 2 {
			from, to := firstCentre(crossings[i], width), firstCentre(crossings[i+1], width)
			middle := (crossings[i] + crossings[i+1]) / 2
			if from == to && middle >= 0 && middle <= float64(width) {
				visit(min(int(middle), width-1), y)
			}
			if !d.spend(max(to-from, 0)) {
				return met
			}
			for x := from; x < to; x++ {
				visit(x, y)
			}
		}
	}
	return met
}

// firstCentre returns the first of n cells whose centre is at or after v, or n.
func firstCentre(v float64, n int) int {
	if !(v > 0) {
		return 0
	}
	return int(min(math.Ceil(v-0.5), float64(n)))
}

// Line visits the cells that a chain of segments passes through. A segment
// along a grid line takes the cells to its right or below it.
func (d *Draft) Line(points []Vec, visit func(x, y int)) {
	var cuts []float64
	for i := 1; i < len(points); i++ {
		a, b := points[i-1], points[i]
		cuts = append(cuts[:0], 0, 1)
		cuts = appendCuts(cuts, a.X, b.X, d.width)
		cuts = appendCuts(cuts, a.Y, b.Y, d.height)
		const costOfSorting = 16
		if !d.spend(len(cuts) * costOfSorting) {
			return
		}
		slices.Sort(cuts)
		for j := 1; j < len(cuts); j++ {
			if cuts[j]-cuts[j-1] > 1e-12 {
				d.dot(a.towards(b, (cuts[j-1]+cuts[j])/2), visit)
			}
		}
	}
}

// appendCuts adds the fractions of the way from a to b at which grid lines fall.
func appendCuts(cuts []float64, a, b float64, n int) []float64 {
	for line := max(math.Floor(min(a, b))+1, 0); line < max(a, b) && line <= float64(n); line++ {
		cuts = append(cuts, (line-a)/(b-a))
	}
	return cuts
}

func (d *Draft) dot(p Vec, visit func(x, y int)) {
	if p.X >= 0 && p.Y >= 0 && p.X <= float64(d.width) && p.Y <= float64(d.height) {
		visit(min(int(p.X), d.width-1), min(int(p.Y), d.height-1))
	}
}

// spend counts work, and reports whether it is still within the limit.
func (d *Draft) spend(work int) bool {
	d.work = min(d.work+work, MaxWork+1)
	return d.work <= MaxWork
}
