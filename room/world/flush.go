package world

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/gridtick/gridtick/room"
)

const (
	// flushInterval leaves time for the checkpoint and the write, so that what is stored is at most 2 s old.
	flushInterval = 1400 * time.Millisecond
	// joinPatience is how long a save that has been loaded waits for its player.
	joinPatience = 2 * time.Second
	writeTimeout = 10 * time.Second
)

// A batch is saves as they were at one moment, to be written once a checkpoint of that moment is durable.
type batch[S any] struct {
	alone    []*change
	together []*change
	trades   uint64 // the calls of Together that it covers
	entries  map[*change]*entry[S]
}

// arm starts the timer that notices changes, and tries failed writes again. It needs k.mu.
func (k *keeper[S]) arm() {
	if k.timer != nil || k.closed || len(k.entries) == 0 {
		return
	}
	k.timer = time.AfterFunc(flushInterval, func() {
		post(k.room, func() {
			k.flush(true)
			k.mu.Lock()
			defer k.mu.Unlock()
			k.timer = nil
			k.arm()
		})
	})
}

// post runs f on the room's goroutine, unless the room closes first. Room.Post would refuse f while the game has filled
// the inbox, and then saves would go unwritten, or a trade unanswered.
func post(r *room.Room, f func()) {
	err := r.Post(f)
	if errors.Is(err, room.Busy) {
		postPastTheLimit(r, f)
	}
}

// postPastTheLimit gives f to room.Go as the callback of no work, since that callback is never refused. Trying Post
// again would not do: the game may keep the inbox full.
func postPastTheLimit(r *room.Room, f func()) {
	noWork := func(context.Context) (struct{}, error) { return struct{}{}, nil }
	done := func(struct{}, error) { f() }
	room.Go(r, noWork, done)
}

// flushSoon is for what somebody waits for: a trade, or a save to be given up. It needs k.mu.
func (k *keeper[S]) flushSoon() {
	if !k.posted {
		k.posted = true
		post(k.room, func() { k.flush(false) })
	}
}

// flush runs on the room's goroutine.
func (k *keeper[S]) flush(all bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.posted = false
	k.capture(func(e *entry[S]) bool { return all || e.trade != 0 })
	for _, e := range k.entries {
		if e.player == nil && e.loaded() && time.Since(e.loadedAt) >= joinPatience {
			k.beginRelease(e)
		}
	}
	b := k.collect(all)
	if len(b.entries) == 0 {
		return
	}
	// An error means that the room has no checkpoint, so there is none to be ahead of.
	k.room.Checkpoint(func(error) {
		k.running.Go(func() {
			ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
			defer cancel()
			k.write(ctx, b)
		})
	})
}

// collect marks as busy the entries that it takes. It needs k.mu.
func (k *keeper[S]) collect(all bool) *batch[S] {
	b := &batch[S]{trades: k.trades, entries: map[*change]*entry[S]{}}
	take := func(e *entry[S]) *change {
		c := &change{lease: &e.lease, release: e.released != nil}
		if !e.void {
			c.content = new(e.content)
		}
		e.busy = true
		b.entries[c] = e
		return c
	}
	// One trade may pass on what another brought, so all that are not durable are written as one.
	var trading []*entry[S]
	for _, e := range k.entries {
		changed := !e.void && !e.content.equal(e.stored)
		switch {
		case e.trade != 0:
			trading = append(trading, e)
		case e.busy:
		case e.released != nil, all && changed:
			b.alone = append(b.alone, take(e))
		}
	}
	if slices.ContainsFunc(trading, func(e *entry[S]) bool { return e.void }) {
		k.callOffTrades()
	} else if !slices.ContainsFunc(trading, func(e *entry[S]) bool { return e.busy }) {
		for _, e := range trading {
			b.together = append(b.together, take(e))
		}
	}
	return b
}

// write runs on any goroutine but the room's.
func (k *keeper[S]) write(ctx context.Context, b *batch[S]) {
	var writing sync.WaitGroup
	for _, c := range b.alone {
		writing.Go(func() {
			c.err = k.ledger.write(ctx, c)
			k.mu.Lock()
			defer k.mu.Unlock()
			k.noteWritten(b.entries[c], c)
		})
	}
	var err error
	if len(b.together) > 0 {
		err = k.ledger.writeTogether(ctx, b.together)
		k.noteTraded(b, err)
	}
	writing.Wait()
	for c, e := range b.entries {
		if e.wasGivenUp(c) {
			return // that is no failure, and any other shows again at the next try
		}
		if c.content != nil { // one with none may never have been held
			err = cmp.Or(err, c.err)
		}
	}
	k.report(err)
}

// wasGivenUp reports whether a write failed because the room's earlier life had made it. Nobody else could have taken a
// save that is in a checkpoint.
func (e *entry[S]) wasGivenUp(c *change) bool { return e.mayBeGone && errors.Is(c.err, errLeaseLost) }

// noteWritten needs k.mu.
func (k *keeper[S]) noteWritten(e *entry[S], c *change) {
	e.busy = false
	e.stored = content{}
	lost := errors.Is(c.err, errLeaseLost)
	switch {
	case c.err == nil && c.release, lost && e.player == nil && e.trade == 0:
		k.drop(e)
	case lost:
		k.putOut(e)
	case c.err != nil:
		return // the timer tries again
	case c.content != nil:
		e.stored = *c.content
	}
	if e.trade != 0 || e.released != nil && !c.release {
		k.flushSoon()
	}
}

func (k *keeper[S]) noteTraded(b *batch[S], err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, c := range b.together {
		e := b.entries[c]
		gaveUp := e.wasGivenUp(c) // after its trade
		if gaveUp || err == nil && e.trade <= b.trades {
			e.trade = 0
		}
		if err != nil && c.err == nil {
			c.err = errNotCommitted
		}
		k.noteWritten(e, c)
		if gaveUp {
			k.flushSoon()
		}
	}
	if err == nil {
		k.tellWaiters(b.trades, nil)
	}
}

var errNotCommitted = errors.New("the trade is not known to be committed")

// The functions below, up to report, need k.mu.

// putOut removes a player whose save will not be written.
func (k *keeper[S]) putOut(e *entry[S]) {
	e.void = true
	if p := e.player; p != nil {
		post(k.room, func() { k.room.Remove(p, room.Replaced) })
	}
}

// callOffTrades is for when one side cannot be written. Every side stays as it is in the store.
func (k *keeper[S]) callOffTrades() {
	for _, e := range k.entries {
		// With mayEnd, the room itself is a side: it may have what a save gave up.
		if e.trade != 0 || k.mayEnd {
			e.trade = 0
			k.putOut(e)
		}
	}
	if k.mayEnd {
		post(k.room, func() { k.room.Close(room.Replaced) })
	}
	k.tellWaiters(k.trades, room.Replaced)
}

func (k *keeper[S]) tellWaiters(trades uint64, err error) {
	n := 0
	for n < len(k.waiters) && k.waiters[n].trade <= trades {
		n++
	}
	told := k.waiters[:n]
	k.waiters = k.waiters[n:]
	if n > 0 {
		post(k.room, func() {
			for _, w := range told {
				w.done(err)
			}
		})
	}
}

// report logs when writing begins to fail, and when it works again.
func (k *keeper[S]) report(err error) {
	k.mu.Lock()
	was := k.failing
	k.failing = err != nil
	k.mu.Unlock()
	switch {
	case err != nil && !was:
		k.room.Logger().Warn("saves were not written; the game goes on, and writing is tried again", "error", err)
	case err == nil && was:
		k.room.Logger().Info("saves are written again")
	}
}
