package room

import (
	"sync/atomic"
	"time"
)

// The watchdog looks at every room four times a second, from outside, for what
// a room cannot report itself: that it hangs (hang.go), or that the server has
// no time left for it (overload.go).
//
// It counts looks, and never the time between them. So a pause of the whole
// process, as by a debugger or a laptop's sleep, counts for one look at most.
const lookInterval = 250 * time.Millisecond

// pulse is what a room's goroutine shows the watchdog.
type pulse struct {
	work    atomic.Uint64 // the number of the piece of work in hand, or 0 between two
	due     atomic.Int64  // of the next tick, by Manager.now; 0 with no game
	loading atomic.Bool   // the work makes, loads or closes a game
	begun   uint64        // pieces of work so far; the room's own
}

func (p *pulse) beginWork() {
	p.begun++
	p.work.Store(p.begun)
}

// advance starts the wait for a hang again. A call for each of many members may add up to seconds, and is no hang.
func (p *pulse) advance() {
	if p.work.Load() != 0 {
		p.beginWork()
	}
}

func (p *pulse) endWork() { p.work.Store(0) }

// watch starts the watchdog, unless it runs. The caller holds m.mu.
func (m *Manager) watch() {
	if m.watching {
		return
	}
	m.watching = true
	if m.watchdog == nil {
		m.watchdog = time.AfterFunc(lookInterval, m.look)
	} else {
		m.watchdog.Reset(lookInterval)
	}
}

func (m *Manager) look() {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := m.now()
	playing, behind := 0, 0
	for r := range m.running {
		r.noteProgress(now)
		r.desertIfNeverEntered(now)
		due := time.Duration(r.pulse.due.Load())
		if due == 0 || r.listing.hang.stuck {
			continue // a room that is stuck says nothing about the others' time
		}
		playing++
		if now-due > r.period() {
			behind++
		}
	}
	crowded := isCrowded(playing, behind)
	m.judgeLoad(crowded, playing, behind)
	m.judgeHangs(crowded)

	m.watching = false
	if len(m.running) > 0 || m.load.pressure > 0 {
		m.watch()
	}
}
