package gridmap

import (
	"errors"
	"math"
)

// InterestOptions lay a grid of buckets over a rectangle, in any unit.
type InterestOptions struct {
	// The rectangle. Its upper bounds belong to the last column and row, and a
	// position outside it is filed in the nearest cell.
	MinX, MinY, MaxX, MaxY float64
	// CellSize is the side of a cell; the last column and row may be narrower.
	// Radius queries are fastest when it is about the radius.
	// Default: 1/32 of the rectangle's longer side.
	CellSize float64
	// Columns and Rows, where set, divide that axis exactly, in place of CellSize.
	Columns, Rows int
}

// Interest is an area-of-interest index: it knows where entities are and finds
// those near a place. K identifies an entity, such as an id or a pointer.
//
// It is for one goroutine at a time. It allocates only to hold more entities,
// or a longer answer, than ever before. Results come in no particular order,
// but the same calls always give the same order.
type Interest[K comparable] struct {
	columns, rows axis
	heads         []int32 // by cell: the first slot of its list, or 0
	nodes         []node  // by slot; slot 0 ends every list
	keys          []K     // by slot
	slots         map[K]int32
	free          int32  // a list of unused slots
	lastSet       int32  // a slot
	stamp         uint64 // rises with each view update
	gained, lost  []K
}

type node struct {
	x, y       float64
	stamp      uint64 // equals the index's stamp if the view being updated holds it
	generation uint32 // rises when the slot is vacated
	next, prev int32
	cell       int32 // -1 in an unused slot
	setNext    int32 // the slot that was set after this one, last time
}

// NewInterest returns an empty index. It fails if the rectangle is empty or not
// finite, or the grid would have more than [MaxCells] cells.
func NewInterest[K comparable](opts InterestOptions) (*Interest[K], error) {
	width, height := opts.MaxX-opts.MinX, opts.MaxY-opts.MinY
	if !finite(width) || !finite(height) || width <= 0 || height <= 0 {
		return nil, errors.New("area of interest: MaxX and MaxY must be finite and above MinX and MinY")
	}
	if !finite(opts.CellSize) || opts.CellSize < 0 || opts.Columns < 0 || opts.Rows < 0 {
		return nil, errors.New("area of interest: CellSize, Columns and Rows must be finite and not negative")
	}
	if opts.CellSize == 0 {
		opts.CellSize = max(width, height) / 32
	}
	columns := newAxis(opts.MinX, width, opts.CellSize, opts.Columns)
	rows := newAxis(opts.MinY, height, opts.CellSize, opts.Rows)
	if (columns.last+1)*(rows.last+1) > MaxCells {
		return nil, errors.New("area of interest: more than 4096x4096 cells: make them larger")
	}
	return &Interest[K]{
		columns: columns, rows: rows,
		heads: make([]int32, columns.count()*rows.count()),
		nodes: make([]node, 1), keys: make([]K, 1),
		slots: make(map[K]int32),
	}, nil
}

// axis has cells of size span/parts. The fraction is kept so that no rounded
// cell size shifts a border.
type axis struct{ origin, span, parts, last float64 }

func newAxis(origin, length, cellSize float64, cells int) axis {
	if cells > 0 {
		return axis{origin: origin, span: length, parts: float64(cells), last: float64(cells - 1)}
	}
	return axis{origin: origin, span: cellSize, parts: 1, last: max(math.Ceil(length/cellSize)-1, 0)}
}

func (a *axis) count() int { return int(a.last) + 1 }

func (a *axis) cell(v float64) int { return int(clamp((v-a.origin)*a.parts/a.span, 0, a.last)) }

// CellAt returns the column and row in which a position is filed.
func (ix *Interest[K]) CellAt(x, y float64) Point {
	return Point{ix.columns.cell(x), ix.rows.cell(y)}
}

// Len returns the number of entities.
func (ix *Interest[K]) Len() int { return len(ix.slots) }

// Position returns where an entity is, and whether it is in the index.
func (ix *Interest[K]) Position(key K) (x, y float64, ok bool) {
	slot, ok := ix.slots[key]
	return ix.nodes[slot].x, ix.nodes[slot].y, ok
}

// Set adds an entity or moves it. A position that is not finite is ignored.
func (ix *Interest[K]) Set(key K, x, y float64) {
	if !finite(x) || !finite(y) {
		return
	}
	cell := int32(ix.rows.cell(y)*ix.columns.count() + ix.columns.cell(x))
	slot, known := ix.guessSlot(key)
	if !known {
		slot = ix.occupy(key)
		ix.link(slot, cell)
	} else if ix.nodes[slot].cell != cell {
		ix.unlink(slot)
		ix.link(slot, cell)
	}
	ix.nodes[slot].x, ix.nodes[slot].y = x, y
	ix.nodes[ix.lastSet].setNext = slot
	ix.lastSet = slot
}

// guessSlot usually spares the map, which is slow when it is large: most games move their entities in the same order
// every tick.
func (ix *Interest[K]) guessSlot(key K) (slot int32, known bool) {
	slot = ix.nodes[ix.lastSet].setNext
	if slot != 0 && ix.keys[slot] == key && ix.nodes[slot].cell >= 0 {
		return slot, true
	}
	slot, known = ix.slots[key]
	return slot, known
}

// Remove takes an entity out, if it is there. Should its key be added again, a
// [View] takes it for a new entity: one leaves and one enters.
func (ix *Interest[K]) Remove(key K) {
	slot, known := ix.slots[key]
	if !known {
		return
	}
	delete(ix.slots, key)
	ix.unlink(slot)
	clear(ix.keys[slot : slot+1])
	ix.nodes[slot] = node{cell: -1, next: ix.free, generation: ix.nodes[slot].generation + 1}
	ix.free = slot
}

func (ix *Interest[K]) occupy(key K) int32 {
	slot := ix.free
	if slot != 0 {
		ix.free = ix.nodes[slot].next
		ix.keys[slot] = key
	} else {
		slot = int32(len(ix.nodes))
		ix.nodes = append(ix.nodes, node{})
		ix.keys = append(ix.keys, key)
	}
	ix.slots[key] = slot
	return slot
}

// link and unlink may write to the prev of slot 0, which nothing reads.
func (ix *Interest[K]) link(slot, cell int32) {
	n := &ix.nodes[slot]
	n.cell = cell
	n.prev = 0
	n.next = ix.heads[cell]
	ix.nodes[n.next].prev = slot
	ix.heads[cell] = slot
}

func (ix *Interest[K]) unlink(slot int32) {
	n := &ix.nodes[slot]
	ix.nodes[n.next].prev = n.prev
	if n.prev == 0 {
		ix.heads[n.cell] = n.next
	} else {
		ix.nodes[n.prev].next = n.next
	}
}
