package game

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/netcode/replay"
	"github.com/gridtick/gridtick/room/roomtest"
)

func TestARecordingHoldsEveryZombieOfFiveMinutesDespiteTheFog(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	dir := t.TempDir()
	alive := map[uint64]int{} // by tick
	roomtest.Run(t, Kind(must(Depot()), dir), func(_ *testing.T, s *roomtest.Server) {
		team := []bot{joinBot(s, "Ada"), joinBot(s, "Bo"), joinBot(s, "Cy"), joinBot(s, "Di")}
		team[0].arrange(func(game *session) {
			for i := range team {
				game.seat(i).safeUntil = math.MaxUint64
			}
			game.match.Room().Every(1, func() { alive[game.match.Tick()-1] = game.waves.alive })
		})
		wander := wandering(1)
		for range 5 * 60 * second {
			for _, b := range team {
				in := wander()
				if seen := b.known("zombie"); len(seen) > 0 {
					in.AimX, in.AimY, in.Fire = seen[0].Drawn().Position()
				}
				b.hold(in)
			}
			s.Step(1)
		}
	})

	file := must(os.ReadFile(filepath.Join(dir, must(os.ReadDir(dir))[0].Name())))
	r := must(replay.NewReader(bytes.NewReader(file), nil))
	total := 0
	for r.Next() == nil {
		count := 0
		for e := range r.Game().Known() {
			if e.Kind() == zombies.Name() {
				count++
			}
		}
		if want, noted := alive[r.Game().Tick()]; noted && count != want {
			t.Fatalf("tick %d has %d zombies, want %d", r.Game().Tick(), count, want)
		}
		total += count
	}
	var last Status
	must(0, netcode.Decode(r.Game().State(), &last))
	equal(t, "the last tick played", r.Game().Tick(), r.Info().LastTick)
	equal(t, "several waves came", last.Wave > 2, true)
	t.Logf("%d bytes for %d waves, with %d zombies alive on average", len(file), last.Wave, total/len(alive))
}
