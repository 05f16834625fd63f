package room

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"sync"
	"time"
)

// slowWrite is how long a write may take before it is logged and counted.
const slowWrite = time.Second

// writer makes one room's changes to its record, in order, on a goroutine that
// runs only while there is one to make. A later change replaces one that waits,
// so a slow store costs no memory and no tick.
type writer struct {
	room       *Room
	storage    *storage
	name       string        // its header.Writer
	blank      []byte        // a record with no checkpoint in it
	rolledBack bool          // see Room.RolledBack
	lost       chan struct{} // closed once the record is another's

	mu      sync.Mutex
	next    *change
	latest  change   // the last that was submitted
	durable []func() // to call once next is
	running bool
	failing bool   // the last attempt failed
	tooSlow bool   // it took longer than a hand-off would wait
	version uint64 // of the record, or 0 while there is none

	// Only the running goroutine uses these.
	unsure bool // an attempt failed, and may have happened all the same
	slow   bool
}

// change puts a value, or else removes the record.
type change struct {
	value    []byte
	setAside bool   // keep a copy of what is removed
	spoilt   []byte // a value to set aside before this one is put
}

func newWriter(r *Room, s *storage, h header) *writer {
	return &writer{room: r, storage: s, name: h.Writer, blank: encodeRecord(h, nil), lost: make(chan struct{})}
}

// begin is for a record that exists already.
func (w *writer) begin(own stored) {
	w.rolledBack = !own.released
	w.version = own.version
	w.latest = change{value: own.value}
}

// submit returns at once. durable may be nil, and is not called if the record is lost.
func (w *writer) submit(c change, durable func()) {
	release := w.room.manager.Hold()
	w.mu.Lock()
	w.latest = c
	started := w.start(durable, release)
	w.mu.Unlock()
	if !started {
		release()
	}
}

// submitAgain repeats the latest change, and reports false if that puts no value.
func (w *writer) submitAgain(durable func()) bool {
	release := w.room.manager.Hold()
	w.mu.Lock()
	puts := w.latest.value != nil
	started := puts && w.start(durable, release)
	w.mu.Unlock()
	if !started {
		release()
	}
	return puts
}

// start needs w.mu. It reports whether it began a goroutine, which will call release.
func (w *writer) start(durable, release func()) bool {
	if isClosed(w.lost) {
		return false
	}
	w.next = new(w.latest)
	if durable != nil {
		w.durable = append(w.durable, durable)
	}
	if w.running {
		return false
	}
	w.running = true
	go w.run(release)
	return true
}

func (w *writer) run(release func()) {
	defer release()
	for {
		w.mu.Lock()
		c := w.next
		durable := w.durable
		w.running = c != nil
		w.mu.Unlock()
		if c == nil {
			return
		}
		err := w.attempt(*c)
		switch {
		case err == nil:
			w.finish(c, durable)
		case errors.Is(err, Moved):
			w.lose()
		case c.value == nil:
			w.removeLater(c.setAside)
			w.finish(c, nil)
		case !sleep(w.storage.ctx, storeRetry):
			w.room.logger.Error("the room's last change did not reach the store", "error", err)
			w.finish(c, nil)
		}
	}
}

func (w *writer) finish(c *change, durable []func()) {
	w.mu.Lock()
	if w.next == c {
		w.next = nil
	}
	w.durable = w.durable[len(durable):]
	w.mu.Unlock()
	for _, f := range durable {
		f()
	}
}

// attempt makes one try, and logs and counts how the store did.
func (w *writer) attempt(c change) error {
	s := w.storage
	began := time.Now()
	err := w.applyInTurn(c)
	took := time.Since(began)

	m := w.room.manager
	failing := err != nil && !errors.Is(err, Moved)
	slow := took > slowWrite && !failing
	w.mu.Lock()
	wasFailing := w.failing
	w.failing = failing
	wasTooSlow := w.tooSlow
	w.tooSlow = took >= storePatience
	w.mu.Unlock()
	if wasTooSlow {
		w.room.signal() // it may be waiting to be handed off
	}
	switch {
	case failing && !wasFailing:
		m.warn("the store failed; the game goes on, and saving is tried again", "room", w.room.id, "error", err)
	case wasFailing && err == nil:
		m.warn("the store works again", "room", w.room.id)
		w.room.signal() // it may be waiting to be handed off
	case slow && !w.slow:
		m.warn("the store is slow, so checkpoints are older than they should be", "room", w.room.id, "took", took)
	}
	if failing {
		s.failed.Add(1)
	}
	if slow {
		s.slow.Add(1)
	}
	w.slow = slow
	w.unsure = failing
	return err
}

