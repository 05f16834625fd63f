package roomtest_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/transport/netsim"
)

type Input struct {
	DX float64 `net:"min=-1,max=1,bits=8"`
}

type Runner struct {
	X, Y float64 `net:"step=1/256,lerp"`
}

func run(c *netcode.Context[*gridmap.Map], r *Runner, in Input) {
	r.X, r.Y = gridmap.Body{Size: 1, Speed: 5}.Move(c.World, r.X, r.Y, in.DX, 0, c.DT)
}

var race = room.Kind{NewGame: match.Simple(gridmap.MustRows("PP......#"), func(p *match.Player) (r Runner) {
	r.X, r.Y = p.Spawn()
	return r
}, run, nil)}

// In your package, this is a Test function. Here, TestTheExamplePasses calls it.
func aRunnerIsSeenToStopAtTheWall(t *testing.T) {
	roomtest.Run(t, race, func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", &roomtest.ClientOptions{Link: netsim.Options{Latency: 75 * time.Millisecond}})
		bo := s.Join("Bo", nil)
		s.Start()
		roomtest.Predict(ada, run)
		roomtest.SetInput(ada, Input{DX: 1})

		s.Step(90)

		seen := roomtest.Latest[Runner](bo, ada)
		if seen.X < 7.49 || seen.X > 7.5 || ada.Game().Stats().Corrections != 0 {
			t.Errorf("Bo sees Ada at %v, after %d corrections", seen.X, ada.Game().Stats().Corrections)
		}
	})
}

// A whole game and its test: two clients, one of them lagging, play three seconds in a few milliseconds. Only a test
// has a *testing.T, so this example has go test's own program run the function above, and prints the verdict.
func Example() {
	output, _ := exec.Command(os.Args[0], "-test.run=^TestTheExamplePasses$").CombinedOutput() // a failure shows in the output
	verdict, _, _ := strings.Cut(string(output), "\n")
	fmt.Println(verdict)
	// Output: PASS
}
