package gridmap

import (
	"math"
	"slices"
)

// View is what one observer sees of one [Interest], and reports who enters and
// leaves. The zero View sees the nine cells around the observer. Its fields may
// change between updates. Use it on the goroutine that uses the index.
type View[K comparable] struct {
	// Radius is how near an entity must come to enter; it may be infinite.
	// Default: the nine cells.
	Radius float64
	// Margin is how much farther an entity must go to leave again, so that one
	// on the edge does not flicker. Default: none.
	Margin float64
	// Allow, if set, is the game's own rule. It is asked once an update about
	// each entity in range, and must not change the index or update a view.
	Allow func(K) bool

	visible []K // those that stayed, then those that entered
	members []member
	left    []K
}

type member struct {
	generation uint32
	slot       int32
}

// Visible returns the entities in view after the last update, the observer
// included if it is in the index. The slice is valid until the next update.
func (v *View[K]) Visible() []K { return v.visible }

// Reset forgets what was seen, so that everything in view enters again.
func (v *View[K]) Reset() {
	clear(v.visible)
	v.visible = v.visible[:0]
	v.members = v.members[:0]
}

// Update looks from (x, y), and returns what entered and left the view since
// the last update. Handle left first: a key that was removed from the index and
// added again is in both. The slices are valid until the next update. From a
// position that is not finite, nothing is seen.
func (v *View[K]) Update(ix *Interest[K], x, y float64) (entered, left []K) {
	clear(v.left)
	v.left = slices.Grow(v.left[:0], cap(v.visible))
	if !finite(x) || !finite(y) {
		v.left = append(v.left, v.visible...)
		v.Reset()
		return nil, v.left
	}
	ix.stamp++
	v.dropLeavers(ix, x, y)
	stayed := len(v.visible)
	v.addEntrants(ix, x, y)
	return v.visible[stayed:], v.left
}

// dropLeavers also stamps every member in range, so that addEntrants passes over it.
func (v *View[K]) dropLeavers(ix *Interest[K], x, y float64) {
	margin := clamp(v.Margin, 0, math.MaxFloat64)
	byRadius := v.Radius > 0
	limit := (v.Radius + margin) * (v.Radius + margin)
	var b block
	if !byRadius {
		b = ix.blockAround(x, y, margin/2)
	}
	nodes := ix.nodes
	visible := v.visible
	members := v.members
	kept := 0
	for i, m := range members {
		n := &nodes[m.slot]
		stays := n.generation == m.generation
		if byRadius {
			stays = stays && n.squaredDistance(x, y) <= limit
		} else {
			stays = stays && ix.touches(b, n, margin/2)
		}
		if stays {
			n.stamp = ix.stamp
		}
		if stays && (v.Allow == nil || v.Allow(visible[i])) {
			visible[kept] = visible[i]
			members[kept] = m
			kept++
		} else {
			v.left = append(v.left, visible[i])
		}
	}
	clear(visible[kept:])
	v.visible = visible[:kept]
	v.members = members[:kept]
}

// touches reports whether a point within slack of the node lies in the block.
// Observer and entity get half the margin each, as either may be the one that wobbles.
func (ix *Interest[K]) touches(b block, n *node, slack float64) bool {
	return ix.columns.cell(n.x+slack) >= b.left && ix.columns.cell(n.x-slack) <= b.right &&
		ix.rows.cell(n.y+slack) >= b.top && ix.rows.cell(n.y-slack) <= b.bottom
}

func (v *View[K]) addEntrants(ix *Interest[K], x, y float64) {
	b := ix.blockWithin(x, y, v.Radius)
	limit := v.Radius * v.Radius
	if !(v.Radius > 0) {
		b = ix.blockAround(x, y, 0)
		limit = math.Inf(1)
	}
	nodes := ix.nodes
	stamp := ix.stamp
	for row := b.top; row <= b.bottom; row++ {
		for _, slot := range ix.headsIn(b, row) {
			for slot != 0 {
				n := &nodes[slot]
				// Either test alone is a coin toss in a crowd; both together are rarely true.
				if bit(n.squaredDistance(x, y) <= limit)&bit(n.stamp != stamp) != 0 &&
					(v.Allow == nil || v.Allow(ix.keys[slot])) {
					v.visible = append(v.visible, ix.keys[slot])
					v.members = append(v.members, member{generation: n.generation, slot: slot})
				}
				slot = n.next
			}
		}
	}
}
