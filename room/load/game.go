// Package load fills a server with bots, and measures what they see. It is the
// command "gridtick load", which plays any game with random inputs. For bots
// that predict, or that play as people do, give a [Game] to [Main] or [Run].
package load

import (
	"math/rand/v2"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/client"
)

// Game is what bots know of the game that they play. The zero Game plays any.
type Game struct {
	// Predict gives a new client the game's step function. Without it there are no corrections to count.
	Predict func(*client.Client) error
	// NewWalker returns a walker whose choices follow from the seed.
	// Default: one that picks a random input about twice a second.
	NewWalker func(seed uint64) Walker
}

// Walker chooses one bot's inputs.
type Walker interface {
	// Steer sets the input for the next step. It is called 30 times a second.
	Steer(*netcode.Client) error
}

func (g Game) walker(seed uint64) Walker {
	if g.NewWalker != nil {
		return g.NewWalker(seed)
	}
	return &randomWalker{random: rand.New(rand.NewPCG(seed, 0))}
}

type randomWalker struct {
	random    *rand.Rand
	stepsLeft int
}

func (w *randomWalker) Steer(c *netcode.Client) error {
	w.stepsLeft--
	if !c.Playing() {
		w.stepsLeft = 0
	} else if w.stepsLeft <= 0 {
		w.stepsLeft = 10 + w.random.IntN(11)
		c.SetRandomInput(w.random.IntN)
	}
	return nil
}
