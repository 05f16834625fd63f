// Package rules is the step that the test server and the test's WebAssembly program share.
package rules

import (
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
)

type Input struct {
	DX, DY float64 `net:"min=-1,max=1,bits=8"`
	// Shoot asks where the server thinks that the client drew this prop.
	Shoot netcode.ID
	// Keep adds to the bag and the diary, also past what is sent of them.
	Keep bool
}

type Player struct {
	X, Y  float64 `net:"step=1/256,lerp"`
	Steps int     `net:"owner"`
	// Clock is the tick of the last step, which a client cannot predict.
	Clock int    `net:"cosmetic"`
	Bag   []int  `net:"len=2"`
	Diary string `net:"bytes=4"`
}

var Body = gridmap.Body{Size: 0.8, Speed: 5}

func Step(c *netcode.Context[*gridmap.Map], p *Player, in Input) {
	p.X, p.Y = Body.Move(c.World, p.X, p.Y, in.DX, in.DY, c.DT)
	p.Steps++
	if in.Keep {
		p.Bag = append(p.Bag, p.Steps)
		p.Diary += "k"
	}
	p.Clock = int(c.Tick)
}
