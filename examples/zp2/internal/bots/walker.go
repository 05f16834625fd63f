// Package bots plays ZP2 for load tests and benchmarks.
package bots

import (
	"math"
	"math/rand/v2"

	"github.com/gridtick/gridtick/examples/zp2/internal/game"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/load"
)

// Game tells package load how to play ZP2.
var Game = load.Game{Predict: predict, NewWalker: newWalker}

func predict(c *client.Client) error { return client.Predict(c, game.Step) }

// walker is a bot's mind. It always moves, picks one of eight directions about
// every half second, and circles its aim round itself.
type walker struct {
	random    *rand.Rand
	input     game.Input
	stepsLeft int
	aim       float64
}

func newWalker(seed uint64) load.Walker {
	random := rand.New(rand.NewPCG(seed, 0))
	return &walker{random: random, aim: random.Float64() * 2 * math.Pi}
}

func (w *walker) Steer(c *netcode.Client) error {
	self := c.Me()
	if self == nil {
		return nil
	}
	w.stepsLeft--
	if w.stepsLeft <= 0 {
		w.stepsLeft = 10 + w.random.IntN(11)
		w.input.DY, w.input.DX = math.Sincos(float64(w.random.IntN(8)) * math.Pi / 4)
	}
	w.aim += 0.1
	x, y, _ := self.Predicted().Position()
	sin, cos := math.Sincos(w.aim)
	w.input.AimX, w.input.AimY = x+3*cos, y+3*sin
	return netcode.SetInput(c, w.input)
}
