package room

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
)

// CheckOwnership is for a [Directory], not for games. It writes the room's record again,
// to learn whether it is still this node's. If not, the room stops, and the error is
// [Moved]. If the context ends first, the error wraps [Unavailable]. A room with no
// record is its node's. It blocks, so call it from any goroutine but the room's.
func (r *Room) CheckOwnership(ctx context.Context) error {
	if r.keeper == nil {
		return nil
	}
	w := r.keeper.writer
	durable := make(chan struct{})
	recorded := w.submitAgain(func() { close(durable) })
	if !recorded {
		return nil
	}
	select {
	case <-durable:
		return nil
	case <-w.lost:
		return Moved
	case <-ctx.Done():
		return unavailable(ctx.Err())
	}
}

// CheckOwnership is for a [Directory], not for games.
// It stops each room that another node has taken over. A room finds
// that out when it next writes, but one that does not change writes nothing. So
// call it when this node may have been taken for dead. An error wraps [Unavailable].
func (m *Manager) CheckOwnership(ctx context.Context) error {
	m.mu.Lock()
	rooms := slices.Collect(maps.Values(m.rooms))
	m.mu.Unlock()
	outcomes := make([]error, len(rooms))
	var group sync.WaitGroup
	for i, r := range rooms {
		group.Go(func() { outcomes[i] = r.CheckOwnership(ctx) })
	}
	group.Wait()
	for _, err := range outcomes {
		if errors.Is(err, Unavailable) {
			return err
		}
	}
	return nil
}
