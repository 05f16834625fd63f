package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/internal/visit"
)

const typesUsage = `Usage: gridtick types [flags] URL > web/game.d.ts

Prints TypeScript declarations for the game at URL. To learn them it plays for a moment, in a private room.

`

const typesTimeout = 20 * time.Second

func types(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	f := newFlags(typesUsage, stderr)
	var visitor visit.Visitor
	visitor.AddFlags(f)
	address, err := parseOperand(f, args)
	if err != nil {
		return err
	}
	if address == "" {
		return errors.New("name the running game, as in: gridtick types http://localhost:8080/")
	}
	lobby, err := visitor.FindLobby(ctx, address)
	if err != nil {
		return visit.Explain(address, err)
	}
	declarations, err := fetchTypes(ctx, visitor, lobby)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%s sent no schema in %v: name a game that is made with package match", address, typesTimeout)
	}
	if err != nil {
		return visit.Explain(address, err)
	}
	_, err = io.WriteString(stdout, declarations)
	return err
}

// fetchTypes seats players until a game starts, since only a running game tells its types.
func fetchTypes(ctx context.Context, visitor visit.Visitor, lobby string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, typesTimeout)
	defer cancel()
	var party visit.Party
	for {
		c, err := visitor.Dial(ctx, lobby, client.Options{})
		if err != nil {
			return "", err
		}
		defer c.Close()
		err = party.Enter(ctx, c, client.Request{Name: "gridtick types", Kind: visitor.Kind, Private: true})
		if err == nil {
			err = party.Start(ctx)
		}
		if errors.Is(err, room.NotReady) {
			continue
		}
		if err == nil {
			err = c.Await(ctx, func() bool { return c.Game().Playing() || c.Room() == nil })
		}
		if err == nil && c.Room() == nil {
			err = c.LeftReason()
		}
		return c.Game().TypeScript(), err
	}
}
