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
	// NewPilot returns a pilot whose choices follow from the seed.
	// Default: one that picks a random input about twice a second.
	NewPilot func(seed uint64) Pilot
}

// Pilot chooses one bot's inputs.
type Pilot interface {
	// Steer sets the input for the next step. It is called 30 times a second.
	Steer(*netcode.Client) error
}

func (g Game) pilot(seed uint64) Pilot {
	if g.NewPilot != nil {
		return g.NewPilot(seed)
	}
	return &randomPilot{random: rand.New(rand.NewPCG(seed, 0))}
}

type randomPilot struct {
	random    *rand.Rand
	stepsLeft int
}

func (p *randomPilot) Steer(c *netcode.Client) error {
	p.stepsLeft--
	if !c.Playing() {
		p.stepsLeft = 0
	} else if p.stepsLeft <= 0 {
		p.stepsLeft = 10 + p.random.IntN(11)
		c.SetRandomInput(p.random.IntN)
	}
	return nil
}
