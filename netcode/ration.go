package netcode

import (
	"cmp"
	"math"
	"slices"
)

// This file fits a snapshot into a budget.
//
// The snapshot lists an entity that is put off as unchanged, so a notice comes first and calls the snapshot partial.
// The client then lets each entity that was moving coast on, and one that has stopped gets an empty delta to say so.
// That costs the same however many are put off.

const (
	// headStartSeconds hurries an entity that the client takes to be at rest, since that one cannot coast.
	headStartSeconds = 0.5
	// maxPutOffTicks is how long versions are kept for an entity that is put off. After that it is sent whole.
	maxPutOffTicks = 64
	opBits         = 1  // the least that it takes to say which entity has changed
	newEntityBits  = 16 // and to name a new one
)

// A turn is one entity's news, which can be put off.
type turn struct {
	*Replica
	known  *knownEntity // nil for an entity that is new to the client
	waited float64      // in ticks
	score  float64
}

// rationing is a server's scratch memory for the snapshot that is being fitted.
type rationing struct {
	turns   []turn
	chosen  int  // how many of turns go
	urgent  int  // how many of server.entered cannot be put off
	partial bool // some known entity is put off

	notice, snapshot []byte
	noticeWriter     bitWriter
}

// sendRationed sends as much as fits, and leaves in known and entered what it has sent.
func (p *Peer) sendRationed(mark uint64, key bool, send func([]byte)) {
	s, b := p.server, p.budget
	r := s.rationing
	p.listTurns(mark)
	// A peer that lacked nothing can probably have everything again, and then nothing need be sorted.
	fits := b.oldestHeld == forever && p.try(mark, key, len(r.turns)) >= 0
	if !fits {
		p.fit(mark, key)
	}
	if r.notice != nil {
		send(r.notice)
	}
	send(r.snapshot)
	p.noteRationed(mark)
}

// fit chooses as many turns as there is room for, and at least one.
func (p *Peer) fit(mark uint64, key bool) {
	turns := p.server.rationing.turns
	room := p.try(mark, key, 0)
	p.sortTurns(room)
	chosen := max(p.fitting(turns, room), min(1, len(turns)))
	for {
		left := p.try(mark, key, chosen)
		if left >= 0 || chosen <= 1 {
			return
		}
		// Estimates leave out the runs of unchanged entities between changes.
		chosen = max(int(float64(chosen)*float64(room)/float64(room-left)), 1)
	}
}

// try writes the messages for the first turns, and returns the bits that are left of the budget.
func (p *Peer) try(mark uint64, key bool, chosen int) (left int) {
	r := p.server.rationing
	p.choose(chosen)
	r.notice = p.putOffNotice()
	r.snapshot = p.snapshot(mark, key, r.partial)
	return 8 * (p.budget.allowed - len(r.notice) - len(r.snapshot))
}

// listTurns finds the news that can be put off, and leaves the other new entities in server.entered.
func (p *Peer) listTurns(mark uint64) {
	s, b := p.server, p.budget
	r := s.rationing
	r.turns = r.turns[:0]
	for i := range p.known {
		k := &p.known[i]
		held := p.heldTick(k)
		if !k.stays(mark, p.sentTick) || k.changedAt <= held && !k.moving || p.cannotWait(k.Replica) {
			continue
		}
		waited := float64(s.tick - held)
		if !k.moving {
			waited += headStartSeconds * float64(s.options.TickRate)
		}
		r.turns = append(r.turns, turn{Replica: k.Replica, known: k, waited: waited})
	}
	b.unsent, b.previous = b.previous, b.unsent
	clear(b.unsent)
	urgent := s.entered[:0]
	for _, e := range s.entered {
		if p.cannotWait(e) || e.handedOverSince(p.sentTick) {
			urgent = append(urgent, e)
			continue
		}
		since := cmp.Or(b.previous[e.id], s.tick)
		r.turns = append(r.turns, turn{Replica: e, waited: float64(s.tick - since + 1)})
	}
	s.entered = urgent
	r.urgent = len(urgent)
}

