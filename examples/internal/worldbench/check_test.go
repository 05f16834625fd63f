package main

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/transport"
)

// checkpointsOnly is a store that can be made to write no saves, as one does that is too slow for a shutdown.
type checkpointsOnly struct {
	store.Store
	on atomic.Bool
}

func (s *checkpointsOnly) Put(ctx context.Context, collection, name string, value []byte, expected uint64) (uint64, bool, error) {
	if s.on.Load() && collection == "saves" {
		return 0, false, errors.New("too slow")
	}
	return s.Store.Put(ctx, collection, name, value, expected)
}

func TestOnlyACoinThatNoRestartBringsBackIsLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame("saves")
		disk := &checkpointsOnly{Store: &store.Memory{}}
		rooms := room.NewManager(&room.Options{Store: disk, Logger: slog.New(slog.DiscardHandler)}, g.kind())
		conn, _ := transport.Pipe(nil)
		err := rooms.Join(conn, room.Request{QuickMatch: true, Identity: room.Identity{ID: "bot-0"}}) // no other gets in
		if err != nil {
			t.Fatal(err)
		}
		synctest.Wait()

		disk.on.Store(true)
		zone := rooms.Room(rooms.Rooms()[0].ID)
		err = zone.Post(func() {
			g.world.Save(zone.Members()[0]).Coins++
			g.countCoin("bot-0")
		})
		err = errors.Join(err, rooms.Shutdown(t.Context()))
		if err != nil {
			t.Fatal(err)
		}
		disk.on.Store(false)
		err = g.checkSaves(t.Context(), disk)
		if err != nil {
			t.Errorf("with the coin in a checkpoint: %v", err)
		}

		g.countCoin("bot-0")
		err = g.checkSaves(t.Context(), disk)
		if err == nil {
			t.Error("a coin that is nowhere was not missed")
		}
		time.Sleep(time.Minute) // for the managers' timers
	})
}
