package netcode

// A snapshot is:
//
//	ticks passed, inputs acknowledged, queue depth, controlled entity, room-wide state
//	for each entity the client knows, in its order: a delta, or unchanged, gone, replaced or teleported
//	the new entities, which join the end of that order
//	owner fields of the client's own entities
//
// An entity's public bits are encoded once and spliced into the snapshot of everyone who sees it.

// An ownedChange is an entity whose owner fields follow at the end, with the tick that the client holds of them.
type ownedChange struct {
	*Replica
	held uint64
}

// blankTick is before any entity was born. A client that holds it has a blank record.
const blankTick = 0

// Update brings the client up to the last Commit: it sends a welcome if one is due, the queued events, and a snapshot.
// Skip it while the client is backed up; the next Update sends the present. It does nothing unless [Peer.Due].
//
// The client sees those candidates, which may repeat, that the filter passes. Known tells the filter that the client
// saw the entity in its last snapshot. A nil filter passes all. A message is valid only during the call to send, which
// must not call the server. If the peer is not connected, Update only notes what is visible.
func (p *Peer) Update(candidates []*Replica, filter func(e *Replica, known bool) bool, send func(message []byte)) {
	if !p.Due() {
		return
	}
	mark := p.look(candidates, filter)
	if p.connected {
		key := !p.welcomed
		if key {
			p.sendStart(send)
		}
		p.outbox.flush(send)
		p.sendPace(send)
		p.sendHandovers(mark, send)
		if p.budget == nil {
			send(p.snapshot(mark, key, false))
		} else {
			p.sendRationed(mark, key, send)
		}
		p.sentAcks = p.inputs.consumed
		p.sentSelf = p.self
		p.sendPong(send)
	}
	p.noteKnown(mark)
}

// sendStart readies a client that knows nothing for its first snapshot.
func (p *Peer) sendStart(send func([]byte)) {
	p.welcomed = true
	p.lastView = int64(p.server.tick * viewSteps)
	send(p.welcome())
	if p.journal.resumed {
		p.sendRecap(send)
	}
}

// noteKnown brings the peer's list of entities up to the snapshot just sent, as the client does with its own.
func (p *Peer) noteKnown(mark uint64) {
	s := p.server
	kept := p.known[:0]
	for _, k := range p.known {
		if !k.stays(mark, p.sentTick) {
			continue
		}
		after := knownEntity{Replica: k.Replica, moving: k.moving}
		if k.putOff {
			after.behind = k.behind + uint32(s.tick-p.sentTick)
		}
		kept = append(kept, after)
	}
	for _, e := range s.entered {
		kept = append(kept, knownEntity{Replica: e, moving: p.budget != nil && e.handedOverSince(p.sentTick)})
	}
	p.known = kept
	p.sentTick = s.tick
	p.updated = true
	if len(s.entered) > 0 {
		p.warnOfCrowd()
	}
}

func (k *knownEntity) stays(mark, sentTick uint64) bool {
	return k.seenBy == mark && k.life <= sentTick
}

// look marks what the peer sees now, and lists in server.entered the part that is new to it.
func (p *Peer) look(candidates []*Replica, filter func(*Replica, bool) bool) (mark uint64) {
	s := p.server
	mark = s.mark()
	for _, k := range p.known {
		if k.life <= p.sentTick {
			k.knownBy = mark
		}
	}
	s.entered = s.entered[:0]
	for _, e := range candidates {
		known := e.knownBy == mark
		if e.seenBy == mark || e.life > s.tick || filter != nil && !filter(e, known || p.budget.awaits(e)) {
			continue
		}
		e.seenBy = mark
		if !known {
			s.entered = append(s.entered, e)
		}
	}
	return mark
}

// Keyframe sends a welcome and a full snapshot that take a new client to where this peer's client is. The peer's own
// stream is not affected, and its later messages apply to both, so a recording can seek to a keyframe. Call it
// straight after Update, on a peer that sends no inputs and has no budget.
func (p *Peer) Keyframe(send func(message []byte)) {
	s := p.server
	send(p.welcome())
	s.entered = s.entered[:0]
	for e := range p.Visible() {
		s.entered = append(s.entered, e)
	}
	p.sentSelf = 0
	p.sendPace(send)
	send(p.keySnapshot())
	p.sentSelf = p.self
}

func (p *Peer) welcome() []byte {
	s := p.server
	w := &s.out
	p.sentExtraTicks = 0
	w.start(welcomeMessage)
	w.bits(protocolVersion, 8)
	w.bits(uint64(p.epoch), 32)
	w.uvar(s.tick, 7)
	w.uvar(uint64(s.options.TickRate), 7)
	w.text(p.id)
	w.splice(&s.schemas)
	return w.finishWithBlob(s.mapBytes())
}

