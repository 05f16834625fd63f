package ecs

import "math/bits"

// cursor walks the indexes that match a query, a word of them at a time. It lives on the stack and
// leaves no mark on the world, so queries can nest, break or panic with nothing to undo.
//
// Its step is split into ready, refill and pop so that the common case inlines into the caller's loop.
type cursor struct {
	world    *World
	required []*bitset
	filters  []Filter
	began    uint64 // the world's version when the query began
	next     int    // indexes below this have had their turn
	base     int    // the index of pending's bit 0
	pending  uint64
}

func newCursor(w *World, filters []Filter, required ...*bitset) cursor {
	return cursor{world: w, required: required, filters: filters, began: w.version}
}

// ready reports whether pop has an index that is known still to match.
func (c *cursor) ready() bool { return c.pending != 0 && c.world.version == c.began }

func (c *cursor) pop() int {
	index := c.base + bits.TrailingZeros64(c.pending)
	c.pending &= c.pending - 1
	c.next = index + 1
	return index
}

// refill finds the next match in the world as it is now, and reports whether there is one.
func (c *cursor) refill() bool {
	unvisited := ^(bit(c.next) - 1)
	for n := c.next / wordBits; n < len(*c.required[0]); n++ {
		c.base = n * wordBits
		c.pending = c.matches(n) & unvisited
		for c.pending != 0 {
			if c.world.slots[c.base+bits.TrailingZeros64(c.pending)].born <= c.began {
				return true
			}
			c.pending &= c.pending - 1 // drops the lowest bit: that entity is younger than the query
		}
		unvisited = ^uint64(0)
	}
	return false
}

func (c *cursor) matches(n int) uint64 {
	word := ^uint64(0)
	for _, owners := range c.required {
		word &= owners.word(n)
	}
	if word == 0 {
		return 0
	}
	for _, f := range c.filters {
		word &= f.passing(c.world, n)
	}
	return word
}
