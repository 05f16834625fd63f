package world

import (
	"bytes"
	"context"
	"slices"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
)

const (
	// closePatience is how long a room that has closed goes on trying to write its saves.
	closePatience = 10 * time.Minute
	// shutdownPatience takes its place once the server is stopping.
	shutdownPatience = 3 * time.Second
)

// Close implements room.RoomSaves.
func (k *keeper[S]) Close(why room.Reason) {
	hasWork := k.stop()
	if !hasWork {
		return
	}
	release := k.manager.Hold()
	go func() {
		defer release()
		k.finish(why)
	}()
}

func (k *keeper[S]) stop() (hasWork bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.closed {
		return false
	}
	k.closed = true
	if k.timer != nil {
		k.timer.Stop()
	}
	for _, e := range k.entries {
		if e.player != nil {
			k.world.seated.Delete(e.player)
		}
	}
	return len(k.entries) > 0
}

func (k *keeper[S]) finish(why room.Reason) {
	ctx, cancel := context.WithTimeout(context.Background(), closePatience)
	defer cancel()
	stop := context.AfterFunc(k.manager.Context(), func() {
		sleep(ctx, shutdownPatience)
		cancel()
	})
	defer stop()
	k.running.Wait()

	saved, err := k.awaitEnd(ctx)
	// A zone that the game has closed may be open again already, under the same id and with other players.
	goesOn := why == room.Moved || saved != nil && (why == room.GamePanic || k.hasSaveIn(saved))
	switch {
	case err != nil:
	case !goesOn:
		k.giveUpAll()
		err = k.writeLast(ctx, false)
	case saved != nil && bytes.Equal(saved, k.encoded):
		// Its next life writes them too, but that may be long from now.
		err = k.writeLast(ctx, true)
	}
	if err != nil && !goesOn {
		k.room.Logger().Error("the room has closed, and its last changes to saves did not reach the store", "error", err)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, e := range k.entries {
		k.drop(e)
	}
}

// awaitEnd waits until the store shows whether the room goes on. If it does, the result is its checkpoint's saves.
func (k *keeper[S]) awaitEnd(ctx context.Context) (saved []byte, err error) {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		alive, saved, err := k.manager.SavesOf(ctx, k.holder.Room, k.holder.Life)
		if err == nil && !alive {
			return saved, nil
		}
		if !sleep(ctx, pause) {
			return nil, ctx.Err()
		}
	}
}

// hasSaveIn reports whether a checkpoint holds a save under one of this room's leases.
func (k *keeper[S]) hasSaveIn(saved []byte) bool {
	var entries []savedEntry
	_ = json.Unmarshal(saved, &entries) // what cannot be read will never be restored
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.ContainsFunc(entries, func(s savedEntry) bool {
		e := k.entries[s.Name]
		return e != nil && e.lease.holder.Lease == s.Lease
	})
}

// giveUpAll is for a room whose checkpoint is gone. From here on a login elsewhere can take any of its saves, so what
// has changed is written as one, or not at all.
func (k *keeper[S]) giveUpAll() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.trades++
	for _, e := range k.entries {
		if !e.void && !e.content.equal(e.stored) {
			e.trade = k.trades
		}
		e.player = nil
		e.mayBeGone = false
		k.beginRelease(e)
	}
}

// writeLast writes each save as it was last captured.
func (k *keeper[S]) writeLast(ctx context.Context, goesOn bool) error {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		// The next life has begun to write. Calling a trade off here would give up saves that it needs.
		if goesOn && k.hasLostASave() {
			return nil
		}
		b := k.collectLast()
		if len(b.entries) == 0 {
			return nil
		}
		k.write(ctx, b)
		if !sleep(ctx, pause) {
			return ctx.Err()
		}
	}
}

func (k *keeper[S]) hasLostASave() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, e := range k.entries {
		if e.void && e.loaded() {
			return true
		}
	}
	return false
}

func (k *keeper[S]) collectLast() *batch[S] {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, e := range k.entries {
		e.busy = false // it may have been waiting for a checkpoint
	}
	return k.collect(true)
}
