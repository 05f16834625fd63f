package room

import "context"

// Drain lets running games end, and starts nothing new: requests for rooms
// and seats are refused with [Draining], though dropped players can still
// resume. Each room closes as soon as it has no game. Drain returns when no
// room is left, or with the context's error. Follow it with [Manager.Shutdown].
func (m *Manager) Drain(ctx context.Context) error {
	m.mu.Lock()
	m.draining = true
	for _, r := range m.rooms {
		r.signal()
	}
	m.mu.Unlock()
	return m.await(ctx, func() bool { return m.roomsLive == 0 })
}

// Draining reports whether Drain or Shutdown has been called.
func (m *Manager) Draining() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.draining
}

// Shutdown closes every room and connection with the reason [Shutdown]. It
// returns after the last close hook, or with the context's error.
func (m *Manager) Shutdown(ctx context.Context) error {
	m.mu.Lock()
	m.draining = true
	m.stop()
	for _, r := range m.rooms {
		r.enqueue(func() { r.Close(Shutdown) })
	}
	m.mu.Unlock()
	return m.await(ctx, func() bool { return m.roomsLive == 0 && m.connections == 0 })
}

// Context returns a context that ends when [Manager.Shutdown] is called.
func (m *Manager) Context() context.Context { return m.ctx }

// await waits until done, which it calls under m.mu.
func (m *Manager) await(ctx context.Context, done func() bool) error {
	for {
		m.mu.Lock()
		finished, ended := done(), m.ended
		m.mu.Unlock()
		if finished {
			return nil
		}
		select {
		case <-ended:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// release counts one room or connection out, and wakes those who wait for that.
func (m *Manager) release(count *int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	*count--
	if m.draining {
		close(m.ended)
		m.ended = make(chan struct{})
	}
}
