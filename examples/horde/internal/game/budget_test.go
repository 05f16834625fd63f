package game

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
)

// nearestZombies returns where the zombies are that a player was last shown, nearest first.
func nearestZombies(p *match.Player) (ids []netcode.ID, places map[netcode.ID][2]float64) {
	all := slices.DeleteFunc(slices.Collect(p.Visible()), func(e *netcode.Replica) bool { return e.Kind() != zombies.Name() })
	slices.SortFunc(all, func(a, b *netcode.Replica) int { return cmp.Compare(p.Distance(a), p.Distance(b)) })
	places = map[netcode.ID][2]float64{}
	for _, e := range all {
		x, y, _ := e.Position()
		ids = append(ids, e.ID())
		places[e.ID()] = [2]float64{x, y}
	}
	return ids, places
}

func TestAThousandZombiesFitTheBudgetAndTheNearestFiftyAreFresh(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	roomtest.Run(t, Kind(field(24, 24), ""), func(t *testing.T, s *roomtest.Server) {
		b := bot{s.Join("Ada", nil), s}
		b.arrange(func(game *session) {
			game.waves.rest = math.MaxInt32
			game.seat(0).X, game.seat(0).Y = 12, 12
			game.seat(0).safeUntil = math.MaxUint64
			for i := range 1000 {
				game.addZombie(2+float64(i%32)*0.62, 2+float64(i/32)*0.62, i%4 == 0)
			}
		})
		inView, putOff := 0, 0
		for range 5 * second {
			before := b.Game().Stats()
			s.Step(1)
			after := b.Game().Stats()
			equal(t, "snapshots", after.Snapshots-before.Snapshots, 1)
			const pong = 2
			if bytes := after.BytesIn - before.BytesIn; bytes > 1000+pong {
				t.Fatalf("tick %d took %d bytes", b.Game().Tick(), bytes)
			}
			b.arrange(func(game *session) {
				equal(t, "the client's tick", b.Game().Tick(), game.match.Tick()-1)
				ids, places := nearestZombies(game.match.Players()[0])
				inView = len(ids)
				for rank, id := range ids {
					x, y, _ := b.Game().Entity(id).Latest().Position()
					if places[id] == [2]float64{x, y} {
						continue
					}
					putOff++
					if rank < 50 {
						t.Errorf("tick %d: the zombie of rank %d was put off", b.Game().Tick(), rank)
					}
				}
			})
		}
		if inView != 1000 || putOff < 10_000 {
			t.Errorf("%d zombies are in view, and %d changes were put off", inView, putOff)
		}
	})
}
