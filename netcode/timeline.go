package netcode

import "math"

const (
	smoothing        = 0.05
	baseDelay        = 1.25 // ticks: one to interpolate across, and a little to spare
	jitterMargin     = 3
	maxJitterSeconds = 0.4
	outlierSeconds   = 0.2  // a snapshot this far off schedule is a stall, not jitter
	shiftSeconds     = 0.5  // unless they all are for this long
	snapSeconds      = 0.25 // the clock jumps when this far off, and otherwise slews
	maxSlew          = 0.05
)

// A timeline estimates when snapshots arrive, and picks the moment to draw so that the next one is already there.
// Times are in ticks.
type timeline struct {
	rate           float64
	extraTicks     float64 // the most that the send rate leaves out between two snapshots
	offset, jitter float64 // the mean of arrival time minus tick, and the mean deviation from it
	outlying       bool
	outlyingSince  float64
	running        bool
	clock, drawn   float64
}

func (t *timeline) arrived(now float64, tick uint64, first bool) {
	late := now - float64(tick) - t.offset
	switch {
	case first:
		t.offset = now - float64(tick)
		t.drawn = float64(tick)
	case math.Abs(late) <= outlierSeconds*t.rate:
		t.offset += float64(smoothing * late)
		t.jitter += float64(smoothing * (math.Abs(late) - t.jitter))
		t.outlying = false
	case !t.outlying:
		t.outlying = true
		t.outlyingSince = now
	case now-t.outlyingSince >= shiftSeconds*t.rate:
		t.offset += late
		t.outlying = false
	}
}

// setExtraTicks takes a change of send rate. Drawing waits once for a lower one, since slewing would stutter for seconds.
func (t *timeline) setExtraTicks(extra float64) {
	t.clock -= max(extra-t.extraTicks, 0)
	t.extraTicks = extra
}

// keepUp bounds the history when snapshots come and no frames do.
func (t *timeline) keepUp(latest uint64) { t.drawn = max(t.drawn, t.oldest(latest)) }

// oldest is the earliest moment that is kept.
func (t *timeline) oldest(latest uint64) float64 {
	return float64(latest) - max(t.rate, 2) - t.extraTicks
}

func (t *timeline) delay() float64 {
	return baseDelay + t.extraTicks + min(float64(jitterMargin*t.jitter), float64(maxJitterSeconds*t.rate))
}

func (t *timeline) advance(now, elapsed float64, latest uint64) {
	target := now - t.offset - t.delay()
	t.clock += elapsed
	if behind := target - t.clock; !t.running || math.Abs(behind) > snapSeconds*t.rate {
		t.clock = target
		t.running = true
	} else {
		t.clock += float64(clamp(smoothing*behind, -maxSlew, maxSlew) * min(elapsed, 1/smoothing))
	}
	t.drawn = max(t.drawn, min(t.clock, float64(latest)))
}
