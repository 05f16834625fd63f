package world

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room/store"
)

// A ledger reads and writes records. It knows nothing of rooms or of the game's type.
//
// A store changes one value at a time, so several saves are written as one in three steps:
//
//  1. Each record gets its new content as a trade, beside the old.
//  2. One value is created under the trade's id. This is the moment at which all of them change.
//  3. Each record's trade becomes its content, and the value is deleted.
//
// Whoever finds a trade in a record tries to create that value first, as aborted. Only one of the two can succeed.
type ledger struct {
	store      store.Store
	collection string
}

// The outcomes of a trade, as they are stored.
const (
	committed = `"committed"`
	aborted   = `"aborted"`
)

var errLeaseLost = errors.New("another room has taken the save")

// A lease is a room's right to write one record. One goroutine uses it at a time.
type lease struct {
	name   string
	holder holder
	// The record as it is stored. Its version is 0 when that is unknown, as after an error.
	record  record
	version uint64
	settled []string // the ids of the unfinished trades that were found in it
}

// A change is what to do with a leased record.
type change struct {
	lease   *lease
	content *content // nil keeps what is stored
	release bool
	err     error // the outcome
}

func (l ledger) trades() string { return l.collection + "-trades" }

// read returns a record and its version, which is 0 if there is none.
func (l ledger) read(ctx context.Context, name string) (record, uint64, error) {
	stored, version, err := l.store.Get(ctx, l.collection, name)
	if err != nil || version == 0 {
		return record{}, 0, err
	}
	r, err := decodeRecord(stored)
	return r, version, err
}

// settle returns the record without its trade. It aborts one that is under way, so only the holder may call it, or
// anybody once the record is not held.
func (l ledger) settle(ctx context.Context, r record) (record, error) {
	if r.Trade == nil {
		return r, nil
	}
	_, created, err := l.store.Put(ctx, l.trades(), r.Trade.ID, []byte(aborted), 0)
	if err != nil {
		return record{}, err
	}
	if !created {
		outcome, _, err := l.store.Get(ctx, l.trades(), r.Trade.ID)
		if err != nil {
			return record{}, err
		}
		// If it is gone, step 3 has changed the record, and the caller's write will fail.
		if string(outcome) == committed {
			r.content = r.Trade.content
		}
	}
	r.Trade = nil
	return r, nil
}

// put replaces the record that the lease has read.
func (l ledger) put(ctx context.Context, ls *lease, r record) (ok bool, err error) {
	r.Format = recordFormat
	value, err := json.Marshal(r)
	if err != nil {
		return false, err
	}
	version, ok, err := l.store.Put(ctx, l.collection, ls.name, value, ls.version)
	if !ok || err != nil {
		ls.version = 0
		return false, err
	}
	ls.record = r
	ls.version = version
	return true, nil
}

// reread fails with errLeaseLost unless the record is still the lease's.
func (l ledger) reread(ctx context.Context, ls *lease) error {
	r, version, err := l.read(ctx, ls.name)
	if errors.Is(err, BadSave) || errors.Is(err, NewerSave) {
		return fmt.Errorf("%w: %w", errLeaseLost, err)
	}
	if err != nil {
		return err
	}
	// A later epoch is this same room, restored elsewhere.
	if r.Holder == nil || r.Holder.Lease != ls.holder.Lease || r.Holder.Epoch > ls.holder.Epoch {
		return errLeaseLost
	}
	ls.record, err = l.settle(ctx, r)
	if err != nil {
		return err
	}
	if r.Trade != nil && !slices.Contains(ls.settled, r.Trade.ID) {
		ls.settled = append(ls.settled, r.Trade.ID)
	}
	ls.version = version
	return nil
}

// update edits a record for as long as the lease holds.
func (l ledger) update(ctx context.Context, ls *lease, edit func(*record)) error {
	for {
		if ls.version == 0 {
			err := l.reread(ctx, ls)
			if err != nil {
				return err
			}
		}
		r := ls.record
		r.Holder = &ls.holder
		edit(&r)
		ok, err := l.put(ctx, ls, r)
		if ok || err != nil {
			return err
		}
	}
}

// write makes one change by itself.
func (l ledger) write(ctx context.Context, c *change) error {
	return l.update(ctx, c.lease, func(r *record) {
		r.Trade = nil
		if c.content != nil {
			r.content = *c.content
		}
		if c.release {
			r.Holder = nil
		}
	})
}

// writeTogether gives every record its content, or none. It returns nil once that is durable. Even then a change may
// have an error of its own, from step 3, and must be made again.
func (l ledger) writeTogether(ctx context.Context, changes []*change) error {
	if len(changes) == 1 {
		changes[0].err = l.write(ctx, changes[0])
		return changes[0].err
	}
	id := strings.ToLower(rand.Text())
	err := inParallel(changes, func(c *change) error {
		return l.update(ctx, c.lease, func(r *record) { r.Trade = &trade{ID: id, content: *c.content} })
	})
	var version uint64
	if err == nil {
		version, err = l.commit(ctx, id)
	}
	if err != nil {
		for _, c := range changes {
			c.lease.version = 0 // so that the next write settles this trade
		}
		return err
	}
	err = inParallel(changes, func(c *change) error { return l.write(ctx, c) })
	if err == nil {
		_, _ = l.store.Delete(ctx, l.trades(), id, version) // no record names it, so it does no harm if it stays
	}
	for _, c := range changes {
		l.forgetAborted(ctx, c.lease)
	}
	return nil
}

// forgetAborted is for a lease whose trade has been committed. That took in every side of the room's aborted trades, so
// no record names those any more, and a late step 2 would change nothing. An outcome that stays does no harm.
func (l ledger) forgetAborted(ctx context.Context, ls *lease) {
	for _, id := range ls.settled {
		outcome, version, err := l.store.Get(ctx, l.trades(), id)
		if err == nil && string(outcome) == aborted {
			_, _ = l.store.Delete(ctx, l.trades(), id, version)
		}
	}
	ls.settled = nil
}

func (l ledger) commit(ctx context.Context, id string) (version uint64, err error) {
	version, ok, err := l.store.Put(ctx, l.trades(), id, []byte(committed), 0)
	if err == nil && !ok {
		return 0, errors.New("another room aborted the trade")
	}
	return version, err
}

// inParallel gives each change the outcome of do, and returns the first error.
func inParallel(changes []*change, do func(*change) error) error {
	var running sync.WaitGroup
	for _, c := range changes {
		running.Go(func() { c.err = do(c) })
	}
	running.Wait()
	for _, c := range changes {
		if c.err != nil {
			return c.err
		}
	}
	return nil
}
