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
var Game = load.Game{Predict: predict, NewPilot: newPilot}

func predict(c *client.Client) error { return client.Predict(c, game.Step) }

// pilot is a bot's mind. It always moves, picks one of eight directions about
// every half second, and circles its aim round itself.
type pilot struct {
	random    *rand.Rand
	input     game.Input
	stepsLeft int
	aim       float64
}

func newPilot(seed uint64) load.Pilot {
	random := rand.New(rand.NewPCG(seed, 0))
	return &pilot{random: random, aim: random.Float64() * 2 * math.Pi}
}

func (p *pilot) Steer(c *netcode.Client) error {
	self := c.Me()
	if self == nil {
		return nil
	}
	p.stepsLeft--
	if p.stepsLeft <= 0 {
		p.stepsLeft = 10 + p.random.IntN(11)
		p.input.DY, p.input.DX = math.Sincos(float64(p.random.IntN(8)) * math.Pi / 4)
	}
	p.aim += 0.1
	x, y, _ := self.Predicted().Position()
	sin, cos := math.Sincos(p.aim)
	p.input.AimX, p.input.AimY = x+3*cos, y+3*sin
	return netcode.SetInput(c, p.input)
}
