package netcode

import (
	"iter"
	"slices"
)

// An Entity is a [Client]'s view of one entity. Its memory is reused once it is gone, so keep IDs from one frame to
// the next, not pointers. Use it on its client's goroutine.
type Entity struct {
	client         *Client
	id             ID
	kind           *declaration
	owner          string
	mine           bool
	bornAt, goneAt uint64   // the ticks between which it is drawn; bornAt is 0 once it has been drawn ahead of the others
	held           int      // its part of the client's heldWords
	samples        []sample // oldest first, and never empty
	records        []uint64 // one for each sample
	smooth         []float64
	coast          *coast    // nil until a budget puts it off
	foreseen       *foreseen // while a step's spawn or change has it drawn ahead
}

// A sample is a change: the entity moved to it between the ticks from and tick.
type sample struct {
	from, tick uint64
	teleport   bool
}

// ID returns the entity's id. That of a predicted [Spawn] changes when the server's entity takes over.
func (e *Entity) ID() ID { return e.id }

// Kind returns the name of the entity's kind.
func (e *Entity) Kind() string { return e.kind.name }

// Owner returns the id of the player who owns the entity, or "".
func (e *Entity) Owner() string { return e.owner }

// Latest returns the entity's state in the newest snapshot.
func (e *Entity) Latest() Value {
	return Value{layout: e.kind.layout, record: e.record(len(e.samples) - 1)}
}

// Predicted returns the state after every input sent so far, exactly as the server should compute it. For an entity
// that is not predicted it is Latest.
func (e *Entity) Predicted() Value {
	if m := e.motion(); m != nil {
		return m.value()
	}
	return e.Latest()
}

// motion returns nil unless the entity is predicted.
func (e *Entity) motion() *motion {
	if p := &e.client.predictor; p.entity == e {
		return &p.motion
	}
	if e.foreseen != nil {
		return &e.foreseen.motion
	}
	return nil
}

// hidden reports whether the entity is predicted to be gone.
func (e *Entity) hidden() bool { return e.foreseen != nil && !e.foreseen.exists }

// Drawn returns the state to draw as of the last Update: predicted and eased for the entity that the client controls
// and those that its steps have spawned or changed, and interpolated a little in the past for the others.
func (e *Entity) Drawn() Value {
	if m := e.motion(); m != nil {
		return m.drawn(e.client.pacer.phase, e.smoothRoom())
	}
	if e.coast != nil {
		return e.coasted(e.interpolated())
	}
	return e.interpolated()
}

func (e *Entity) interpolated() Value {
	c := e.client
	l := e.kind.layout
	i := e.sampleAt(c.timeline.drawn)
	if i+1 < len(e.samples) {
		if next := e.samples[i+1]; !next.teleport && c.timeline.drawn > float64(next.from) {
			t := (c.timeline.drawn - float64(next.from)) / float64(next.tick-next.from)
			return l.blend(e.record(i), e.record(i+1), t, e.smoothRoom())
		}
	}
	return Value{layout: l, record: e.record(i)}
}

func (e *Entity) smoothRoom() []float64 {
	if len(e.smooth) != e.kind.layout.words {
		e.smooth = resized(e.smooth, e.kind.layout.words)
	}
	return e.smooth
}

func (e *Entity) record(i int) []uint64 {
	words := e.kind.layout.words
	return e.records[i*words : (i+1)*words]
}

func (e *Entity) newest() *sample { return &e.samples[len(e.samples)-1] }

// sampleAt finds the last sample at or before a time, or else the first.
func (e *Entity) sampleAt(tick float64) (i int) {
	for i+1 < len(e.samples) && float64(e.samples[i+1].tick) <= tick {
		i++
	}
	return i
}

// forgetDrawn drops the samples that drawing has passed.
func (e *Entity) forgetDrawn() {
	passed := e.sampleAt(e.client.timeline.drawn)
	e.samples = slices.Delete(e.samples, 0, passed)
	e.records = slices.Delete(e.records, 0, passed*e.kind.layout.words)
}

// edit returns the record for the snapshot that is being read, which starts as a copy of the one before.
func (e *Entity) edit(from uint64) []uint64 {
	if tick := e.client.tick; e.newest().tick != tick {
		e.forgetDrawn()
		e.records = append(e.records, e.Latest().record...)
		e.samples = append(e.samples, sample{from: from, tick: tick})
		e.client.recount(e)
	}
	return e.Latest().record
}

// Entities iterates over the entities to draw as of the last Update. They appear and disappear in step with their
// interpolated motion, a little after the snapshot that says so. One that came and went between two frames is in the
// second, unless they are over a second apart.
func (c *Client) Entities() iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		for _, list := range [...][]*Entity{c.leaving, c.known} {
			for _, e := range list {
				appeared := float64(e.bornAt) <= c.timeline.drawn || e == c.predictor.entity
				if appeared && !e.hidden() && !yield(e) {
					return
				}
			}
		}
		for _, e := range c.forecast.entities {
			if e.exists && !e.inSnapshot() && !yield(e.entity) {
				return
			}
		}
	}
}

// Known iterates over the entities of the newest snapshot, in the order that they arrived.
func (c *Client) Known() iter.Seq[*Entity] { return slices.Values(c.known) }

// Entity returns the entity of the newest snapshot, or the predicted spawn, with the given id, or nil.
func (c *Client) Entity(id ID) *Entity {
	if e := c.forecast.find(id); e != nil {
		return e.entity
	}
	return c.byID[id]
}

// Me returns the entity that this client's inputs move, or nil.
func (c *Client) Me() *Entity { return c.byID[c.self] }
