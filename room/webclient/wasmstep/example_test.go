package wasmstep_test

import (
	"fmt"
	"runtime"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/webclient/wasmstep"
)

// In a game, these three stand in a package that the server imports too.
type (
	Input struct {
		DX, DY float64 `net:"min=-1,max=1,bits=8"`
	}
	Square struct {
		X, Y float64 `net:"step=1/256,lerp"`
	}
)

func Step(c *netcode.Context[*gridmap.Map], s *Square, in Input) {
	s.X, s.Y = gridmap.Body{Size: 0.8, Speed: 6}.Move(c.World, s.X, s.Y, in.DX, in.DY, c.DT)
}

// One step serves both ends. Built for a browser, this is a step program, whose main function needs only the call of
// Export. Anywhere else, the step is a plain function for the server or a test to call.
func Example() {
	if runtime.GOOS == "js" {
		wasmstep.Export(Step)
	}

	square := Square{X: 0.5, Y: 0.5}
	Step(&netcode.Context[*gridmap.Map]{World: gridmap.MustRows("P.."), DT: 0.125}, &square, Input{DX: 1})
	fmt.Println(square.X, square.Y)
	// Output: 1.25 0.5
}
