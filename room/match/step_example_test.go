package match_test

import (
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/match"
)

type Controls struct {
	DX, DY float64 `net:"min=-1,max=1,bits=2"`
	Throw  bool
}

type Keeper struct {
	gridmap.Walk
	Solid bool `net:"solid=1"`
}

type Stone struct {
	X, Y, DX, DY float64 `net:"step=1/256,lerp"`
}

const crate gridmap.Cell = 4

var (
	walker = gridmap.Walker{Speed: 4}
	stones = netcode.NewKind[Stone]("stone")
	pushed = netcode.NewEvent[struct{}]("pushed")
)

func keep(c *netcode.Context[*gridmap.Map], k *Keeper, in Controls) {
	bumped := walker.Step(c.World, c, &k.Walk, in.DX, in.DY, c.DT)
	at := k.Ahead()
	x, y := at.X+k.FaceX, at.Y+k.FaceY
	if bumped && c.World.At(at.X, at.Y) == crate && !c.World.Blocked(x, y) {
		c.World.Set(at.X, at.Y, gridmap.Floor)
		c.World.Set(x, y, crate)
		netcode.Emit(c, pushed, struct{}{})
		walker.Step(c.World, c, &k.Walk, float64(k.FaceX), float64(k.FaceY), c.DT) // follow the crate
	}
	if in.Throw {
		netcode.Spawn(c, stones, Stone{k.X, k.Y, float64(k.FaceX) / 4, float64(k.FaceY) / 4})
	}
}

func (s *Stone) Step(c *netcode.Context[*gridmap.Map]) {
	s.X += s.DX
	s.Y += s.DY
	if c.World.BlockedAt(s.X, s.Y) {
		c.Remove(c.Self())
	}
}

// The players of this game block each other, push crates and throw stones, and their clients predict all of it.
func Example_prediction() {
	warehouse := gridmap.MustRows("#######", "#P.4.P#", "#######")
	warehouse.Define(crate, gridmap.BlocksMovement)
	join := func(p *match.Player) Keeper {
		return Keeper{Walk: gridmap.WalkAt(gridmap.PointAt(p.Spawn())), Solid: true}
	}
	_ = match.Simple(warehouse, join, keep, &match.Options{Declare: []netcode.Declaration{stones, pushed}})
}
