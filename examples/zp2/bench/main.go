// Bench measures examples/zp2 against the same game on Colyseus, against bare
// sockets, and at scale.
//
//	go run ./examples/zp2/bench [flags] [workload...]
//
// The workloads are a, b, paths, rooms, world, crowd and idle, which all run by
// default, and quick, checkpoints, soak, and lossy, which needs root and iproute2.
// Run it from the repository's root, on an otherwise
// idle Linux machine with two cores or more and taskset. Colyseus needs Node 22
// and npm. docs/performance.md has the method and the results.
package main

import (
	"github.com/gridtick/gridtick/examples/internal/bench"
	"github.com/gridtick/gridtick/examples/zp2/internal/bots"
	"github.com/gridtick/gridtick/examples/zp2/internal/game"
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/room"
)

func main() { bench.Main(bench.Game{Bots: bots.Game, Kind: kind}) }

func kind(level *gridmap.Map, players int, view float64) room.Kind {
	return game.Kind(game.Options{Map: level, MaxPlayers: players, View: view})
}
