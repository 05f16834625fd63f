package room

import (
	"context"
	"sync"
)

const (
	// maxRemovers is how many goroutines work on the leftovers.
	maxRemovers = 8
	// manyLeftovers is how many may wait before those that can be spared are forgotten.
	manyLeftovers = 256
)

// A leftover is the record of a room that has ended, which the store failed to
// remove. It is all that is kept of that room while the store is down.
type leftover struct {
	roomID   string
	writer   string
	setAside bool
}

// leftovers is a queue, and the number of goroutines that work on it.
type leftovers struct {
	mu       sync.Mutex
	waiting  []leftover
	removers int
}

// removeLater runs on the writer's goroutine, and lets that end.
func (w *writer) removeLater(setAside bool) {
	q := &w.storage.leftovers
	q.mu.Lock()
	defer q.mu.Unlock()
	// A room whose first write failed can have left only a blank record, which the next
	// server to meet it removes. That of a room with saves would hold up logins until then.
	if len(q.waiting) >= manyLeftovers && w.version == 0 && w.room.kind.Saves == nil {
		return
	}
	q.waiting = append(q.waiting, leftover{roomID: w.room.id, writer: w.name, setAside: setAside})
	if q.removers < maxRemovers {
		q.removers++
		m := w.room.manager
		go m.removeLeftovers(w.storage, m.Hold())
	}
}

func (m *Manager) removeLeftovers(s *storage, release func()) {
	defer release()
	for {
		l, found := s.leftovers.take()
		if !found {
			return
		}
		ctx, cancel := context.WithTimeout(s.ctx, storeTimeout)
		err := s.removeOwn(ctx, l.roomID, l.writer, l.setAside)
		cancel()
		if err == nil {
			continue
		}
		s.failed.Add(1)
		if sleep(s.ctx, storeRetry) {
			s.leftovers.putBack(l)
		} else {
			m.options.Logger.Error("the room's last change did not reach the store", "room", l.roomID, "error", err)
		}
	}
}

// take counts its caller out if there is nothing left to do.
func (q *leftovers) take() (l leftover, found bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		q.waiting = nil
		q.removers--
		return leftover{}, false
	}
	l = q.waiting[0]
	q.waiting = q.waiting[1:]
	return l, true
}

func (q *leftovers) putBack(l leftover) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, l)
}