func (w *writer) applyInTurn(c change) error {
	s := w.storage
	select {
	case s.calls <- struct{}{}:
		defer func() { <-s.calls }()
	case <-time.After(storeTimeout):
		return errors.New("other rooms' writes have not returned")
	}
	ctx, cancel := context.WithTimeout(s.ctx, storeTimeout)
	defer cancel()
	return w.apply(ctx, c)
}

// apply returns Moved if the record is no longer this writer's.
func (w *writer) apply(ctx context.Context, c change) error {
	s := w.storage
	id := w.room.id
	if c.value == nil {
		return w.remove(ctx, c.setAside)
	}
	if c.spoilt != nil {
		err := s.copyAside(ctx, recordName(id), c.spoilt)
		if err != nil {
			return err
		}
	}
	// A write that expects no record can happen late, even after the room has ended
	// and removed its record. So it must hold nothing that could be revived.
	if w.version == 0 {
		err := w.put(ctx, w.blank)
		if err != nil {
			return err
		}
	}
	err := w.put(ctx, c.value)
	if err == nil {
		s.written.Add(1)
	}
	return err
}

func (w *writer) put(ctx context.Context, value []byte) error {
	s := w.storage
	name := recordName(w.room.id)
	version, ok, err := s.store.Put(ctx, roomsCollection, name, value, w.version)
	if err == nil && !ok {
		// An attempt that failed earlier may have happened, then or since.
		var found stored
		found, err = s.readOwn(ctx, w.room.id, w.name)
		if err == nil {
			version, ok, err = s.store.Put(ctx, roomsCollection, name, value, found.version)
		}
	}
	if err != nil {
		return err
	}
	if !ok {
		return errChanged
	}
	w.mu.Lock()
	w.version = version
	w.mu.Unlock()
	return nil
}

var errChanged = errors.New("the record changed while it was being written")

func (w *writer) remove(ctx context.Context, setAside bool) error {
	if w.version == 0 && !w.unsure {
		return nil
	}
	return w.storage.removeOwn(ctx, w.room.id, w.name, setAside)
}

// removeOwn does nothing if the record is gone, or is another writer's.
func (s *storage) removeOwn(ctx context.Context, roomID, writer string, setAside bool) error {
	found, err := s.readOwn(ctx, roomID, writer)
	if errors.Is(err, Moved) {
		return nil
	}
	if err != nil {
		return err
	}
	return s.remove(ctx, found, setAside)
}

// remove returns errChanged if the record is no longer the one that was found.
func (s *storage) remove(ctx context.Context, found stored, setAside bool) error {
	name := recordName(found.header.Room)
	if setAside {
		err := s.copyAside(ctx, name, found.value)
		if err != nil {
			return unavailable(err)
		}
	}
	ok, err := s.store.Delete(ctx, roomsCollection, name, found.version)
	if err != nil {
		return unavailable(err)
	}
	if !ok {
		return errChanged
	}
	if setAside {
		s.setAside.Add(1)
	}
	return nil
}

func (s *storage) copyAside(ctx context.Context, name string, value []byte) error {
	// The checksum makes a second try find the first one's copy, and no other.
	copyName := fmt.Sprintf("%s-%08x", name, crc32.ChecksumIEEE(value))
	_, _, err := s.store.Put(ctx, setAsideCollection, copyName, value, 0)
	return err
}

// readOwn returns Moved if there is no record too: the room may have ended on another node.
func (s *storage) readOwn(ctx context.Context, roomID, writer string) (stored, error) {
	found, err := s.read(ctx, roomID)
	if errors.Is(err, NotFound) || err == nil && found.header.Writer != writer {
		return stored{}, Moved
	}
	return found, err
}

// lose stops the room, whose record another has taken.
func (w *writer) lose() {
	w.mu.Lock()
	close(w.lost)
	w.next = nil
	w.durable = nil
	w.mu.Unlock()
	r := w.room
	r.enqueue(func() {
		r.logger.Warn("another server has taken the room over, so it stops here", "reason", Moved)
		r.stop(lost)
	})
}

func (w *writer) isFailing() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.failing
}

func (w *writer) isTooSlow() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.tooSlow
}

// latestValue is nil if the room has no record, or is to have none.
func (w *writer) latestValue() []byte {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.latest.value
}
