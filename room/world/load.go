package world

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"golang.org/x/time/rate"

	"github.com/gridtick/gridtick/room"
)

const (
	// loadPatience is how long a player waits for the store, or for another room to give up its save.
	loadPatience = 5 * time.Second

	firstPause, longestPause = 2 * time.Millisecond, 250 * time.Millisecond
)

// warnings keeps a store that is down from filling the log.
var warnings = rate.Sometimes{First: 10, Interval: time.Second}

var errHeld = errors.New("another room has the save")

// notAdmitted carries the game's own error past those of the store.
type notAdmitted struct{ error }

// Load implements room.RoomSaves.
func (k *keeper[S]) Load(ctx context.Context, req room.Request) error {
	patience, cancel := context.WithTimeout(ctx, loadPatience)
	defer cancel()
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := k.tryLoad(ctx, req)
		own, refused := errors.AsType[notAdmitted](err)
		final := errors.Is(err, BadSave) || errors.Is(err, NewerSave) || errors.Is(err, NoIdentity)
		switch {
		case err == nil:
			return nil
		case refused:
			return own.error
		case errors.Is(err, errHeld):
			if !sleep(patience, pause) {
				return room.AlreadyInRoom
			}
		case final, req.Transfer == nil, !sleep(patience, pause): // one who has left a room has nowhere else to wait
			return refusal(k.manager, req.Identity, err)
		}
	}
}

func (k *keeper[S]) tryLoad(ctx context.Context, req room.Request) error {
	name := nameOf(req.Identity.ID)
	if k.isLoaded(name) {
		return nil
	}
	stored, version, err := k.world.read(ctx, k.manager, req.Identity)
	if err != nil {
		return err
	}
	// What this room has is in its entries, which claim looks at.
	if h := stored.Holder; h != nil && (h.Room != k.holder.Room || h.Life != k.holder.Life) {
		held, err := isHeld(ctx, k.manager, stored)
		if err != nil {
			return err
		}
		if held {
			return errHeld
		}
	}
	e := &entry[S]{keeper: k, busy: true, lease: lease{name: name, holder: k.holder, version: version}}
	e.lease.holder.Lease = rand.Text()
	if !k.add(e) {
		return errHeld
	}
	claimed := false
	defer func() { k.finishLoading(e, claimed) }() // also if the game's own functions panic
	err = k.claim(ctx, e, req, stored)
	claimed = err == nil
	return err
}

// claim reads the save before it writes anything, so one that cannot be read is left alone.
func (k *keeper[S]) claim(ctx context.Context, e *entry[S], req room.Request, stored record) error {
	w := k.world
	stored, err := k.ledger.settle(ctx, stored)
	if err != nil {
		return err
	}
	if e.lease.version == 0 {
		var first S
		if w.options.NewSave != nil {
			first = w.options.NewSave(req.Identity)
		}
		stored = record{Identity: req.Identity.ID, content: w.encode(&first, "")}
	}
	e.value, err = w.decode(stored.content)
	if err != nil {
		return err
	}
	err = k.admit(ctx, e, req, stored)
	if err != nil {
		return notAdmitted{err}
	}
	stored.Holder = &e.lease.holder
	e.mayHold = true
	ok, err := k.ledger.put(ctx, &e.lease, stored)
	if err == nil && !ok {
		e.mayHold = false
		return errHeld
	}
	return err
}

func (k *keeper[S]) admit(ctx context.Context, e *entry[S], req room.Request, stored record) error {
	o := &k.world.options
	wrongZone := k.zone != "" && !o.AnyZone && k.zone != k.world.homeOf(stored.content)
	switch {
	case req.Transfer != nil:
		return nil
	case wrongZone && req.QuickMatch:
		k.undoDoor(ctx, e, stored)
		return room.Unavailable
	case wrongZone:
		return WrongZone
	case o.Admit != nil:
		return o.Admit(ctx, req.Identity, e.value)
	}
	return nil
}

// undoDoor is for a login that was routed here because the save named this room as its holder, though a crash or a
// timeout had kept the player from arriving. With no holder, the next login is routed to the zone before the door.
func (k *keeper[S]) undoDoor(ctx context.Context, e *entry[S], stored record) {
	if stored.Holder != nil {
		stored.Holder = nil
		_, _ = k.ledger.put(ctx, &e.lease, stored) // if it fails, the next login comes here too
	}
}

// isLoaded is true for a second login that arrives beside the first.
func (k *keeper[S]) isLoaded(name string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	e := k.entries[name]
	return e != nil && e.loaded() && e.released == nil
}

func (k *keeper[S]) add(e *entry[S]) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.closed || k.entries[e.lease.name] != nil {
		return false
	}
	k.entries[e.lease.name] = e
	k.running.Add(1)
	k.arm()
	return true
}

func (k *keeper[S]) finishLoading(e *entry[S], claimed bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	defer k.running.Done()
	e.busy = false
	switch {
	case claimed:
		e.stored = e.lease.record.content
		e.content = e.stored
		e.loadedAt = time.Now()
	case e.mayHold: // the store failed, and the write may have happened all the same
		e.void = true
		k.beginRelease(e)
		k.flushSoon()
	default:
		k.drop(e)
	}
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
