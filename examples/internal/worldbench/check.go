package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/store"
)

// checkSaves runs after the server has stopped. A shutdown waits only 3 s for the store, and leaves the saves that it has
// not written by then in their zones' checkpoints. So a save is lost only if it is still wrong after a restart.
func (g *game) checkSaves(ctx context.Context, saves store.Store) error {
	wrong, err := g.countWrongSaves(ctx, saves)
	if err != nil || wrong == 0 {
		return err
	}
	fmt.Println("restarting, to write the saves that the checkpoints hold")
	rooms := room.NewManager(&room.Options{Store: saves, AllowOverload: true}, g.kind())
	err = rooms.Restore(ctx)
	time.Sleep(3 * time.Second) // a save is written within 2 s
	err = errors.Join(err, rooms.Shutdown(ctx))
	if err != nil {
		return err
	}
	wrong, err = g.countWrongSaves(ctx, saves)
	if err != nil || wrong == 0 {
		return err
	}
	return fmt.Errorf("%d saves are wrong or missing", wrong)
}

// countWrongSaves reads the store as an operator would. A bot that never got in has no save to lose.
func (g *game) countWrongSaves(ctx context.Context, saves store.Store) (wrong int, err error) {
	names, err := saves.List(ctx, g.collection)
	if err != nil {
		return 0, err
	}
	right := 0
	coins := 0
	for _, name := range names {
		value, _, err := saves.Get(ctx, g.collection, name)
		if err != nil {
			return 0, err
		}
		var record struct {
			Identity string
			Save     progress
		}
		err = json.Unmarshal(value, &record)
		if err != nil {
			return 0, err
		}
		coins += record.Save.Coins
		counted, played := g.coins[record.Identity]
		if played && record.Save.Coins == counted {
			right++
		}
	}
	fmt.Printf("saves: %d of %d have every coin, %d in all\n", right, len(g.coins), coins)
	return len(g.coins) - right, nil
}