func (p *Peer) header(ticks uint64) *bitWriter {
	w := &p.server.out
	w.start(snapshotMessage)
	w.uvar(ticks, 1)
	w.uvar(p.inputs.consumed-p.sentAcks, 1)
	w.uvar(uint64(p.inputs.length), 1)
	selfChanged := p.self != p.sentSelf
	w.flag(selfChanged)
	if selfChanged {
		w.uvar(uint64(p.self), 7)
	}
	p.server.owned = p.server.owned[:0]
	return w
}

// keySnapshot is the snapshot for a client that knows nothing.
func (p *Peer) keySnapshot() []byte {
	w := p.header(0)
	w.flag(true)
	w.flag(true)
	w.splice(p.server.state.encodedFull())
	return p.finishSnapshot(w)
}

// snapshot writes what takes the client from what it holds to the last Commit, less what is put off. It changes nothing
// in the peer, so a budget can try again with less.
func (p *Peer) snapshot(mark uint64, key, partial bool) []byte {
	if key {
		return p.keySnapshot()
	}
	s := p.server
	w := p.header(s.tick - p.sentTick)
	s.state.writeState(w, p.sentTick)
	unchanged := uint64(0)
	for i := range p.known {
		k := &p.known[i]
		held := p.heldTick(k)
		mayCoast := partial && k.moving
		switch {
		case !k.stays(mark, p.sentTick):
			writeSkip(w, &unchanged)
			writeOp(w, opGone)
		case k.putOff:
			unchanged++
		case k.changedAt > held:
			p.writeChanged(w, k.Replica, held, mayCoast, &unchanged)
		case mayCoast: // an empty delta says that it has stopped
			writeSkip(w, &unchanged)
			w.bits(1, 1)
			k.layout.writeMembers(w, k.current, k.current, public)
			p.noteOwned(k.Replica, held)
		default:
			unchanged++
			p.noteOwned(k.Replica, held)
		}
	}
	writeSkip(w, &unchanged)
	return p.finishSnapshot(w)
}

// writeState writes the room-wide state for a client that holds that of the given tick.
func (v *versioned) writeState(w *bitWriter, held uint64) {
	changed := v.changedAt > held
	w.flag(changed)
	if !changed {
		return
	}
	delta := v.deltaFrom(held)
	w.flag(delta == nil)
	if delta == nil {
		w.splice(v.encodedFull())
	} else {
		w.splice(&delta.bitWriter)
	}
}

// writeChanged writes an entity that has changed since the tick that the client holds of it.
func (p *Peer) writeChanged(w *bitWriter, e *Replica, held uint64, mayCoast bool, unchanged *uint64) {
	teleported := e.teleportedAt > held
	var delta *delta
	if !teleported {
		delta = e.deltaFrom(held)
	}
	switch {
	case delta == nil:
		writeSkip(w, unchanged)
		writeOp(w, opReplace+bit(teleported))
		w.splice(e.encodedFull())
		held = blankTick
	case delta.changed || mayCoast:
		writeSkip(w, unchanged)
		w.bits(1, 1)
		w.splice(&delta.bitWriter)
	default:
		*unchanged++
	}
	p.noteOwned(e, held)
}

func (p *Peer) finishSnapshot(w *bitWriter) []byte {
	for _, e := range p.server.entered {
		w.flag(true)
		w.uvar(uint64(e.id), 7)
		w.uvar(uint64(e.kindIndex), 0)
		w.flag(e.owner != "")
		if e.owner != "" {
			w.text(e.owner)
		}
		w.splice(e.encodedFull())
		p.noteOwned(e, blankTick)
	}
	w.flag(false)
	for _, e := range p.server.owned {
		from := version{record: e.layout.blankRecord}
		if e.held != blankTick {
			from, _ = e.at(e.held)
		}
		e.layout.writeMembers(w, from.record, e.current, private)
	}
	return w.finish()
}

// noteOwned queues an entity's owner fields if it is the client's own, which holds those of the given tick.
func (p *Peer) noteOwned(e *Replica, held uint64) {
	if e.private && p.owns(e) {
		p.server.owned = append(p.server.owned, ownedChange{e, held})
	}
}

func (p *Peer) owns(e *Replica) bool { return e.owner == p.id && p.id != "" }

func writeOp(w *bitWriter, op uint64) { w.bits(op<<1, 3) }

func writeSkip(w *bitWriter, unchanged *uint64) {
	if *unchanged > 0 {
		writeOp(w, opSkip)
		w.uvar(*unchanged-1, 0)
		*unchanged = 0
	}
}
