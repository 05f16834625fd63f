package room

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Drain lets running games end, and starts nothing new: requests for rooms
// and seats are refused with [Draining], though dropped players can still
// resume. Each room closes as soon as it has no game. Drain returns when no
// room is left but hung ones, or with the context's error. Follow it with
// [Manager.Shutdown].
//
// A room that is kept in a store is handed off at once: it gets a last checkpoint,
// closes with [Moved], and its members resume wherever it is restored. Only a game
// with members who cannot resume first has its time to end.
func (m *Manager) Drain(ctx context.Context) error {
	m.mu.Lock()
	m.draining = true
	if !isClosed(m.drainBegan) {
		close(m.drainBegan)
	}
	for _, r := range m.rooms {
		r.enqueue(r.tellOfDrain)
	}
	m.mu.Unlock()
	return m.await(ctx, func() bool { return m.holds == 0 && m.allHung() })
}

// Draining reports whether Drain or Shutdown has been called.
func (m *Manager) Draining() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.draining
}

// Shutdown hands off the rooms that are kept in a store, as [Manager.Drain] does,
// and closes every other room and connection with the reason [Shutdown]. It
// returns after the last close hook, or with the context's error. In that case
// it logs the rooms that have not closed, and the error names those that hang.
func (m *Manager) Shutdown(ctx context.Context) error {
	m.mu.Lock()
	m.draining = true
	m.stop()
	for _, r := range m.rooms {
		r.enqueue(r.shutDown)
	}
	m.mu.Unlock()
	err := m.await(ctx, func() bool { return len(m.running) == 0 && m.holds == 0 && m.connections == 0 })
	if err != nil {
		return m.nameUnclosed(err)
	}
	return nil
}

// Context returns a context that ends when [Manager.Shutdown] is called.
func (m *Manager) Context() context.Context { return m.ctx }

func (m *Manager) nameUnclosed(err error) error {
	var unclosed, hung []string
	m.mu.Lock()
	for r := range m.running {
		unclosed = append(unclosed, r.id)
		if r.listing.hang.hung {
			hung = append(hung, r.id)
		}
	}
	m.mu.Unlock()
	if len(unclosed) > 0 {
		m.options.Logger.Error("rooms did not close in time", "rooms", listIDs(unclosed))
	}
	if len(hung) > 0 {
		return fmt.Errorf("%w: %w: %s", err, Hung, listIDs(hung))
	}
	return err
}

func listIDs(ids []string) string {
	const most = 20
	slices.Sort(ids)
	if len(ids) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:most], ", "), len(ids)-most)
	}
	return strings.Join(ids, ", ")
}

func (r *Room) tellOfDrain() {
	for _, p := range r.members {
		if p.client != nil {
			r.tellOfDrainIfStaying(p.client)
		}
	}
}

// tellOfDrainIfStaying spares the members of a room that is about to move.
func (r *Room) tellOfDrainIfStaying(c *Client) {
	moves := r.keeper != nil && r.mayMoveNow(false)
	if !moves {
		c.tellOfDrain()
	}
}

// allHung needs m.mu.
func (m *Manager) allHung() bool {
	for r := range m.running {
		if !r.listing.hang.letGo {
			return false
		}
	}
	return true
}

// await waits until done, which it calls under m.mu.
func (m *Manager) await(ctx context.Context, done func() bool) error {
	for {
		m.mu.Lock()
		finished := done()
		changed := m.changed
		m.mu.Unlock()
		if finished {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// forget counts out a room whose goroutine is ending.
func (m *Manager) forget(r *Room) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.running, r)
	m.wakeWaiters()
}

// wakeWaiters makes Drain and Shutdown look again. The caller holds m.mu.
func (m *Manager) wakeWaiters() {
	if m.draining {
		close(m.changed)
		m.changed = make(chan struct{})
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
