package room

// shut closes the room. Members are let go before the hooks that may be slow.
//
// Game code may end the goroutine in any callback. shut is then called again,
// so each step notes that it is done before it calls the game.
func (r *Room) shut() {
	why := r.closing
	r.pulse.beginWork()
	r.settleRecord()
	r.idleAlarm.stop()
	r.botAlarm.stop()
	r.emptyAlarm.stop()
	r.endWaiting()
	r.publish(func(*listing) { r.withdraw(why) })
	r.cancel()
	r.closeInbox()

	for _, p := range r.members {
		r.leaveGame(p, why)
	}
	for _, p := range r.members {
		r.unseat(p, why)
	}
	r.members = nil
	r.host = nil
	r.deferred = nil
	r.settle()
	r.traffic.report(r.manager)
	r.pulse.endWork() // nobody waits for the rest, so it cannot count as a hang

	if r.saves != nil {
		r.saves.Close(why)
	}
	r.closeGame(why)
	onClose := r.onClose
	r.onClose = nil
	if onClose != nil {
		r.guard(func() { onClose(r, why) })
	}
	r.logger.Debug("room closed", "reason", why)
	r.restartIfDue()
	r.manager.forget(r)
}

func (r *Room) shutAfterGoexit() {
	logGoexit(r.logger)
	r.Close(GamePanic)
	catchGoexit(r.shut, r.shutAfterGoexit)
}

// withdraw takes the room out of the manager's list, and ends its seats.
// The caller holds Manager.mu.
func (r *Room) withdraw(why Reason) {
	if r.listing.closed {
		return // its id may be another room's by now
	}
	r.listing.closed = true
	if r.keeper != nil {
		r.manager.losses.add(r.id, why)
		r.manager.roomsMoved = r.manager.roomsMoved || why == Moved
	}
	delete(r.manager.rooms, r.id)
	r.manager.deserted.remove(r)
	r.cancelSeats(why)
}

// cancelSeats needs Manager.mu.
func (r *Room) cancelSeats(why Reason) {
	for s := range r.listing.seats {
		s.cancel(why)
	}
}
