package netcode

import "slices"

// neededTicks are the past ticks whose state may yet be asked for. A version that covers none of them is not kept, so
// a client that stalls costs one version of each entity, however long it stalls.
type neededTicks struct {
	from uint64   // this tick and all later ones
	held []uint64 // and these earlier ones, in order
}

// anyOf reports whether a tick is needed from since up to, but not including, until.
func (n *neededTicks) anyOf(since, until uint64) bool {
	if until > n.from {
		return true
	}
	i, _ := slices.BinarySearch(n.held, since)
	return i < len(n.held) && n.held[i] < until
}

// noteNeededTicks finds what rewinding and the peers will need of the ticks before the one being committed.
func (s *Server) noteNeededTicks() {
	n := &s.needed
	n.from = s.tick - min(s.rewind, s.tick)
	n.held = n.held[:0]
	for _, p := range s.peers {
		if !p.welcomed {
			continue
		}
		if p.budget != nil {
			n.from = min(n.from, max(p.budget.oldestHeld, s.tick-min(maxPutOffTicks, s.tick)))
		}
		// The version of the last tick is current or previous, and needs no history.
		if p.sentTick+1 < s.tick {
			n.held = append(n.held, p.sentTick)
		}
	}
	slices.Sort(n.held)
	n.held = slices.Compact(n.held)
}

// A version is a record as it was from the tick since up to, but not including, until.
type version struct {
	since, until uint64
	endsInJump   bool
	record       []uint64
}

// A history holds the versions of one record that are older than the last two, and the deltas from them.
type history struct {
	words int      // of a record
	ring  []uint64 // entries: since, until, endsInJump and a record
	next  int      // where in ring the entry after the newest starts

	deltasTo uint64 // the changedAt of the version that they lead to
	deltas   []sharedDelta
}

// A sharedDelta serves every peer that holds a tick of one version.
type sharedDelta struct {
	since, until uint64
	delta
}

const versionHeader = 3

func (h *history) reset(words int) {
	h.words = words
	h.ring = h.ring[:0]
	h.next = 0
	h.deltas = h.deltas[:0]
}

func (h *history) add(v version, needed *neededTicks) {
	start := h.makeRoom(needed)
	h.next = start + versionHeader + h.words
	entry := h.ring[start:h.next]
	entry[0] = v.since
	entry[1] = v.until
	entry[2] = bit(v.endsInJump)
	copy(entry[versionHeader:], v.record)
}

// makeRoom finds an entry that is no longer needed, which is usually the next. If there is none, it inserts one.
func (h *history) makeRoom(needed *neededTicks) (start int) {
	size := versionHeader + h.words
	for step := 0; step < len(h.ring); step += size {
		start = (h.next + step) % len(h.ring)
		if !needed.anyOf(h.ring[start], h.ring[start+1]) {
			return start
		}
	}
	end := len(h.ring)
	h.ring = slices.Grow(h.ring, size)[:end+size]
	copy(h.ring[h.next+size:], h.ring[h.next:end])
	return h.next
}

// at searches from the newest entry back.
func (h *history) at(tick uint64) (found version, kept bool) {
	size := versionHeader + h.words
	for step := size; step <= len(h.ring); step += size {
		entry := h.ring[(h.next-step+len(h.ring))%len(h.ring):][:size]
		if entry[0] <= tick && tick < entry[1] {
			return version{entry[0], entry[1], entry[2] == 1, entry[versionHeader:]}, true
		}
	}
	return version{}, false
}

func (h *history) deltaFrom(tick uint64, to *versioned) *delta {
	if h.deltasTo != to.changedAt {
		h.deltasTo = to.changedAt
		h.deltas = h.deltas[:0]
	}
	for i := range h.deltas {
		if d := &h.deltas[i]; d.since <= tick && tick < d.until {
			return &d.delta
		}
	}
	from, kept := h.at(tick)
	if !kept {
		return nil
	}
	count := len(h.deltas)
	h.deltas = slices.Grow(h.deltas, 1)[:count+1] // not append, which would drop the buffer of an earlier delta
	d := &h.deltas[count]
	d.since = from.since
	d.until = from.until
	to.encode(&d.delta, from.record)
	return &d.delta
}