func (p *Peer) cannotWait(e *Replica) bool { return e.id == p.self || p.owns(e) }

// awaits reports whether the peer's last snapshot had no room for a new entity that it saw.
func (b *budget) awaits(e *Replica) bool { return b != nil && b.unsent[e.id] != 0 }

// sortTurns gives a third of the room to the highest priorities. The others follow by how long they have waited, which
// counts for more the higher they rank.
func (p *Peer) sortTurns(room int) {
	turns := p.server.rationing.turns
	highestFirst := func(a, b turn) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Compare(a.id, b.id)
	}
	for i := range turns {
		turns[i].score = p.budget.priority(turns[i].Replica)
	}
	slices.SortFunc(turns, highestFirst)
	favoured := p.fitting(turns, room/3)
	if favoured == len(turns) {
		return
	}
	for rank := favoured; rank < len(turns); rank++ {
		turns[rank].score = turns[rank].waited / math.Sqrt(float64(rank+1))
	}
	slices.SortFunc(turns[favoured:], highestFirst)
	// The most overdue goes before all, so that even one too large for the rest of the room gets its turn.
	overdue := turns[favoured]
	copy(turns[1:], turns[:favoured])
	turns[0] = overdue
}

// fitting counts the turns, from the first on, that should fit in that many bits.
func (p *Peer) fitting(turns []turn, room int) int {
	for i, t := range turns {
		room -= p.bitsOf(t)
		if room < 0 {
			return i
		}
	}
	return len(turns)
}

func (p *Peer) bitsOf(t turn) int {
	if t.known == nil {
		return newEntityBits + 8*len(t.owner) + t.encodedFull().length()
	}
	held := p.heldTick(t.known)
	if t.changedAt <= held {
		return opBits + len(t.layout.fields)
	}
	if delta := t.deltaFrom(held); delta != nil {
		return opBits + delta.length()
	}
	return opBits + t.encodedFull().length()
}

// choose puts off all but the first turns.
func (p *Peer) choose(chosen int) {
	s := p.server
	r := s.rationing
	r.chosen = chosen
	r.partial = false
	s.entered = s.entered[:r.urgent]
	for i, t := range r.turns {
		switch {
		case t.known != nil:
			t.known.putOff = i >= chosen
			r.partial = r.partial || i >= chosen
		case i < chosen:
			s.entered = append(s.entered, t.Replica)
		}
	}
}

// putOffNotice returns the message that goes before the snapshot, or nil if the client needs none. It also names the
// entities that were put off as they began to move, or else the client would take their whole way for one step.
func (p *Peer) putOffNotice() []byte {
	r := p.server.rationing
	w := &r.noticeWriter
	w.start(putOffMessage)
	w.flag(r.partial)
	needed := r.partial
	for _, t := range r.turns[:r.chosen] {
		if k := t.known; k != nil && k.behind > 0 && !k.moving && p.hasPublicNews(k) {
			w.flag(true)
			w.uvar(uint64(k.id), 7)
			w.uvar(uint64(k.behind), 1)
			needed = true
		}
	}
	w.flag(false)
	if !needed {
		return nil
	}
	return w.finish()
}

func (p *Peer) hasPublicNews(k *knownEntity) bool {
	held := p.heldTick(k)
	if k.changedAt <= held {
		return false
	}
	delta := k.deltaFrom(held)
	return delta == nil || delta.changed || k.teleportedAt > held
}

// noteRationed records what the client lacks, and what it takes to be moving.
func (p *Peer) noteRationed(mark uint64) {
	s, b := p.server, p.budget
	r := s.rationing
	for i := range p.known {
		if k := &p.known[i]; k.stays(mark, p.sentTick) && !k.putOff {
			k.moving = p.hasPublicNews(k)
		}
	}
	b.oldestHeld = forever
	for _, t := range r.turns[r.chosen:] {
		if t.known != nil {
			b.oldestHeld = min(b.oldestHeld, p.heldTick(t.known))
		} else {
			b.oldestHeld = min(b.oldestHeld, s.tick)
			b.unsent[t.id] = cmp.Or(b.previous[t.id], s.tick)
		}
	}
}
