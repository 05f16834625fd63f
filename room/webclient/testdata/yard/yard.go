// Package yard is a game whose step uses all of its context. The Go, JavaScript and WebAssembly tests all play it.
// Its twin is test/yard.js.
package yard

import (
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
)

type Context = netcode.Context[*gridmap.Map]

// Crate is a cell that can be pushed.
const Crate gridmap.Cell = 4

type Input struct {
	DX, DY float64 `net:"min=-1,max=1,bits=2"`
	// Hurry is faster, and Glide moves freely instead of by cells.
	Hurry, Glide bool
	// Build puts a wall ahead, Kick sets the bolts nearby flying, and Take removes them.
	Bomb, Shoot, Build, Kick, Take bool
	// Refused makes the server ignore Bomb, Shoot, Build and Take.
	Refused bool
}

type Player struct {
	gridmap.Walk
	Solid         bool `net:"solid=1"`
	Pushes, Bombs int
}

// A Barrel is an entity that can be pushed.
type Barrel struct {
	X, Y  float64 `net:"step=1/256,lerp"`
	Solid bool    `net:"solid=1"`
}

type Bomb struct {
	X, Y  float64 `net:"step=1/256,lerp"`
	Solid bool    `net:"solid=1"`
	Fuse  int
}

type Bolt struct {
	X, Y, DX float64 `net:"step=1/256,lerp"`
}

type Place struct{ X, Y float64 }

var (
	Barrels = netcode.NewKind[Barrel]("barrel")
	Bombs   = netcode.NewKind[Bomb]("bomb")
	Bolts   = netcode.NewKind[Bolt]("bolt")
	Placed  = netcode.NewEvent[Place]("placed")
	Struck  = netcode.NewEvent[Place]("struck")
)

func (b *Bomb) Step(c *Context) {
	b.Fuse--
	if b.Fuse == 0 {
		c.Remove(c.Self())
	}
}

// Step flies until a wall or a crate, which it breaks.
func (b *Bolt) Step(c *Context) {
	b.X += b.DX
	if !c.World.BlockedAt(b.X, b.Y) {
		return
	}
	if at := gridmap.PointAt(b.X, b.Y); c.World.At(at.X, at.Y) == Crate {
		c.World.Set(at.X, at.Y, gridmap.Floor)
	}
	netcode.Emit(c, Struck, Place{b.X, b.Y})
	c.Remove(c.Self())
}

func Step(c *Context, p *Player, in Input) {
	speed := 4.0
	if in.Hurry {
		speed = 7
	}
	walker := gridmap.Walker{Speed: speed}
	if in.Glide {
		p.X, p.Y = gridmap.Mover{Size: 1, Speed: speed, Assist: 0.5}.Move(c.World, c, p.X, p.Y, in.DX, in.DY, c.DT)
	} else if walker.Step(c.World, c, &p.Walk, in.DX, in.DY, c.DT) && push(c, p) {
		p.Pushes++
		walker.Step(c.World, c, &p.Walk, float64(p.FaceX), float64(p.FaceY), c.DT)
	}
	act(c, p, in)
}

// push moves what is ahead one cell on or, at a dead end, behind the player.
func push(c *Context, p *Player) bool {
	ahead := p.Ahead()
	for _, distance := range []int{1, -2} {
		to := gridmap.Point{X: ahead.X + distance*p.FaceX, Y: ahead.Y + distance*p.FaceY}
		toX, toY := to.Center()
		if c.World.Blocked(to.X, to.Y) || c.Occupied(toX, toY, 0) {
			continue
		}
		if c.World.At(ahead.X, ahead.Y) == Crate {
			c.World.Set(ahead.X, ahead.Y, gridmap.Floor)
			c.World.Set(to.X, to.Y, Crate)
			return true
		}
		x, y := ahead.Center()
		for id := range netcode.Near(c, Barrels, x, y, 0.1) {
			netcode.Change(c, Barrels, id, Barrel{toX, toY, true})
			return true
		}
	}
	return false
}

func act(c *Context, p *Player, in Input) {
	x, y := p.Cell().Center()
	if in.Bomb && !c.Occupied(x, y, 0) {
		p.Bombs++
		netcode.Spawn(c, Bombs, Bomb{X: x, Y: y, Solid: true, Fuse: 45})
		netcode.Emit(c, Placed, Place{x, y})
	}
	if in.Shoot {
		netcode.Spawn(c, Bolts, Bolt{p.X, p.Y, 0.25})
	}
	if in.Build {
		c.World.Set(p.Ahead().X, p.Ahead().Y, gridmap.Wall)
	}
	for id, bolt := range netcode.Near(c, Bolts, x, y, 1) {
		if in.Kick {
			bolt.DX = 0.25
			netcode.Change(c, Bolts, id, bolt)
		}
		if in.Take {
			c.Remove(id)
		}
	}
}
