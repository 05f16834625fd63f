package netcode

import "math"

const (
	pauseSeconds = 0.25  // a longer gap between frames is a pause, such as a hidden tab, and is not made up for
	trimPerSlip  = 0.002 // for each input that the server was short of, or had to squeeze in
	trimPerQueue = 0.001
	maxTrim      = 0.02
	drainSpeed   = 0.03 // how much slower the client steps while its inputs queue up
	maxSlip      = 2    // more in one window is a stall, not drift
)

// A pacer decides when a client steps, and steers that clock so that its inputs neither pile up nor run dry.
type pacer struct {
	rate        int
	phase       float64 // progress towards the next step
	speed, trim float64
	running     bool

	started    bool
	ticks      uint64 // in this window
	acked, low int
}

func newPacer(rate int) pacer {
	// Half a step of head start keeps a caller that updates exactly once a tick away from the edge between two steps.
	return pacer{rate: rate, phase: 1.5, speed: 1, low: math.MaxInt}
}

// advance returns the number of steps that are due after the given number of ticks.
func (p *pacer) advance(elapsed float64) (steps int) {
	if !p.running {
		p.running = true
		elapsed = 0
	}
	if elapsed > max(pauseSeconds*float64(p.rate), 2) {
		elapsed = 1
	}
	p.phase += float64(elapsed * p.speed)
	steps = int(p.phase)
	p.phase -= float64(steps)
	return steps
}

// observe takes one snapshot's figures.
func (p *pacer) observe(ticks uint64, acked, depth int) {
	if !p.started {
		p.started = acked > 0
		return
	}
	p.ticks += ticks
	p.acked += acked
	p.low = min(p.low, depth)
	if 2*p.ticks < uint64(p.rate) {
		return
	}
	if slip := float64(p.acked) - float64(p.ticks); math.Abs(slip) <= maxSlip {
		p.trim -= float64(trimPerSlip * slip)
	}
	queued := float64(bit(p.low > 0))
	p.trim = clamp(p.trim-float64(trimPerQueue*queued), -maxTrim, maxTrim)
	p.speed = 1 + p.trim - float64(drainSpeed*queued)
	p.ticks = 0
	p.acked = 0
	p.low = math.MaxInt
}
