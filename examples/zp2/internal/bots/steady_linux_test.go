//go:build !race

package bots

import (
	"context"
	"math"
	"net/http/httptest"
	"runtime"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/examples/zp2/internal/game"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/load"
	"github.com/gridtick/gridtick/room/lobby"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type player struct {
	*client.Client
	load.Pilot
}

func must(t *testing.T, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func startGame(t *testing.T, url string, count int) []player {
	var players []player
	for i := range count {
		c, err := client.Dial(t.Context(), url, nil)
		must(t, err)
		t.Cleanup(c.Close)
		must(t, Game.Predict(c))
		if i == 0 {
			must(t, c.Create(client.Request{Name: "host"}).Wait(t.Context()))
		} else {
			must(t, c.Join(players[0].Room().ID, "guest").Wait(t.Context()))
		}
		must(t, c.Ready(true).Wait(t.Context()))
		players = append(players, player{c, Game.NewPilot(uint64(i))})
	}
	must(t, players[0].Start().Wait(t.Context()))
	return players
}

// The whole process is counted: ZP2's server and four predicting clients, on
// real sockets. Anything that a tick allocates shows in every window, while
// buffers that are still growing, and the runtime's own work, do not. The race
// detector is left out because it makes sync.Pool drop what it is given.
func TestASteadyTickOnRealSocketsAllocatesNothing(t *testing.T) {
	const windowTicks, windows = 50, 200
	kind := game.Kind(game.Options{})
	kind.TickRate = 250
	rooms := room.NewManager(nil, kind)
	t.Cleanup(func() { _ = rooms.Shutdown(context.Background()) })
	server := httptest.NewServer(lobby.Handler(rooms, nil))
	t.Cleanup(server.Close)
	players := startGame(t, server.URL, 4)

	fewest := uint64(math.MaxUint64)
	var before, after runtime.MemStats
	for window := 0; window < windows && fewest > 0; window++ {
		snapshots, inputs := 0, 0
		runtime.ReadMemStats(&before)
		for snapshots < 4*windowTicks || inputs < 4*windowTicks {
			time.Sleep(time.Millisecond)
			for _, p := range players {
				earlier := p.Game().Stats()
				must(t, p.Steer(p.Game()))
				must(t, p.Update())
				snapshots += p.Game().Stats().Snapshots - earlier.Snapshots
				inputs += p.Game().Stats().Inputs - earlier.Inputs
			}
		}
		runtime.ReadMemStats(&after)
		fewest = min(fewest, after.Mallocs-before.Mallocs)
	}
	if fewest > 0 {
		t.Errorf("at least %d allocations in every %d ticks", fewest, windowTicks)
	}
}
