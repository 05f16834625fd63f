package netcode

import (
	"math"
	"strconv"
)

const (
	snapshotOverhead = 32 // bytes: about what a snapshot's header and a new entity's id and owner take
	lowestShare      = 8  // a slow link keeps at least an eighth of its budget
	backlogSnapshots = 4  // past this many unsent, a slow link skips snapshots too
	backlogCut       = 0.85
	delayCut         = 0.7
	recovery         = 1.08 // each half second
	queueSeconds     = 0.15 // of delay above a link's usual, which means that snapshots queue on the way
	usualDelayCreep  = 0.25 // ticks each half second, so that a longer route becomes the usual one
)

// A budget limits the size of one peer's snapshots. Which entities go in them is decided in ration.go.
type budget struct {
	most, least int // bytes
	allowed     int // between those, as the link can take
	priority    func(e *Replica) float64
	link        linkWatch

	// What the last snapshot put off.
	oldestHeld       uint64        // the earliest tick that the client holds of an entity; forever if it lacks nothing
	unsent, previous map[ID]uint64 // entities that it has never had, and the tick since which each has waited
}

// A linkWatch measures how far behind a client draws, in ticks, as the least of each half second.
type linkWatch struct {
	windowEnd         uint64
	inputs            uint64
	delay, last, best float64
	backlog           int
	backedUp          bool // in this window
}

// SetBudget limits each of the peer's snapshots to that many bytes. Zero, as at first, is no limit. Changes that do not
// fit are put off. A third of the room goes to those of the highest priority, and the rest take turns, so none starves.
// A nil priority prefers what is nearer to the entity that the peer controls.
//
// Only what is never put off can exceed the budget: the peer's own entities, the room-wide state, removals, handovers,
// and the one change whose turn it is. It is an error if the budget could not hold an entity of the largest kind.
func (p *Peer) SetBudget(bytes int, priority func(e *Replica) float64) error {
	if bytes == 0 {
		p.budget = nil
		return nil
	}
	least, why := p.server.leastBudget()
	if bytes < least {
		return &detailed{errBadOption, "Budget must be 0 or at least " + strconv.Itoa(least) + " bytes, to hold " + why}
	}
	if p.server.rationing == nil {
		p.server.rationing = &rationing{}
	}
	if p.budget == nil {
		p.budget = &budget{oldestHeld: forever, unsent: map[ID]uint64{}, previous: map[ID]uint64{}}
		for i := range p.known {
			p.known[i].moving = true // for all we know
		}
	}
	b := p.budget
	b.most = min(bytes, math.MaxInt32/8) // so that its bits fit an int
	b.least = max(least, b.most/lowestShare)
	b.priority = priority
	if priority == nil {
		b.priority = p.nearness
	}
	b.forgetLink()
	return nil
}

func (b *budget) forgetLink() {
	b.allowed = b.most
	b.link = linkWatch{delay: math.Inf(1), last: math.Inf(1), best: math.Inf(1)}
}

func (p *Peer) nearness(e *Replica) float64 {
	self := p.server.byID[p.self]
	if self == nil || !self.placed || !e.placed {
		return 0
	}
	return -math.Hypot(e.x-self.x, e.y-self.y)
}

func (s *Server) leastBudget() (bytes int, why string) {
	bytes, why = snapshotOverhead, "a snapshot's header"
	for _, kind := range s.declared[kindRole] {
		if needed := snapshotOverhead + int(kind.layout.mostBits()+7)/8; needed > bytes {
			bytes, why = needed, "one "+quote(kind.name)+" at its largest"
		}
	}
	return bytes, why
}

// Throttle is for package room/match, not for games. It reports whether to call Update in this tick, given the bytes of
// earlier messages that the network has not taken. Call it once whenever the peer is due. With no budget, any backlog
// skips the snapshot. With one, a slow link gets smaller snapshots instead, until it has caught up.
func (p *Peer) Throttle(backlog int) bool {
	b := p.budget
	if b == nil || !p.connected {
		return backlog == 0
	}
	if backlog > b.link.backlog {
		b.scale(backlogCut)
	}
	b.link.backlog = backlog
	b.link.backedUp = b.link.backedUp || backlog > 0
	p.watchDelay()
	return backlog/backlogSnapshots <= b.most
}

// watchDelay notices a slow link long before it has a backlog, since buffers on the way can hold seconds of snapshots.
// Each input says which tick its client was drawing.
func (p *Peer) watchDelay() {
	s, b := p.server, p.budget
	l := &b.link
	if inputs := p.inputs.received(); inputs != l.inputs {
		l.inputs = inputs
		l.delay = min(l.delay, float64(s.tick)-float64(p.lastView)/viewSteps-float64(p.extraTicks()))
	}
	if s.tick < l.windowEnd {
		return
	}
	l.best = min(l.best+usualDelayCreep, l.delay)
	queues := finite(l.delay) && l.delay-l.best > queueSeconds*float64(s.options.TickRate)
	switch {
	case queues && l.delay > l.last:
		b.scale(delayCut)
	case !queues && !l.backedUp:
		b.scale(recovery)
	}
	l.windowEnd = s.tick + uint64(s.options.TickRate/2)
	l.last = l.delay
	l.delay = math.Inf(1)
	l.backedUp = false
}

func (b *budget) scale(factor float64) {
	b.allowed = min(max(int(float64(b.allowed)*factor), b.least), b.most)
}
