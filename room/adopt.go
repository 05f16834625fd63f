package room

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
)

const (
	// maxTries sets aside a checkpoint that keeps taking the whole process down.
	maxTries = 8
	// maxTriesOfWorld is how often in a row a persistent room restarts after a panic.
	maxTriesOfWorld = 3
)

// Adopt is for a [Directory], not for games. It takes a room over from the store, and
// runs it here from its checkpoint. Its members are dropped, and can resume with the
// seat tokens that they have. If the room is here already, Adopt returns it.
//
// mayTake judges the record, which cannot change before it is taken; nil takes any.
// An owner that still runs the room stops it before it can write again.
//
// The error is or wraps [NotFound], [Draining], [Moved] if mayTake said no or
// another node was faster, [BadCheckpoint] if the checkpoint was set aside, or
// [Unavailable]. After the last, the record may name this node all the same.
//
// A node of a cluster also leaves a room to the others: with [Overloaded],
// [TooManyRooms], or errors.ErrUnsupported for a kind that it lacks.
func (m *Manager) Adopt(ctx context.Context, roomID string, mayTake func(Record) bool) (*Room, error) {
	id := properRoomID(roomID)
	done, err := m.beginAdopting(ctx, id)
	if err != nil {
		return nil, err
	}
	defer done()
	if r := m.Room(id); r != nil {
		return r, nil
	}
	err = m.whyNotAdopt()
	if err != nil {
		return nil, err
	}
	s := m.storage.Load()
	found, err := s.read(ctx, id)
	if err != nil {
		return nil, err
	}
	if mayTake != nil && !mayTake(found.header.Record) {
		return nil, Moved
	}
	if found.fault == nil && len(found.body) == 0 {
		return nil, orElse(s.remove(ctx, found, false), NotFound)
	}
	from, err := m.examine(found)
	if errors.Is(err, errors.ErrUnsupported) && !m.alone() {
		return nil, err
	}
	if err != nil {
		return nil, m.setAside(ctx, found, err)
	}
	err = s.take(ctx, &found)
	if err != nil {
		return nil, err
	}
	r, restored := m.reopen(s, found, from)
	select {
	case err = <-restored:
	case <-ctx.Done():
		err = fmt.Errorf("%w: the game is still loading: %w", Unavailable, ctx.Err())
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// RolledBack reports whether the room was restored after a crash, and not handed off.
// Its players may then have seen things that, for the game, have yet to happen.
func (r *Room) RolledBack() bool { return r.keeper != nil && r.keeper.writer.rolledBack }

func (m *Manager) whyNotAdopt() error {
	alone := m.alone()
	m.mu.Lock()
	defer m.mu.Unlock()
	switch most := m.options.MaxRooms; {
	case m.draining:
		return Draining
	case alone: // nobody else would take it
		return nil
	case m.load.overloaded:
		return Overloaded
	case most > 0 && len(m.rooms) >= most:
		return TooManyRooms
	}
	return nil
}

func (m *Manager) alone() bool {
	_, alone := m.Directory().(oneNode)
	return alone
}

// beginAdopting waits for any other Adopt of that room, which would else lose it to this one.
func (m *Manager) beginAdopting(ctx context.Context, id string) (done func(), err error) {
	mine := make(chan struct{})
	for {
		other, busy := m.adopting.LoadOrStore(id, mine)
		if !busy {
			break
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, fmt.Errorf("%w: %w", Unavailable, ctx.Err())
		}
	}
	release := m.Hold() // so that a drain waits for the room, and hands it on
	return func() {
		m.adopting.Delete(id)
		close(mine)
		release()
	}, nil
}

// checkpoint is a stored value that this program can try to restore.
type checkpoint struct {
	kind *Kind
	room *savedRoom
	game []byte
}

func (m *Manager) examine(found stored) (from checkpoint, err error) {
	if found.fault != nil {
		return from, found.fault
	}
	i := slices.IndexFunc(m.kinds, func(k Kind) bool { return k.Name == found.header.Kind })
	if i < 0 {
		return from, fmt.Errorf("%w: this program has no kind of game %.40q", errors.ErrUnsupported, found.header.Kind)
	}
	if found.header.Tries >= maxTries {
		return from, fmt.Errorf("the server has died soon after restoring it, %d times in a row", found.header.Tries)
	}
	from.kind = &m.kinds[i]
	from.room, from.game, err = decodeBody(found.body)
	if err != nil || !from.kind.Zoned {
		return from, err
	}
	_, err = from.kind.properties(nil, from.room.Properties)
	if err != nil {
		return from, fmt.Errorf("this program no longer has the zone: %w", err)
	}
	return from, nil
}

func (m *Manager) setAside(ctx context.Context, found stored, cause error) error {
	err := m.storage.Load().remove(ctx, found, true)
	if err != nil {
		return orElse(err, nil)
	}
	id := found.header.Room
	m.options.Logger.Error("a checkpoint is set aside", "room", id, "reason", BadCheckpoint, "error", cause)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.losses.add(id, BadCheckpoint)
	return fmt.Errorf("%w: %w", BadCheckpoint, cause)
}

// orElse turns the outcome of storage.remove into an error of Adopt.
func orElse(err, removed error) error {
	switch {
	case err == nil:
		return removed
	case errors.Is(err, errChanged):
		return Moved
	}
	return err
}

// take makes this node the owner, and updates found.
func (s *storage) take(ctx context.Context, found *stored) error {
	h := &found.header
	found.released = h.Owner == ""
	h.Owner = s.node
	h.Epoch++
	h.Asleep = false
	h.Writer = rand.Text()
	h.Tries++
	found.value = encodeRecord(*h, found.body)
	version, ok, err := s.store.Put(ctx, roomsCollection, recordName(h.Room), found.value, found.version)
	if err != nil {
		s.unsureTakes.Store(h.Room, h.Record)
		return unavailable(err)
	}
	if !ok {
		return Moved
	}
	s.unsureTakes.Delete(h.Room)
	found.version = version
	return nil
}

// adoptAgain restarts a room of this node, however long the store is down.
func (m *Manager) adoptAgain(was Record) {
	stillMine := func(now Record) bool { return now.Owner == was.Owner }
	for {
		ctx, cancel := context.WithTimeout(m.ctx, storeTimeout)
		_, err := m.Adopt(ctx, was.Room, stillMine)
		cancel()
		passing := errors.Is(err, Unavailable) || errors.Is(err, Overloaded) || errors.Is(err, TooManyRooms)
		if !passing || !sleep(m.ctx, storeRetry) {
			return
		}
	}
}
