package room

import "sync"

// Hold makes [Manager.Drain] and [Manager.Shutdown] wait until release is
// called, even if the room closes first. It is for work that must finish
// before the process exits, such as saving a file. Call Hold on the room's
// goroutine, and release from any; calls after the first do nothing.
func (r *Room) Hold() (release func()) { return r.manager.Hold() }

// Hold is [Room.Hold] for work that belongs to no room of this node. It is safe
// from any goroutine.
func (m *Manager) Hold() (release func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.holds++
	return sync.OnceFunc(func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.holds--
		m.wakeWaiters()
	})
}
