package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"
	"time"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/client"
)

const (
	// joiners is how many bots are logging in at once.
	joiners = 32
	// One bot in wholeEvery is a whole client. If all were, they would take one core of two from the server.
	wholeEvery = 19
)

type bot interface{ Update() error }

// runBots updates all bots from one loop, which costs the machine less than a timer for each.
func runBots(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // any end means the same
		stop()
	}()

	joined := make(chan bot, *bots)
	for first := range joiners {
		go func() {
			for n := first; n < *bots; n += joiners {
				c, err := join(ctx, n)
				if err != nil {
					log.Printf("bot %d: %v", n, err)
					continue
				}
				joined <- c
			}
		}()
	}

	var playing []bot
	ticks := time.Tick(time.Second / time.Duration(*tickRate))
	for ctx.Err() == nil {
		<-ticks
		for len(joined) > 0 {
			playing = append(playing, <-joined)
		}
		for _, c := range playing {
			_ = c.Update() // the server counts the connections
		}
	}
	return nil
}

func join(ctx context.Context, n int) (bot, error) {
	identity := fmt.Sprintf("bot-%d", n)
	zone := strconv.Itoa(n % *zones)
	if n%wholeEvery != 0 {
		return joinLight(ctx, identity, zone)
	}
	c, err := client.Dial(ctx, *botsURL, &client.Options{Token: identity})
	if err != nil {
		return nil, err
	}
	err = c.QuickMatch(client.Request{Properties: map[string]string{"map": zone}}).Wait(ctx)
	if err != nil {
		return nil, err
	}
	return c, netcode.SetInput(c.Game(), input{DX: 1})
}
