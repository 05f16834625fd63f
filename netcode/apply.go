package netcode

import "time"

// receiveSnapshot mirrors snapshot.go.
func (c *Client) receiveSnapshot(r *bitReader, now time.Duration) error {
	from := c.tick
	c.tick += r.upTo(maxTick-from, 1, "the tick")
	acked := r.uvar(1)
	depth := int(r.upTo(maxTickRate, 1, "the queue's depth"))
	selfChanged := r.flag()
	if selfChanged {
		c.self = r.id()
	}
	stateChanged := r.flag()
	if stateChanged {
		whole := r.flag()
		if whole {
			clear(c.state.record)
		}
		c.state.layout.readMembers(r, c.state.record, everything)
	}
	c.timeline.keepUp(c.tick)
	c.readKnown(r, from)
	for r.flag() { // another new entity
		c.readNew(r, from)
	}
	for _, e := range c.known {
		if e.mine && e.kind.layout.private {
			e.kind.layout.readMembers(r, e.edit(from), private)
		}
	}
	c.handovers = nil
	if r.ok() {
		c.coastPutOff(from)
	}
	c.boundHistory(r)
	if err := r.end(); err != nil {
		return err
	}

	c.sendReceipt()
	c.timeline.arrived(c.ticks(now), c.tick, !c.playing)
	c.playing = true
	c.stats.Snapshots++
	c.stats.QueueDepth = depth
	// A recording of a player acknowledges inputs that this client never sent.
	count := int(min(acked, uint64(len(c.predictor.sentAt))))
	c.pacer.observe(c.tick-from, count, depth)
	for _, sentAt := range c.predictor.sentAt[:count] {
		c.stats.AckLatency = now - sentAt
		if c.options.OnAck != nil {
			c.options.OnAck(c.stats.AckLatency)
		}
		if !c.playing {
			return nil // the callback ended the game
		}
	}
	c.reconcile(count)
	c.edits.drawWithSnapshot(from, c.tick)
	c.drawCellsUntil(c.timeline.drawn)
	c.releaseLeft()
	if c.options.OnSnapshot != nil {
		c.options.OnSnapshot(c.tick)
	}
	return nil
}

// readKnown goes through the entities that the client had at the tick from.
func (c *Client) readKnown(r *bitReader, from uint64) {
	kept := c.known[:0]
	rest := c.known
	for len(rest) > 0 && r.ok() {
		e := rest[0]
		count := 1
		op := readOp(r)
		switch op {
		case opDelta:
			e.kind.layout.readMembers(r, e.edit(from), public)
		case opSkip:
			count += int(r.upTo(uint64(len(rest)-1), 0, "a run of unchanged entities"))
		case opGone:
			c.remove(e)
			rest = rest[1:]
			continue
		default:
			e.readWhole(r, from, op == opTeleport)
		}
		kept = append(kept, rest[:count]...)
		rest = rest[count:]
	}
	c.known = kept
}

func readOp(r *bitReader) uint64 {
	hasDelta := r.flag()
	if hasDelta {
		return opDelta
	}
	return r.bits(2)
}

// readWhole replaces the entity's state, owner fields included, in the snapshot that is being read.
func (e *Entity) readWhole(r *bitReader, from uint64, teleport bool) {
	record := e.edit(from)
	clear(record)
	e.kind.layout.readMembers(r, record, public)
	e.newest().teleport = teleport
}

func (c *Client) readNew(r *bitReader, from uint64) {
	kinds := c.declared[kindRole]
	id := r.id()
	index := r.index(len(kinds), 0, "kind")
	owner := ""
	owned := r.flag()
	if owned {
		owner = r.text()
	}
	if id == 0 || c.byID[id] != nil {
		r.fail("a new entity's id is zero or in use")
	}
	if !r.ok() {
		return
	}
	kind := kinds[index]
	c.knownWords += weight(kind)
	if c.knownWords > maxKnownWords {
		r.fail("it holds too many entities: " + crowdLimit)
		return
	}
	var e *Entity
	if handed, ok := c.handovers[id]; ok && handed.entity.kind == kind {
		e = handed.entity
		e.readWhole(r, from, handed.teleported)
	} else {
		e = c.newEntity(id, kind)
		e.coast.reset()
		kind.layout.readMembers(r, e.records, public)
	}
	e.owner = owner
	e.mine = owner != "" && owner == c.playerID
	c.recount(e)
	c.known = append(c.known, e)
	c.byID[id] = e
}

func weight(kind *declaration) int { return max(kind.layout.words, minEntityWords) }
