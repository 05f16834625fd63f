package room

import (
	"runtime"
	"runtime/metrics"
)

// maxPressure is how many crowded looks make a server overloaded, and how many
// calm ones open it again: 2 s each way.
const maxPressure = 8

// load says whether the server has time for more games. Manager.mu guards it.
type load struct {
	pressure   int // up with each crowded look, and down with each calm one
	overloaded bool
}

// isCrowded tells a server that is short of time from a few games that are slow
// by their own fault: those cannot be more than the processors, or they would
// keep each other waiting. Behind means over a whole tick late. The share is
// small because Go's scheduler keeps some rooms on time and starves the rest.
func isCrowded(playing, behind int) bool {
	return behind > 1 && behind*10 >= playing && behind > runtime.GOMAXPROCS(0)
}

// processorsAreBusy reports whether any goroutine waits for one. If none does, late
// rooms are waiting for something else, such as a database, and are in nobody's way.
var processorsAreBusy = func() bool {
	runnable := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	metrics.Read(runnable)
	return runnable[0].Value.Uint64() > 0
}

// judgeLoad needs m.mu. It logs on other goroutines, since a log may be slow.
func (m *Manager) judgeLoad(crowded bool, playing, behind int) {
	if m.options.AllowOverload {
		return
	}
	l := &m.load
	if crowded && processorsAreBusy() {
		l.pressure = min(l.pressure+1, maxPressure)
	} else {
		l.pressure = max(l.pressure-1, 0)
	}
	switch {
	case l.pressure == maxPressure && !l.overloaded:
		l.overloaded = true
		m.deserted.brief.trim(0)
		go m.options.Logger.Warn("ticks are running late, so new rooms and games are refused",
			"reason", Overloaded, "playing", playing, "behind", behind)
	case l.pressure == 0 && l.overloaded:
		l.overloaded = false
		for _, r := range m.rooms {
			if !r.listing.Playing {
				r.signal() // it may be waiting to start by itself
			}
		}
		go m.options.Logger.Info("ticks are on time again, so new rooms and games are taken", "playing", playing)
	}
}

func (m *Manager) overloaded() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.load.overloaded
}
