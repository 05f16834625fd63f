package game

import (
	"testing"

	"github.com/gridtick/gridtick/ecs"
	"github.com/gridtick/gridtick/examples/horde/internal/rules"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
)

func TestARestoredGameGoesOnExactly(t *testing.T) {
	roomtest.RunWithStore(t, Kind(must(Depot()), ""), func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", nil)
		roomtest.SetInput(ada, rules.Input{DX: 1, AimX: 20, AimY: 12, Fire: true})
		roomtest.SetInput(s.Join("Bob", nil), rules.Input{DY: 1, Dash: true})
		s.Step(6 * second)
		s.Do(ada, func(r *room.Room) {
			game := match.Of(r).Data.(*session)
			equal(t, "zombies are about", game.waves.alive > 0 && game.waves.toCome > 0, true)
			game.setDoor(game.doors[0], true)
			for e := range ecs.Query[Medkit](game.world) {
				game.takeMedkit(e, r.Tick()+2*second)
			}
		})
		if err := s.CheckRestore(20 * second); err != nil {
			t.Error(err)
		}
	})
}
