package room

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

// A beat wakes the rooms of one tick rate when their tick is due. They share one
// wake-up, and run while the code is still in the CPU's cache.
//
// It wakes them in the order in which they were made. That is about their order in
// memory, ours and the kernel's, so the CPU can read ahead. It also puts each room's
// tick at the same moment of every period.
type beat struct {
	mu      sync.Mutex
	timer   *time.Timer
	due     time.Duration // of the timer, by Manager.now
	waiting []*Room
}

// beatOf needs m.mu.
func (m *Manager) beatOf(tickRate int) *beat {
	if m.beats[tickRate] == nil {
		m.beats[tickRate] = &beat{}
	}
	return m.beats[tickRate]
}

// wakeWhenDue may also wake the room earlier, and the room then asks again.
func (b *beat) wakeWhenDue(r *Room) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.waiting) == 0 || r.due < b.due {
		b.due = r.due
		b.ringAfter(r.due - r.manager.now())
	}
	if !r.onBeat {
		r.onBeat = true
		b.waiting = append(b.waiting, r)
	}
}

func (b *beat) ringAfter(wait time.Duration) {
	if b.timer == nil {
		b.timer = time.AfterFunc(wait, b.ring)
	} else {
		b.timer.Reset(wait)
	}
}

func (b *beat) ring() {
	b.mu.Lock()
	defer b.mu.Unlock()
	slices.SortFunc(b.waiting, func(x, y *Room) int { return cmp.Compare(x.serial, y.serial) })
	for _, r := range b.waiting {
		r.onBeat = false
		trySignal(r.inbox.wake)
	}
	clear(b.waiting)
	b.waiting = b.waiting[:0]
}
