package netcode

import (
	"maps"
	"slices"
)

// maxReports keeps a server that never acknowledges from filling a client's memory.
const maxReports = 1 << 16

// A forecast is what a client has predicted beyond the fields of the entity that it controls. It is a layer over the
// newest snapshot, which each replay builds afresh. It is empty in a game whose steps use none of their [Context].
type forecast struct {
	client *Client
	tick   uint64 // of the snapshot under it
	acked  uint64 // inputs since the welcome

	entities []*foreseen
	effects  []effect // of the pending inputs, as last run
	reports  []report // from the server, for inputs that the next snapshot acknowledges
	heard    []effect // events that listeners got when the input first ran, and that the server has yet to send
	unheard  []event  // for the end of this frame
	muted    bool     // the server's next event is one that was heard
	err      error    // for the next Receive

	seen    []solidFrame  // oldest first
	changed map[ID]uint64 // the tick in which the server ran this player's last change to an entity

	// The step that is running.
	input    uint64
	drawn    uint64    // the tick that was drawn when its input was sent
	stepping *foreseen // nil in the player's step
	replay   bool
	spawns   int
	boxes    []box
}

// An effect is one thing that an input's step did.
type effect struct {
	input  uint64
	what   cause
	of     *declaration
	entity *foreseen // nil for an event
}

// A report is the server's word that an input had an effect.
type report struct {
	input, tick uint64
	what        cause
	of          *declaration
	id          ID
}

type event struct {
	of     *declaration
	record []uint64
}

// A solidFrame holds the solid entities of one snapshot.
type solidFrame struct {
	tick   uint64
	solids []solid
}

func (f *forecast) busy() bool { return len(f.entities) > 0 || len(f.effects) > 0 }

func (c *Client) receiveCause(r *bitReader) error {
	got := report{tick: r.tick(), input: r.uvar(7), what: cause(r.bits(2))}
	declared := c.declared[kindRole]
	if got.what == causedEvent {
		declared = c.declared[eventRole]
	}
	index := r.index(len(declared), 4, "kind or event")
	got.id = r.id()
	if err := r.end(); err != nil {
		return err
	}
	got.of = declared[index]
	c.forecast.accept(got)
	return nil
}

// accept keeps a report for the snapshot that follows. A spawn or an event must be matched before then.
func (f *forecast) accept(got report) {
	same := func(e effect) bool { return e.input == got.input && e.what == got.what && e.of == got.of }
	if i := slices.IndexFunc(f.heard, same); i >= 0 {
		f.heard = slices.Delete(f.heard, i, i+1)
		f.muted = true
	}
	if got.what == causedSpawn {
		i := slices.IndexFunc(f.effects, func(e effect) bool { return same(e) && e.entity.serverID == 0 })
		if i >= 0 {
			f.effects[i].entity.serverID = got.id
		}
	}
	if f.client.predictor.entity != nil && len(f.reports) < maxReports {
		f.reports = append(f.reports, got)
	}
}

// acknowledge moves the forecast on to the newest snapshot, and returns the effects that the server did not have.
func (f *forecast) acknowledge(count int) (found []Difference) {
	c := f.client
	f.acked += uint64(count)
	for _, e := range f.entities {
		if e.anchored {
			e.lead += count - int(c.tick-f.tick)
		}
	}
	f.tick = c.tick
	f.noteSolids()
	if !f.busy() && len(f.reports) == 0 && len(f.heard) == 0 {
		return nil
	}
	for _, got := range f.reports {
		if got.what == causedChange && len(f.seen) > 0 {
			f.changed[got.id] = got.tick
		}
	}
	for _, e := range f.effects {
		if e.input > f.acked {
			break
		}
		confirmed := f.confirm(e)
		if !confirmed {
			found = append(found, Difference{[...]string{"spawn ", "change ", "event "}[e.what] + e.of.name, true, false})
		}
	}
	f.reports = slices.DeleteFunc(f.reports, func(got report) bool { return got.input <= f.acked })
	f.heard = slices.DeleteFunc(f.heard, func(e effect) bool { return e.input <= f.acked })
	return found
}

// confirm uses up the report of an effect, if there is one.
func (f *forecast) confirm(e effect) bool {
	i := slices.IndexFunc(f.reports, func(got report) bool {
		return got.input == e.input && got.what == e.what && got.of == e.of && (e.entity == nil || got.id == e.entity.serverID)
	})
	if i < 0 {
		return false
	}
	if e.entity != nil {
		// Since then the server has stepped the entity once a tick, and this client once an input.
		e.entity.lead = int(f.acked-e.input) - int(f.tick-f.reports[i].tick)
		e.entity.anchored = true
	}
	f.reports = slices.Delete(f.reports, i, i+1)
	return true
}

// noteSolids adds the newest snapshot to seen, and forgets those that no input can need.
func (f *forecast) noteSolids() {
	c := f.client
	if c.predictor.layout == nil || !hasSolids(c.declared[kindRole]) {
		return
	}
	oldest := uint64(c.timeline.drawn)
	if pending := c.predictor.drawnAt; len(pending) > 0 {
		oldest = max(min(oldest, pending[0]), c.tick-min(c.tick, uint64(seenSeconds*c.tickRate)))
	}
	frame := solidFrame{tick: c.tick}
	for len(f.seen) > 1 && f.seen[1].tick <= oldest {
		frame.solids = f.seen[0].solids[:0]
		f.seen = slices.Delete(f.seen, 0, 1)
	}
	if last := len(f.seen) - 1; last >= 0 && f.seen[last].tick == c.tick {
		f.seen = f.seen[:last]
	}
	for _, e := range c.known {
		if s := solidOf(e.id, e.Latest()); s.groups != 0 {
			frame.solids = append(frame.solids, s)
		}
	}
	f.seen = append(f.seen, frame)
	if f.changed == nil {
		f.changed = map[ID]uint64{}
	}
	maps.DeleteFunc(f.changed, func(_ ID, tick uint64) bool { return tick < f.seen[0].tick })
}

// deliver gives listeners the events that this frame's steps emitted.
func (f *forecast) deliver() {
	c := f.client
	events := f.unheard
	f.unheard = nil
	for _, e := range events {
		// With the tick that is drawn, a listener that waits for an event's tick need not wait.
		err := c.announce(uint64(c.timeline.drawn), e.of.name, Value{layout: e.of.layout, record: e.record})
		if err != nil {
			f.err = err
		}
	}
}
