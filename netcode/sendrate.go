package netcode

import "strconv"

// SetSendRate limits the peer to that many snapshots a second. Zero means one each tick, as at first. The client draws
// others further in the past to match. Events and replies wait for the next snapshot. It is an error to ask for more
// than the tick rate.
func (p *Peer) SetSendRate(perSecond int) error {
	tickRate := p.server.options.TickRate
	if perSecond < 0 || perSecond > tickRate {
		return &detailed{errBadOption, "SendRate must be from 0 to the tick rate, " + strconv.Itoa(tickRate)}
	}
	p.sendRate = uint16(perSecond % tickRate)
	return nil
}

// Due reports whether the send rate lets [Peer.Update] do anything in this tick. Ask it to spare the work of finding
// candidates. Peers with the same rate are due in the same ticks, and so share their deltas.
func (p *Peer) Due() bool {
	if p.sendRate == 0 || !p.updated {
		return true
	}
	rate := uint64(p.sendRate)
	tickRate := uint64(p.server.options.TickRate)
	return p.server.tick*rate/tickRate > p.sentTick*rate/tickRate
}

// extraTicks is the most ticks that the send rate leaves out between two snapshots.
func (p *Peer) extraTicks() uint16 {
	if p.sendRate == 0 {
		return 0
	}
	return uint16(p.server.options.TickRate-1) / p.sendRate
}

// sendPace tells the client of a send rate that it does not know yet.
func (p *Peer) sendPace(send func([]byte)) {
	extra := p.extraTicks()
	if extra == p.sentExtraTicks {
		return
	}
	p.sentExtraTicks = extra
	w := &p.server.out
	w.start(paceMessage)
	w.uvar(uint64(extra), 4)
	send(w.finish())
}

func (c *Client) receivePace(r *bitReader) error {
	extra := r.upTo(uint64(c.tickRate-1), 4, "the gap between snapshots")
	c.timeline.setExtraTicks(float64(extra))
	return r.end()
}
