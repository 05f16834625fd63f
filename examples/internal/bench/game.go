// Package bench is the machinery of examples/zp2/bench: it starts servers and
// bots on cores of their own, measures them in turn, and prints tables.
package bench

import (
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/load"
)

// Game is ZP2, for the workloads that cannot use its server and load commands.
type Game struct {
	Bots load.Game
	// Kind describes a room. Nil and zeros mean the usual map, seats and view.
	Kind func(level *gridmap.Map, players int, view float64) room.Kind
}
