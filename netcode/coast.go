package netcode

import (
	"math"
	"slices"
)

// This file draws the entities that a budget has put off. It is the client's end of ration.go.

// putOff is what a notice says of the next snapshot.
type putOff struct {
	partial    bool
	late       map[ID]uint64 // how many ticks before the previous snapshot an entity was last known to be at rest
	wasPartial bool          // of the previous snapshot
}

// A coast carries an entity on at its last speed while the client has no news of it. When news comes, the error is
// eased away over as long as the news took.
type coast struct {
	on           bool
	since, limit float64 // the tick of the last news, and the most ticks to coast for

	easeFrom, easeUntil float64
	beforeJump          bool    // the error stays whole until the entity teleports
	drifts              []drift // for each lerp field
}

type drift struct{ speed, error float64 }

func (c *Client) receivePutOff(r *bitReader) error {
	n := &c.putOff
	n.partial = r.flag()
	if n.late == nil {
		n.late = map[ID]uint64{}
	}
	for r.flag() { // another entity
		id := r.id()
		ticks := r.upTo(maxTick, 1, "an entity's wait")
		if c.byID[id] != nil {
			n.late[id] = ticks
		}
	}
	return r.end()
}

// coastPutOff follows the reading of a snapshot. The one before it was of the tick from.
func (c *Client) coastPutOff(from uint64) {
	n := &c.putOff
	if !n.partial && !n.wasPartial {
		return
	}
	for _, e := range c.known {
		hasNews := e.newest().tick == c.tick
		coasting := e.coast != nil && e.coast.on
		switch {
		case hasNews && n.late[e.id] > 0:
			e.catchUp(from - min(n.late[e.id], from))
		case coasting && (hasNews || !n.partial):
			e.catchUp(uint64(e.coast.since))
		case n.partial && !hasNews && !e.mine && e.newest().tick == from:
			e.startCoasting()
		}
	}
	n.wasPartial = n.partial
	n.partial = false
	clear(n.late)
}

func (e *Entity) readyCoast() *coast {
	if e.coast == nil {
		e.coast = &coast{}
	}
	if len(e.coast.drifts) == 0 {
		e.coast.drifts = resized(e.coast.drifts, len(e.kind.layout.smoothed))
	}
	return e.coast
}

// reset readies the memory for another entity.
func (c *coast) reset() {
	if c != nil {
		*c = coast{drifts: c.drifts[:0]}
	}
}

// lastSpeed is how far a field moved in each tick of the newest sample.
func (e *Entity) lastSpeed(f leaf) float64 {
	last := len(e.samples) - 1
	s := e.samples[last]
	if last == 0 || s.teleport || s.tick == s.from {
		return 0
	}
	return f.between(f.number(e.record(last - 1)[f.word]), f.number(e.record(last)[f.word])) / float64(s.tick-s.from)
}

// startCoasting does nothing unless the entity's last news was a change.
func (e *Entity) startCoasting() {
	last := len(e.samples) - 1
	if last == 0 || slices.Equal(e.record(last-1), e.record(last)) {
		return
	}
	c, s := e.readyCoast(), e.newest()
	c.on = true
	c.since = float64(s.tick)
	c.limit = max(float64(e.client.tickRate), 2*float64(s.tick-s.from))
	for i, f := range e.kind.layout.smoothed {
		if f.typ != angleField { // what has just turned seldom goes on turning
			c.drifts[i].speed = e.lastSpeed(f)
		}
	}
}

// catchUp takes the first word of an entity since the given tick, without moving it on screen.
func (e *Entity) catchUp(since uint64) {
	c, s := e.readyCoast(), e.newest()
	tick, drawn := e.client.tick, e.client.timeline.drawn
	hasNews := s.tick == tick && len(e.samples) > 1
	if hasNews {
		since = max(since, e.samples[len(e.samples)-2].tick)
		s.from = since
	}
	for i, f := range e.kind.layout.smoothed {
		missed := 0.0
		if hasNews {
			missed = float64(e.lastSpeed(f) * max(drawn-float64(since), 0))
		}
		c.drifts[i] = drift{error: f.wrap(c.shift(i, drawn) - missed)}
	}
	c.on = false
	c.beforeJump = hasNews && s.teleport
	c.easeFrom = drawn
	c.easeUntil = drawn + float64(tick-since)
	if c.beforeJump {
		c.easeUntil = float64(tick)
	}
}

// shift is how far from its interpolated value a field is drawn.
func (c *coast) shift(i int, drawn float64) float64 {
	d := c.drifts[i]
	coasted := float64(d.speed * clamp(drawn-c.since, 0, c.limit))
	switch {
	case drawn >= c.easeUntil:
		return coasted
	case c.beforeJump:
		return coasted + d.error
	}
	return coasted + d.error*(c.easeUntil-drawn)/(c.easeUntil-c.easeFrom)
}

// coasted moves an interpolated value by the entity's coast, within each field's limits.
func (e *Entity) coasted(v Value) Value {
	drawn := e.client.timeline.drawn
	if !e.coast.on && drawn >= e.coast.easeUntil {
		return v
	}
	if v.smooth == nil {
		v = v.layout.blend(v.record, v.record, 0, e.smoothRoom())
	}
	for i, f := range v.layout.smoothed {
		moved := f.wrap(v.smooth[f.word] + e.coast.shift(i, drawn))
		if f.typ != angleField {
			moved = clamp(moved, f.limit(-math.MaxFloat64), f.limit(math.MaxFloat64))
		}
		v.smooth[f.word] = moved
	}
	return v
}

func (f *field) limit(towards float64) float64 { return f.number(uint64(f.code(towards) - f.blank)) }
