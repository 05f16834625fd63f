// Package rules is the part of bomber that runs at both ends: on the server, and as WebAssembly in
// the browser, which so shows each step, bomb, kick and power-up without waiting for the server.
package rules

import (
	"slices"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
)

// Context is what a step can see and do.
type Context = netcode.Context[*gridmap.Map]

// Crates and power-ups are cells of the map, with the digits 4 to 8.
const (
	Crate gridmap.Cell = iota + 4
	MoreBombs
	MoreRange
	MoreSpeed
	Kick
)

const (
	// Second is the ticks in a second. With one for each frame of most screens, a key shows in the next frame.
	Second = 60
	// BombGroup is the group of solids that stops players. Players are group 1, which stops only bombs.
	BombGroup = 2

	fuseTicks = 5 * Second / 2
	maxBombs  = 6
	maxSpeed  = 5
	slide     = 0.125 // cells a tick, so that a kicked bomb meets the centre of each cell
)

// Input is what a player sends each tick.
type Input struct {
	DX, DY float64 `net:"min=-1,max=1,bits=2"`
	Bomb   bool
}

// Player is a person or a bot.
type Player struct {
	X, Y                float64 `net:"step=1/256,lerp,teleport=1"`
	Alive               bool    `net:"solid=0.5"`
	Bombs, Range, Speed int
	Kick                bool
	// Reload counts the steps until each bomb is back. If a blast gave it back, the browser could not foresee when.
	Reload [maxBombs]int `net:"owner"`
	// Only the server changes these three. Shield is the ticks for which fire does no harm.
	Seat, Wins, Shield int `net:"cosmetic"`
}

// Bomb is a bomb that has not gone off. DX and DY are its direction after a kick.
type Bomb struct {
	X, Y   float64 `net:"step=1/256,lerp"`
	DX, DY float64 `net:"min=-1,max=1,bits=2"`
	Group  int     `net:"solid=1"`
	// Due is the tick in which it goes off. A countdown would never rest, and so would be predicted all its life.
	Due, Range int
}

// Bombs is the kind of entity whose state is a Bomb.
var Bombs = netcode.NewKind[Bomb]("bomb")

// Flame is one burning cell, with the ticks that it has left.
type Flame struct {
	X, Y float64 `net:"step=1/2"`
	Left int
}

// Flames is the kind of entity whose state is a Flame.
var Flames = netcode.NewKind[Flame]("flame")

// Step runs one input of one player.
func Step(c *Context, p *Player, in Input) {
	if !p.Alive {
		return
	}
	for i := range p.Reload {
		p.Reload[i] = max(p.Reload[i]-1, 0)
	}
	if in.Bomb {
		placeBomb(c, p)
	}
	if p.Kick && (in.DX == 0) != (in.DY == 0) { // walking, but not diagonally
		kick(c, p, in)
	}
	mover := gridmap.Mover{Size: 1, Speed: 3.5 + float64(p.Speed)/2, Assist: 0.625, BlockedBy: BombGroup}
	p.X, p.Y = mover.Move(c.World, c, p.X, p.Y, in.DX, in.DY, c.DT)
	pickUp(c, p)
}

func placeBomb(c *Context, p *Player) {
	ready := slices.Index(p.Reload[:p.Bombs], 0)
	if ready < 0 || c.Occupied(p.X, p.Y, BombGroup) {
		return
	}
	p.Reload[ready] = fuseTicks
	netcode.Spawn(c, Bombs, NewBomb(c, gridmap.PointAt(p.X, p.Y), p.Range))
}

// kick sets a resting bomb sliding, if the player walks against it and the cell beyond is free.
func kick(c *Context, p *Player, in Input) {
	for id, bomb := range netcode.Near(c, Bombs, p.X+in.DX, p.Y+in.DY, 0.4) {
		if bomb.DX == 0 && bomb.DY == 0 && IsFree(c, bomb.X+in.DX, bomb.Y+in.DY) {
			bomb.DX, bomb.DY = in.DX, in.DY
			netcode.Change(c, Bombs, id, bomb)
		}
	}
}

func pickUp(c *Context, p *Player) {
	at := gridmap.PointAt(p.X, p.Y)
	switch c.World.At(at.X, at.Y) {
	case MoreBombs:
		p.Bombs = min(p.Bombs+1, maxBombs)
	case MoreRange:
		p.Range++
	case MoreSpeed:
		p.Speed = min(p.Speed+1, maxSpeed)
	case Kick:
		p.Kick = true
	default:
		return
	}
	c.World.Set(at.X, at.Y, gridmap.Floor)
}

// NewBomb returns a bomb that has just been lit in a cell.
func NewBomb(c *Context, at gridmap.Point, reach int) Bomb {
	x, y := at.Center()
	return Bomb{X: x, Y: y, Group: BombGroup, Due: int(c.Tick) + fuseTicks, Range: reach}
}

// Step slides a kicked bomb until something is in its way. Only the server sets it off.
func (b *Bomb) Step(c *Context) {
	x, y := gridmap.PointAt(b.X, b.Y).Center()
	if b.X == x && b.Y == y && !IsFree(c, x+b.DX, y+b.DY) {
		b.DX, b.DY = 0, 0
	}
	b.X += float64(b.DX * slide)
	b.Y += float64(b.DY * slide)
}

// Step lets the flame burn out.
func (f *Flame) Step(c *Context) {
	f.Left--
	if f.Left == 0 {
		c.Remove(c.Self())
	}
}

// IsFree reports whether a bomb could be in the cell that holds (x, y).
func IsFree(c *Context, x, y float64) bool { return !c.World.BlockedAt(x, y) && !c.Occupied(x, y, 0) }
