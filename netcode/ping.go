package netcode

import "time"

// Not a whole number of ticks, so that pings meet the server at every phase of its tick.
const pingInterval = 1013 * time.Millisecond

// A pinger measures the round trip, with one ping in flight at a time.
type pinger struct {
	sent, waiting, measured bool
	number                  uint8
	sentAt                  time.Duration
}

func (c *Client) sendPing(now time.Duration) {
	p := &c.pinger
	if p.waiting || p.sent && now-p.sentAt < pingInterval {
		return
	}
	p.sent = true
	p.waiting = true
	p.sentAt = now
	p.number++
	c.out.start(pingMessage)
	c.out.bits(uint64(p.number), 8)
	c.send()
}

func (p *Peer) sendPong(send func([]byte)) {
	if !p.pinged {
		return
	}
	p.pinged = false
	w := &p.server.out
	w.start(pongMessage)
	w.bits(uint64(p.ping), 8)
	send(w.finish())
}

func (c *Client) receivePong(r *bitReader, now time.Duration) error {
	p := &c.pinger
	number := uint8(r.bits(8))
	if r.end() == nil && p.waiting && number == p.number {
		if sample := now - p.sentAt; p.measured {
			c.stats.RoundTrip += (sample - c.stats.RoundTrip) / 4
		} else {
			c.stats.RoundTrip = sample
		}
		p.waiting = false
		p.measured = true
	}
	return r.end()
}
