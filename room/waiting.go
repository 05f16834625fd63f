package room

// What a room does between games: who must be ready, and for how long it waits.

func (r *Room) beginWaiting() {
	if r.kind.WaitTimeout > 0 && !r.kind.Persistent {
		r.waitAlarm = r.setAlarm(r.kind.WaitTimeout, func() { r.Close(WaitTimeout) })
	}
}

func (r *Room) endWaiting() {
	r.waitAlarm.stop()
	r.resetReadyAlarm()
}

// startsByItself reports whether a waiting room should start with no word from
// its host. If the time to get ready is up, it first removes those who are not.
func (r *Room) startsByItself() bool {
	if r.kind.Persistent {
		return true
	}
	if r.kind.AutoStart && (r.rounds == 0 || r.allReady()) {
		return true
	}
	r.updateReadyAlarm()
	if !r.readyAlarm.hasRung() || r.manager.overloaded() {
		return false
	}
	for _, p := range r.members {
		if !p.spectator && !p.Ready() {
			r.remove(p, NotReady)
		}
	}
	return r.closing == ""
}

// updateReadyAlarm lets Kind.ReadyTimeout run while enough players are ready.
func (r *Room) updateReadyAlarm() {
	switch {
	case r.kind.ReadyTimeout <= 0:
	case r.countPlayers((*Player).Ready) < r.peopleNeeded():
		r.resetReadyAlarm()
	case r.readyAlarm == nil:
		r.readyAlarm = r.setAlarm(r.kind.ReadyTimeout, func() {}) // it need only wake the room
	}
}

func (r *Room) resetReadyAlarm() {
	r.readyAlarm.stop()
	r.readyAlarm = nil
}

// heldUp reports whether the room waits for a rematch that may never come,
// because somebody has not agreed to it. Quick match sends nobody there.
func (r *Room) heldUp() bool {
	if r.game != nil || r.rounds == 0 || r.kind.Persistent {
		return false
	}
	if r.kind.ReadyTimeout > 0 && r.countPlayers((*Player).Ready) > 0 {
		return false
	}
	// With a host to start the game, a newcomer who is not ready yet is the usual case.
	undecided := r.countPlayers(func(p *Player) bool { return !p.ready && (p.played || r.kind.AutoStart) })
	return undecided > 0
}

func (r *Room) allReady() bool {
	return r.countPlayers(func(p *Player) bool { return !p.ready }) == 0
}

func anybody(*Player) bool { return true }

// countPlayers leaves spectators and bots out.
func (r *Room) countPlayers(counts func(*Player) bool) int {
	n := 0
	for _, p := range r.members {
		if !p.spectator && !p.bot && counts(p) {
			n++
		}
	}
	return n
}
