// Package load fills a server with bots, and measures what they see. A game
// supplies a [Game], and gets a command from [Main] or one run from [Run].
package load

import (
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/client"
)

// Game is what bots must know of the game that they play.
type Game struct {
	// Predict gives a new client the game's step function.
	Predict func(*client.Client) error
	// NewWalker returns a walker whose choices follow from the seed.
	NewWalker func(seed uint64) Walker
}

// Walker chooses one bot's inputs.
type Walker interface {
	// Steer sets the input for the next step. It is called once a tick.
	Steer(*netcode.Client) error
}
