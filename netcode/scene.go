package netcode

import "slices"

// This file follows a client's entities from known to leaving to spare, and bounds the memory that they hold.

// shortHistory is the least that a client keeps of the past, in seconds, when memory is short.
const shortHistory = 0.25

func (c *Client) newEntity(id ID, kind *declaration) (e *Entity) {
	e = c.forecast.takeOver(id, kind)
	if e == nil {
		e = c.spareEntity()
		e.bornAt = c.tick
		e.foreseen = nil
	}
	e.id = id
	e.kind = kind
	e.samples = append(e.samples[:0], sample{from: c.tick, tick: c.tick})
	e.records = resized(e.records, kind.layout.words)
	return e
}

func (c *Client) spareEntity() *Entity {
	last := len(c.spare) - 1
	if last < 0 {
		return &Entity{client: c}
	}
	e := c.spare[last]
	c.spare = c.spare[:last]
	return e
}

// remove takes an entity out of the newest snapshot. It is drawn until the drawn time reaches this tick.
func (c *Client) remove(e *Entity) {
	delete(c.byID, e.id)
	c.knownWords -= weight(e.kind)
	e.goneAt = c.tick
	if e == c.predictor.entity {
		c.predictor.entity = nil
		if e.bornAt == 0 {
			e.goneAt = 0 // it was drawn ahead of the others, and must not jump back to join them
		}
	}
	c.leaving = append(c.leaving, e)
}

// beginFrame settles which entities this frame has. After a pause it has only those of the present.
func (c *Client) beginFrame(paused bool) {
	c.lastFrame = c.thisFrame
	c.thisFrame = c.timeline.drawn
	if paused {
		c.lastFrame = c.thisFrame
	}
	if e := c.predictor.entity; e != nil {
		e.bornAt = 0
	}
	c.releaseLeft()
}

// releaseLeft makes spares of the entities that are no longer drawn.
func (c *Client) releaseLeft() {
	kept := c.leaving[:0]
	for _, e := range c.leaving {
		switch {
		case c.byID[e.id] == e: // it was handed over, and is known again
		case c.stillDrawn(e):
			kept = append(kept, e)
		default:
			c.spare = append(c.spare, e)
		}
	}
	c.leaving = kept
}

func (c *Client) stillDrawn(e *Entity) bool {
	if e.goneAt <= e.bornAt {
		return false
	}
	gone := float64(e.goneAt)
	owedAFrame := float64(e.bornAt) > c.lastFrame && gone > c.timeline.oldest(c.tick)
	return gone > c.timeline.drawn || owedAFrame
}

// recount brings heldWords up to date with an entity that may have grown.
func (c *Client) recount(e *Entity) {
	held := max(cap(e.records), cap(e.samples)*minEntityWords) + len(e.owner)/8
	c.heldWords += held - e.held
	e.held = held
}

// boundHistory fails the snapshot if the client holds too much even with a short history and no memory to spare.
func (c *Client) boundHistory(r *bitReader) {
	if c.heldWords <= maxHeldWords || !r.ok() {
		return
	}
	t := &c.timeline
	t.drawn = max(t.drawn, float64(c.tick)-max(shortHistory*t.rate, 2))
	c.beginFrame(true)
	c.spare = nil
	c.heldWords = 0
	c.leaving = slices.Clone(c.leaving) // the old arrays point at the spares
	c.known = slices.Clone(c.known)
	for _, e := range slices.Concat(c.known, c.leaving) {
		e.forgetDrawn()
		e.samples = slices.Clip(slices.Clone(e.samples))
		e.records = slices.Clip(slices.Clone(e.records))
		e.smooth = nil
		e.held = 0
		c.recount(e)
	}
	if c.heldWords > maxHeldWords {
		r.fail("its entities change too much: a client holds at most 16777216 numbers of their last quarter second")
	}
}
