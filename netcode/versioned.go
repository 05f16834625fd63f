package netcode

import "slices"

// A versioned is a record and its recent past, so that each peer can get a delta from the version that it holds.
// A version is named by any tick in which it was current. Nearly every peer holds the last version or the one before,
// so those two are here, and older ones are in a history that is made only when it is needed.
type versioned struct {
	changedAt, previousAt uint64 // the ticks at which current and previous began
	teleportedAt          uint64

	// The public part, encoded when the first peer needs it and then shared until the next change.
	hasDelta, hasFull bool
	fresh             bool
	private           bool // a copy of layout.private
	delta             delta
	full              bitWriter

	layout                  *layout
	next, current, previous []uint64
	history                 *history
}

// A delta is the public change from one version to the current one.
type delta struct {
	changed bool
	bitWriter
}

func (v *versioned) init(l *layout) {
	v.layout = l
	v.changedAt = 0
	v.previousAt = 0
	v.teleportedAt = 0
	v.hasDelta = false
	v.hasFull = false
	v.private = l.private
	if cap(v.next) < l.words {
		n := l.words
		memory := make([]uint64, 3*n) // one allocation, so that the three lie together
		v.next = memory[:n:n]
		v.current = memory[n : 2*n : 2*n]
		v.previous = memory[2*n:]
	}
	v.next = resized(v.next, l.words)
	v.current = resized(v.current, l.words)
	v.previous = resized(v.previous, l.words)
	if v.history != nil {
		v.history.reset(l.words)
	}
}

func (v *versioned) commit(tick uint64, needed *neededTicks) (changed bool) {
	if !v.fresh && slices.Equal(v.next, v.current) {
		return false
	}
	if v.previousAt > 0 && needed.anyOf(v.previousAt, v.changedAt) {
		if v.history == nil {
			v.history = &history{words: v.layout.words}
		}
		v.history.add(v.previousVersion(), needed)
	}
	v.previous, v.current = v.current, v.previous
	copy(v.current, v.next)
	v.previousAt = v.changedAt
	v.changedAt = tick
	watched := v.hasDelta
	v.hasDelta = false
	v.hasFull = false
	v.fresh = false
	if watched {
		v.lastDelta() // now, while the records are in the cache
	}
	return true
}

func (v *versioned) previousVersion() version {
	return version{v.previousAt, v.changedAt, v.teleportedAt == v.changedAt, v.previous}
}

// at returns the version of a tick, if it has been kept.
func (v *versioned) at(tick uint64) (found version, kept bool) {
	switch {
	case tick >= v.changedAt:
		return version{since: v.changedAt, until: forever, record: v.current}, true
	case tick >= v.previousAt:
		return v.previousVersion(), true
	case v.history != nil:
		return v.history.at(tick)
	}
	return version{}, false
}

// deltaFrom returns the change since a tick before changedAt, or nil if that version has not been kept.
// It is valid until the next call.
func (v *versioned) deltaFrom(tick uint64) *delta {
	switch {
	case tick >= v.previousAt:
		return v.lastDelta()
	case v.history != nil:
		return v.history.deltaFrom(tick, v)
	}
	return nil
}

func (v *versioned) lastDelta() *delta {
	if !v.hasDelta {
		v.encode(&v.delta, v.previous)
		v.hasDelta = true
	}
	return &v.delta
}

func (v *versioned) encode(d *delta, from []uint64) {
	d.reset()
	d.changed = v.layout.writeMembers(&d.bitWriter, from, v.current, public)
}

func (v *versioned) encodedFull() *bitWriter {
	if !v.hasFull {
		v.full.reset()
		v.layout.writeMembers(&v.full, v.layout.blankRecord, v.current, public)
		v.hasFull = true
	}
	return &v.full
}
