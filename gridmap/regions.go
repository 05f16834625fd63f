package gridmap

import "slices"

// Regions tells which open cells are connected. Regions are numbered from 1 in
// reading order, and 0 stands for a blocked cell. Since no path cuts a corner,
// they are the same for four and for eight directions. Only walls count, not one-way edges.
//
// It follows its map: after a change, the next query numbers the regions again.
// It is for one goroutine at a time, and takes 4 bytes a cell.
type Regions struct {
	m        *Map
	revision uint64
	labels   []int32
	sizes    []int // by region; sizes[0] is 0
	pending  []int32
}

// NewRegions returns the regions of m.
func NewRegions(m *Map) *Regions {
	r := &Regions{m: m}
	r.label()
	return r
}

// At returns the region of a cell, or 0 if it is blocked.
func (r *Regions) At(x, y int) int {
	r.refresh()
	if !r.m.Contains(x, y) {
		return 0
	}
	return int(r.labels[y*r.m.width+x])
}

// Connected reports whether a path leads from a to b.
func (r *Regions) Connected(a, b Point) bool {
	region := r.At(a.X, a.Y)
	return region != 0 && region == r.At(b.X, b.Y)
}

// Count returns the number of regions.
func (r *Regions) Count() int {
	r.refresh()
	return len(r.sizes) - 1
}

// Size returns the number of cells in a region, or 0 if there is no such region.
func (r *Regions) Size(region int) int {
	if region < 1 || region > r.Count() {
		return 0
	}
	return r.sizes[region]
}

// Largest returns the region with the most cells, or 0 if every cell is blocked.
func (r *Regions) Largest() int {
	r.refresh()
	return slices.Index(r.sizes, slices.Max(r.sizes))
}

func (r *Regions) refresh() {
	if r.revision != r.m.revision {
		r.label()
	}
}

func (r *Regions) label() {
	r.revision = r.m.revision
	r.labels = zeroed(r.labels, len(r.m.cells))
	r.sizes = append(r.sizes[:0], 0)
	for i := range r.labels {
		if r.unlabelled(i) {
			r.sizes = append(r.sizes, r.fill(i, int32(len(r.sizes))))
		}
	}
}

func (r *Regions) unlabelled(i int) bool {
	return r.labels[i] == 0 && r.m.flags[r.m.cells[i]]&BlocksMovement == 0
}

// fill labels a region one horizontal run at a time, and returns its size.
func (r *Regions) fill(seed int, region int32) (size int) {
	width := r.m.width
	r.pending = append(r.pending[:0], int32(seed))
	for len(r.pending) > 0 {
		from := int(r.pending[len(r.pending)-1])
		r.pending = r.pending[:len(r.pending)-1]
		if r.labels[from] != 0 {
			continue
		}
		row := from - from%width
		for from > row && r.unlabelled(from-1) {
			from--
		}
		to := from
		for to < row+width && r.unlabelled(to) {
			r.labels[to] = region
			to++
		}
		size += to - from
		if row > 0 {
			r.queueRuns(from-width, to-width)
		}
		if row+width < len(r.labels) {
			r.queueRuns(from+width, to+width)
		}
	}
	return size
}

func (r *Regions) queueRuns(from, to int) {
	inRun := false
	for i := from; i < to; i++ {
		open := r.unlabelled(i)
		if open && !inRun {
			r.pending = append(r.pending, int32(i))
		}
		inRun = open
	}
}

// zeroed returns n zero values, in the old slice's memory if they fit.
func zeroed[T any](old []T, n int) []T {
	if cap(old) < n {
		return make([]T, n)
	}
	clear(old[:n])
	return old[:n]
}
