package room

import "time"

// ending says what becomes of a room's record when the room stops.
type ending int

const (
	finished   ending = iota // it is removed
	faulty                   // it is set aside
	handedOff                // it has a last checkpoint, and no owner
	asleep                   // the same, and nobody adopts it until it is asked for
	lost                     // it is another node's
	restarting               // this node adopts it again, after a panic
	afresh                   // the same, with nothing left of it but its players' saves
)

// goesOn reports whether the members keep their seats.
func (e ending) goesOn() bool { return e >= handedOff }

// stop closes a room that goes on elsewhere.
func (r *Room) stop(e ending) {
	r.closing = Moved
	r.keeper.ending = e
}

// settleRecord is the first step of shut. It takes the members out of a room
// that goes on, so that the rest of shut tells neither them nor the game that they left.
func (r *Room) settleRecord() {
	k := r.keeper
	if k == nil || k.settled {
		return
	}
	k.settled = true
	if k.alarm != nil {
		k.alarm.Stop()
	}
	r.pause.stop()
	if r.closing == GamePanic {
		k.ending = r.endingAfterPanic()
	}
	if !k.ending.goesOn() {
		r.removeRecord()
		return
	}
	r.publish(func(l *listing) {
		l.departing = true
		r.withdraw(Moved)
	})
	r.cutMembersOff()
	for _, p := range r.members {
		p.gone = true
		p.expiry.stop()
	}
	r.members = nil
}

// endingAfterPanic blames the checkpoint of a game that panics soon after its restore.
// A world restarts from its checkpoint, unless that keeps happening.
func (r *Room) endingAfterPanic() ending {
	k := r.keeper
	switch {
	case r.kind.Persistent && k.lastBody != nil && k.restored == nil && k.header.Tries < maxTriesOfWorld:
		return restarting
	case r.kind.Zoned && k.restored == nil && r.holdsSaves():
		return afresh
	case r.tick < k.probation:
		r.logger.Error("the game panicked after its restore, so its checkpoint is set aside", "reason", GamePanic)
		return faulty
	}
	return finished
}

func (r *Room) removeRecord() {
	k := r.keeper
	remove := change{setAside: k.ending == faulty}
	if k.restored == nil {
		k.writer.submit(remove, nil)
		return
	}
	r.publish(func(*listing) { r.withdraw(r.closing) })
	r.writeAndWait(remove)
	k.restored <- r.closing
}

// writeAndWait reports false if the store fails or takes too long. The writer then goes on trying.
func (r *Room) writeAndWait(c change) bool {
	r.pulse.endWork() // waiting for the store is no hang
	defer r.pulse.beginWork()
	due := r.pulse.due.Swap(0) // nor a sign of overload
	defer r.pulse.due.Store(due)
	w := r.keeper.writer
	durable := make(chan struct{})
	w.submit(c, func() { close(durable) })
	select {
	case <-durable:
		return true
	case <-w.lost:
		return false
	case <-time.After(storePatience):
		return false
	}
}

// maxHungLives is how many stuck goroutines one room may have. Each may be using a processor.
const maxHungLives = 3

// restartAfterHang takes a hung room over as if its node had frozen, since its players cannot
// log in while it holds their saves. It runs on any goroutine but the room's.
func (r *Room) restartAfterHang() {
	if r.keeper == nil || r.kind.Saves == nil {
		return
	}
	m := r.manager
	w := r.keeper.writer
	w.submitAgain(func() { // so that no write is under way
		m.mu.Lock()
		defer m.mu.Unlock()
		if !r.listing.hang.letGo || r.listing.closed || m.countLives(r.id) >= maxHungLives {
			return
		}
		w.lose()
		r.withdraw(Hung)
		go r.logger.Warn("the room restarts from its checkpoint", "reason", Hung)
		go m.adoptAgain(Record{Room: r.id, Owner: w.storage.node})
	})
}

// countLives needs m.mu.
func (m *Manager) countLives(roomID string) (lives int) {
	for r := range m.running {
		if r.id == roomID {
			lives++
		}
	}
	return lives
}

// restartIfDue is the last step of shut.
func (r *Room) restartIfDue() {
	k := r.keeper
	if k == nil || k.ending < restarting {
		return
	}
	next := change{value: encodeRecord(k.lastHeader, k.lastBody)}
	if k.ending == afresh {
		next = r.startAfresh(next.value)
	} else {
		r.logger.Warn("the world restarts from its checkpoint", "reason", GamePanic)
	}
	k.writer.submit(next, func() {
		go r.manager.adoptAgain(k.lastHeader.Record)
	})
}
