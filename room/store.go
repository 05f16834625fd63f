package room

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// How a room outlives its process:
//
//	saving.go      when a checkpoint is taken, between two ticks
//	checkpoint.go  what it holds
//	record.go      its bytes, with the room's owner and epoch
//	writer.go      writes it, on another goroutine, by compare-and-swap
//	handoff.go     stops a room with a last checkpoint
//	ending.go      what becomes of the record when a room stops
//	leftover.go    removes it later, if the store is down
//	adopt.go       takes a record over
//	restore.go     makes a room of it
//	startup.go     adopts every record, on a server that is on its own

const (
	roomsCollection    = "rooms"
	setAsideCollection = "rooms-set-aside"

	// storeTimeout ends one call of the store.
	storeTimeout = 10 * time.Second
	// storePatience is how long players, or a shutdown, wait for the store.
	storePatience = 3 * time.Second
	// storeRetry is the pause after a call that failed.
	storeRetry = 500 * time.Millisecond
	// maxStoreCalls bounds the threads that wait for a disk.
	maxStoreCalls = 32
)

// Store is where checkpoints are kept. It has the methods and the rules of
// store.Store; that package has one in a folder, and one on SQL.
type Store interface {
	Get(ctx context.Context, collection, name string) (value []byte, version uint64, err error)
	Put(ctx context.Context, collection, name string, value []byte, expected uint64) (version uint64, ok bool, err error)
	Delete(ctx context.Context, collection, name string, expected uint64) (ok bool, err error)
	List(ctx context.Context, collection string) (names []string, err error)
}

// storage is a manager's store, and what its rooms share in using it.
type storage struct {
	store Store
	node  string

	ctx        context.Context // ends storePatience after Shutdown
	stop       context.CancelFunc
	calls      chan struct{} // has an element for each call of a writer
	unsaveable sync.Map      // each *Kind whose game has turned out to be no Saver
	restoring  restoring
	leftovers  leftovers
	// By room id, the Record of a take that failed, and may have happened all the same.
	unsureTakes sync.Map

	written, failed, slow, setAside atomic.Uint64
}

func newStorage(store Store, node string) *storage {
	s := &storage{store: store, node: node, calls: make(chan struct{}, maxStoreCalls)}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.restoring.tried = make(chan struct{})
	return s
}

func (s *storage) keeps(kind *Kind) bool {
	_, unsaveable := s.unsaveable.Load(kind)
	return !unsaveable
}

// Store returns the manager's store, or nil.
func (m *Manager) Store() Store {
	s := m.storage.Load()
	if s == nil {
		return nil
	}
	return s.store
}

// SetStore is for a [Directory], not for games.
// It is [Options.Store] for a node of a cluster, whose name becomes the
// [Record.Owner] of its rooms. A nil store keeps the one that the manager has.
// Call it before serving clients: rooms that are open go on as they began.
func (m *Manager) SetStore(store Store, node string) {
	if store == nil {
		store = m.Store()
	}
	if store == nil {
		return
	}
	s := newStorage(store, cmp.Or(node, m.mark))
	m.storage.Store(s)
	context.AfterFunc(m.ctx, func() { time.AfterFunc(storePatience, s.stop) })
}

// Record is for a [Directory], not for games. It returns the store's record of a room.
// The error is [NotFound], or wraps [Unavailable]. A record too damaged to read has only
// its Room.
func (m *Manager) Record(ctx context.Context, roomID string) (Record, error) {
	found, err := m.storage.Load().read(ctx, properRoomID(roomID))
	return found.header.Record, err
}

// Stored is for a [Directory], not for games. It returns the ids of the rooms that have
// a record. An error wraps [Unavailable].
func (m *Manager) Stored(ctx context.Context) (roomIDs []string, err error) {
	return m.storage.Load().list(ctx)
}

// stored is a value of the rooms collection, as it was read.
type stored struct {
	value    []byte
	version  uint64
	header   header
	body     []byte
	released bool  // before this node took it, it had no owner
	fault    error // why the value cannot be used
}

// read is safe on nil, which has no records.
func (s *storage) read(ctx context.Context, id string) (stored, error) {
	if s == nil || !isRoomID(id) {
		return stored{}, NotFound
	}
	value, version, err := s.store.Get(ctx, roomsCollection, recordName(id))
	if err != nil {
		return stored{}, unavailable(err)
	}
	if version == 0 {
		return stored{}, NotFound
	}
	found := stored{value: value, version: version}
	found.header, found.body, found.fault = decodeRecord(value)
	if found.fault == nil && found.header.Room != id {
		found.fault = fmt.Errorf("it is the checkpoint of room %.20q", found.header.Room)
	}
	found.header.Room = id
	return found, nil
}

// list is safe on nil.
func (s *storage) list(ctx context.Context) (ids []string, err error) {
	if s == nil {
		return nil, nil
	}
	names, err := s.store.List(ctx, roomsCollection)
	if err != nil {
		return nil, unavailable(err)
	}
	for _, name := range names {
		ids = append(ids, properRoomID(name))
	}
	return ids, nil
}

func recordName(id string) string { return strings.ToLower(id) }

// isRoomID keeps a client's text from a store, which would answer it with an error.
func isRoomID(id string) bool {
	return len(id) == roomIDLength && strings.Trim(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") == ""
}

func unavailable(cause error) error {
	return fmt.Errorf("%w: the store failed: %w", Unavailable, cause)
}

// sleep reports false if the context ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
