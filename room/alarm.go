package room

import "time"

// alarm is a room's own timer. Unlike a [Timer] it goes by the clock, so it also
// runs while the room waits. Its methods are safe on nil.
type alarm struct {
	timer   *time.Timer
	stopped bool
	rung    bool
}

// setAlarm runs f on the room's goroutine after d, unless the alarm is stopped.
func (r *Room) setAlarm(d time.Duration, f func()) *alarm {
	a := &alarm{}
	ring := func() {
		if !a.stopped {
			a.rung = true
			f()
		}
	}
	a.timer = time.AfterFunc(d, func() { r.enqueue(ring) })
	return a
}

func (a *alarm) stop() {
	if a != nil {
		a.stopped = true
		a.timer.Stop()
	}
}

func (a *alarm) hasRung() bool { return a != nil && a.rung }
