package match_test

import (
	"testing"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/room/webclient/testdata/yard/kind"
)

func TestResetRestoresTheMapAndRemovesWhatWasSpawned(t *testing.T) {
	roomtest.Run(t, kind.Yard(nil), func(t *testing.T, s *roomtest.Server) {
		c := s.Join("crates", nil)
		s.Do(c, func(r *room.Room) { match.Of(r).Map().Set(3, 1, gridmap.Wall) })
		s.Step(2)
		s.Do(c, func(r *room.Room) { match.Of(r).Reset() })
		s.Step(2)
		if c.World().String() != kind.Level().String() {
			t.Errorf("the map is\n%s", c.World())
		}
		for e := range c.Game().Known() {
			if e.Kind() != "player" {
				t.Errorf("a %s is left", e.Kind())
			}
		}
	})
}
