package game

import (
	"math"
	"testing"
	"time"

	"github.com/gridtick/gridtick/examples/horde/internal/rules"
	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/transport/lane"
	"github.com/gridtick/gridtick/transport/netsim"
)

// staleAmidZombies plays for 30 s at a round trip of 100 ms. It returns the per cent of time in which the last snapshot
// had come over 100 ms before, and the bytes of a tick.
func staleAmidZombies(t *testing.T, loss float64, lanes *lane.Options) (stale float64, bytes int64) {
	roomtest.Run(t, Kind(field(24, 24), ""), func(t *testing.T, s *roomtest.Server) {
		link := netsim.Options{Latency: 50 * time.Millisecond}
		b := bot{s.Join("Ada", &roomtest.ClientOptions{Link: link, Lane: lanes}), s}
		b.arrange(func(game *session) {
			game.waves.rest = math.MaxInt32
			game.seat(0).X, game.seat(0).Y = 12, 12
			game.seat(0).safeUntil = math.MaxUint64
			for i := range 200 {
				game.addZombie(2+float64(i%16)*1.2, 2+float64(i/16)*1.5, i%4 == 0)
			}
		})
		b.hold(rules.Input{})
		s.Step(second)
		link.Loss = loss
		b.Link().Set(link)
		const ticks = 30 * second
		before := b.Game().Stats()
		empty := 0
		for range ticks {
			tick := b.Game().Tick()
			s.Step(1)
			empty++
			if b.Game().Tick() > tick {
				empty = 0
			}
			if empty >= 3 {
				stale += 100.0 / ticks
			}
		}
		bytes = (b.Game().Stats().BytesIn - before.BytesIn) / ticks
	})
	return stale, bytes
}

func TestALaneKeepsACrowdMovingOverALossyLink(t *testing.T) {
	for _, loss := range []float64{0.05, 0.3} {
		socket, socketBytes := staleAmidZombies(t, loss, nil)
		withLane, laneBytes := staleAmidZombies(t, loss, &lane.Options{Always: true})
		t.Logf("at a loss of %v: %.2f%% stale and %d bytes a tick on the WebSocket, %.2f%% and %d with a lane",
			loss, socket, socketBytes, withLane, laneBytes)
		if withLane > socket/3 || loss < 0.1 && withLane > 0.5 {
			t.Error("the lane should do better")
		}
	}
}
