package room

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
)

// restoring is the progress of Manager.Restore.
type restoring struct {
	once  sync.Once
	tried chan struct{} // closed when each record has had one try

	mu      sync.Mutex
	listed  bool
	pending map[string]bool
	err     error
}

// Restore brings back the rooms in the store, as a server that is on its own does
// when it starts. lobby.Server calls it, and so does the first client that resumes.
// It does nothing with no store, in a cluster, or once it has succeeded.
//
// A checkpoint that cannot be used is logged and set aside, and is no error. If the
// store fails, the error wraps [Unavailable], and the manager goes on trying.
func (m *Manager) Restore(ctx context.Context) error {
	s := m.storage.Load()
	if s == nil || !m.alone() {
		return nil
	}
	progress := &s.restoring
	progress.once.Do(func() { go m.restoreAll(s) })
	select {
	case <-progress.tried:
	case <-ctx.Done():
		return unavailable(ctx.Err())
	}
	progress.mu.Lock()
	defer progress.mu.Unlock()
	return progress.err
}

func (m *Manager) restoreAll(s *storage) {
	progress := &s.restoring
	try := func() error {
		err := m.restorePending(s)
		progress.mu.Lock()
		defer progress.mu.Unlock()
		progress.err = err
		if err != nil {
			s.failed.Add(1)
		}
		return err
	}
	err := try()
	close(progress.tried)
	if err != nil {
		m.options.Logger.Error("rooms could not be restored yet; trying on", "error", err)
	}
	for err != nil && sleep(m.ctx, storeRetry) {
		err = try()
	}
}

func (m *Manager) restorePending(s *storage) error {
	progress := &s.restoring
	if !progress.listed {
		ctx, cancel := context.WithTimeout(m.ctx, storeTimeout)
		defer cancel()
		ids, err := s.list(ctx)
		if err != nil {
			return err
		}
		progress.mu.Lock()
		progress.listed = true
		progress.pending = map[string]bool{}
		for _, id := range ids {
			progress.pending[id] = true
		}
		progress.mu.Unlock()
	}

	var failure error
	var group sync.WaitGroup
	slots := make(chan struct{}, maxStoreCalls)
	for _, id := range slices.Sorted(maps.Keys(progress.pending)) {
		slots <- struct{}{}
		group.Go(func() {
			ctx, cancel := context.WithTimeout(m.ctx, storeTimeout)
			defer cancel()
			_, err := m.Adopt(ctx, id, func(record Record) bool { return !record.Asleep })
			<-slots
			progress.mu.Lock()
			defer progress.mu.Unlock()
			if errors.Is(err, Unavailable) {
				failure = err
			} else {
				delete(progress.pending, id)
			}
		})
	}
	group.Wait()
	return failure
}

// awaitRestore returns Unavailable while the room may yet come back on this node.
func (m *Manager) awaitRestore(ctx context.Context, roomID string) error {
	s := m.storage.Load()
	if s == nil || m.Room(roomID) != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, storePatience)
	defer cancel()
	err := m.Restore(ctx)
	progress := &s.restoring
	progress.mu.Lock()
	defer progress.mu.Unlock()
	if err != nil && (!progress.listed || progress.pending[roomID]) || m.Draining() {
		return Unavailable
	}
	return nil
}

// restoredWorld returns a persistent room that was restored, and that no call of
// Create has been given yet. The caller holds m.mu.
func (m *Manager) restoredWorld(kind *Kind, properties map[string]string, private bool) *Room {
	if !kind.Persistent || m.storage.Load() == nil {
		return nil
	}
	var world *Room
	for _, r := range m.rooms {
		l := &r.listing
		if !l.restored {
			continue
		}
		// The checkpoint lacks a property that this program has added.
		same := r.kind == kind && l.Private == private && Info{Properties: properties}.matches(l.Properties)
		if same && (world == nil || len(l.Properties) > len(world.listing.Properties)) {
			world = r
		}
	}
	return world
}

// SpareWorld is for a [MovingDirectory], not for games.
// It returns the id of a persistent room that this node
// has adopted and [Manager.Create] would return for the request, or "". The function
// hands that room off as in MovingDirectory.Move, unless Create has returned it by then.
func (m *Manager) SpareWorld(req Request) (roomID string, release func() error) {
	kind, properties, err := m.resolve(req)
	if err != nil || !kind.Persistent {
		return "", nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	world := m.restoredWorld(kind, properties, req.Private)
	if world == nil {
		return "", nil
	}
	return world.id, func() error {
		m.mu.Lock()
		spare := world.listing.restored
		world.listing.restored = false
		m.mu.Unlock()
		if !spare {
			return NotFound
		}
		return world.release()
	}
}
