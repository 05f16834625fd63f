package gridmap

// block is a rectangle of an index's cells, bounds included.
type block struct{ left, top, right, bottom int }

var noBlock = block{right: -1, bottom: -1}

func (b block) contains(column, row int) bool {
	return column >= b.left && column <= b.right && row >= b.top && row <= b.bottom
}

// blockAround returns the nine cells around every point within slack of (x, y).
func (ix *Interest[K]) blockAround(x, y, slack float64) block {
	return block{
		left:   max(ix.columns.cell(x-slack)-1, 0),
		top:    max(ix.rows.cell(y-slack)-1, 0),
		right:  min(ix.columns.cell(x+slack)+1, ix.columns.count()-1),
		bottom: min(ix.rows.cell(y+slack)+1, ix.rows.count()-1),
	}
}

// blockWithin returns the cells that a circle can touch.
func (ix *Interest[K]) blockWithin(x, y, radius float64) block {
	// The distance test rounds, and may take in a point a hair outside the radius.
	reach := radius * (1 + 1e-12)
	return block{ix.columns.cell(x - reach), ix.rows.cell(y - reach), ix.columns.cell(x + reach), ix.rows.cell(y + reach)}
}

// headsIn returns the lists of one row of a block.
func (ix *Interest[K]) headsIn(b block, row int) []int32 {
	start := row * ix.columns.count()
	return ix.heads[start+b.left : start+b.right+1]
}

func (n *node) squaredDistance(x, y float64) float64 {
	dx, dy := n.x-x, n.y-y
	return float64(dx*dx) + float64(dy*dy)
}

// Within appends to dst the entities no farther than radius from (x, y).
// Pass the last result, cut to length 0, to reuse its memory.
func (ix *Interest[K]) Within(dst []K, x, y, radius float64) []K {
	if !finite(x) || !finite(y) || radius < 0 {
		return dst
	}
	b := ix.blockWithin(x, y, radius)
	limit := radius * radius
	for row := b.top; row <= b.bottom; row++ {
		for _, slot := range ix.headsIn(b, row) {
			for ; slot != 0; slot = ix.nodes[slot].next {
				if ix.nodes[slot].squaredDistance(x, y) <= limit {
					dst = append(dst, ix.keys[slot])
				}
			}
		}
	}
	return dst
}

// Around appends to dst the entities in the cell of (x, y) and the up to eight
// cells next to it. Pass the last result, cut to length 0, to reuse its memory.
func (ix *Interest[K]) Around(dst []K, x, y float64) []K {
	if !finite(x) || !finite(y) {
		return dst
	}
	return ix.appendDifference(dst, ix.blockAround(x, y, 0), noBlock, 0)
}

// Cross is [Interest.Set] for a world in which everyone sees the nine cells
// around them and is told of each move at once. It returns the other entities
// that the move brought into, and took out of, the mover's nine cells; each of
// those has gained or lost the mover too. A new entity gains all around it.
// The slices are valid until the next Cross.
func (ix *Interest[K]) Cross(key K, x, y float64) (gained, lost []K) {
	if !finite(x) || !finite(y) {
		return nil, nil
	}
	before := noBlock
	after := ix.blockAround(x, y, 0)
	if oldX, oldY, known := ix.Position(key); known {
		before = ix.blockAround(oldX, oldY, 0)
	}
	ix.Set(key, x, y)
	if before == after {
		return nil, nil
	}
	clear(ix.gained)
	clear(ix.lost)
	ix.gained = ix.appendDifference(ix.gained[:0], after, before, ix.slots[key])
	ix.lost = ix.appendDifference(ix.lost[:0], before, after, 0)
	return ix.gained, ix.lost
}

// appendDifference appends the entities in b and not in without, except one slot.
func (ix *Interest[K]) appendDifference(dst []K, b, without block, except int32) []K {
	for row := b.top; row <= b.bottom; row++ {
		for i, slot := range ix.headsIn(b, row) {
			if without.contains(b.left+i, row) {
				continue
			}
			for ; slot != 0; slot = ix.nodes[slot].next {
				if slot != except {
					dst = append(dst, ix.keys[slot])
				}
			}
		}
	}
	return dst
}
