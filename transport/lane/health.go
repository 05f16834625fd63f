package lane

import "time"

const (
	// repeatAfter is when to repeat and acknowledge, if no new message has made a datagram by then.
	repeatAfter = 50 * time.Millisecond
	// patience is how long the lane has before the socket helps out. It is well within the half second of inputs that a
	// server lets a player catch up, so a lane that dies causes no correction.
	patience = 300 * time.Millisecond
	// deadAfter is how long the peer may hear nothing before the lane is closed.
	deadAfter = 5 * time.Second
	// lossWindow is how many of the peer's latest datagrams the loss is measured over.
	lossWindow = 256
)

// health is what one end knows of how its datagrams, and the peer's, are getting through.
type health struct {
	serial       uint64 // of the last datagram sent
	sentAt       time.Time
	echoed       uint64    // the highest serial that the peer has heard
	unheardSince time.Time // when messages were first sent since echoed rose, or zero
	owesAnswer   bool

	heard   uint64 // the highest serial received
	arrived [lossWindow]bool
}

// stamp numbers a datagram that is about to be sent.
func (h *health) stamp(d *datagram, now time.Time) {
	h.serial++
	d.serial = h.serial
	d.heard = h.heard
	h.sentAt = now
	h.owesAnswer = false
	if len(d.messages) > 0 && h.unheardSince.IsZero() {
		h.unheardSince = now
	}
}

// note takes a datagram that has arrived.
func (h *health) note(d datagram) {
	if d.heard > h.echoed {
		h.echoed = d.heard
		h.unheardSince = time.Time{}
	}
	if len(d.messages) > 0 {
		h.owesAnswer = true
	}
	if d.serial > h.heard {
		for skipped := range min(d.serial-h.heard, lossWindow) {
			h.arrived[(d.serial-skipped)%lossWindow] = false
		}
		h.heard = d.serial
	}
	if h.heard-d.serial < lossWindow {
		h.arrived[d.serial%lossWindow] = true
	}
}

// loss is the share of the peer's latest datagrams that have not arrived.
func (h *health) loss() float64 {
	window := min(h.heard, lossWindow)
	lost := 0
	for age := range window {
		if !h.arrived[(h.heard-age)%lossWindow] {
			lost++
		}
	}
	return float64(lost) / float64(max(window, 1))
}

// trusted reports whether the peer is known to hear this end.
func (h *health) trusted(now time.Time) bool {
	return h.echoed > 0 && !olderThan(h.unheardSince, patience, now)
}

// olderThan is false for the zero time.
func olderThan(moment time.Time, age time.Duration, now time.Time) bool {
	return !moment.IsZero() && now.Sub(moment) >= age
}
