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
	case r.kind.Zoned && k.restored == nil && r.saves != nil && holdsSaves(k.lastBody):
		return afresh
	case r.tick < k.probation:
		r.logger.Error("the game panicked after its restore, so its checkpoint is set aside", "reason", GamePanic)
		return faulty
	}
	return finished
}

func (r *Room) removeRecord() {
	k := r.keeper
	k.lastBody = nil // the room stays in memory until its players' saves are written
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

// maxHungLives is how many stuck goroutines a room may have before its checkpoint is blamed.
const maxHungLives = 3

// restartAfterHang takes a hung room over as if its node had frozen, since its players cannot
// log in while it holds their saves. It runs on any goroutine but the room's.
func (r *Room) restartAfterHang() {
	if r.kind.Saves == nil {
		return
	}
	hasRecord := r.keeper != nil && r.keeper.writer.submitAgain(r.replaceHungRoom)
	if hasRecord {
		return
	}
	r.publish(func(l *listing) {
		if l.hang.letGo {
			r.withdraw(Hung)
			r.enqueue(func() { r.Close(Hung) })
		}
	})
}

// replaceHungRoom runs on the writer's goroutine, so no write is under way.
func (r *Room) replaceHungRoom() {
	m := r.manager
	w := r.keeper.writer
	var stillHung bool
	var lives int
	r.publish(func(l *listing) {
		stillHung = l.hang.letGo && !l.closed
		lives = m.countLives(r.id)
		if stillHung {
			w.lose()
		}
	})
	if !stillHung {
		return
	}
	if lives < maxHungLives {
		r.logger.Warn("the room restarts from its checkpoint", "reason", Hung)
	} else {
		r.logger.Error("the room keeps hanging, so its checkpoint is set aside", "reason", Hung)
		_ = w.attempt(r.setAsideAfterHangs()) // it is logged, and the checkpoint has one more try
	}
	r.publish(func(*listing) { r.withdraw(Hung) })
	go m.adoptAgain(Record{Room: r.id, Owner: w.storage.node})
}

// setAsideAfterHangs leaves nothing to restart unless there are saves to write, since each
// hang may cost a processor. A zone opens again when somebody enters it.
func (r *Room) setAsideAfterHangs() change {
	spoilt := r.keeper.writer.latestValue()
	_, body, _ := decodeRecord(spoilt) // with no body it holds no saves
	if r.kind.Zoned && holdsSaves(body) {
		return r.startAfresh(spoilt)
	}
	return change{setAside: true}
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
		r.logger.Error("the zone keeps panicking, so its checkpoint is set aside and it starts afresh", "reason", GamePanic)
		next = r.startAfresh(next.value)
	} else {
		r.logger.Warn("the world restarts from its checkpoint", "reason", GamePanic)
	}
	k.writer.submit(next, func() {
		go r.manager.adoptAgain(k.lastHeader.Record)
	})
}
