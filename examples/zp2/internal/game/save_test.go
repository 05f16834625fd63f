package game

import (
	"testing"

	"github.com/gridtick/gridtick/room/roomtest"
)

func TestARestoredGameGoesOnExactly(t *testing.T) {
	roomtest.RunWithStore(t, Kind(Options{}), func(t *testing.T, s *roomtest.Server) {
		ada, bob := s.Join("Ada", nil), s.Join("Bob", nil)
		s.Start()
		roomtest.SetInput(ada, Input{DX: 1, AimX: 9})
		roomtest.SetInput(bob, Input{DY: -1})
		s.Step(TickRate)
		if err := s.CheckRestore(3 * TickRate); err != nil {
			t.Error(err)
		}
	})
}
