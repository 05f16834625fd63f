package roomtest_test

import (
	"testing"

	"github.com/gridtick/gridtick/room/roomtest"
)

func TestASpectatorWhoTakesASeatInARunningMatchPlays(t *testing.T) {
	kind := race
	kind.AutoStart = true
	kind.LateJoin = true
	kind.MaxSpectators = 1
	roomtest.Run(t, kind, func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", nil)
		fan := s.Connect(nil)
		s.Must(fan.Spectate(ada.Room().ID, "Fan"))
		s.Step(30)

		s.Must(fan.TakeSeat())
		s.Until(func() bool { return fan.Game().Me() != nil })
		roomtest.Predict(fan, run)
		roomtest.SetInput(fan, Input{DX: 1})
		s.Step(90)

		seen := roomtest.Latest[Runner](ada, fan)
		if seen.X < 7.49 || fan.Game().Stats().Corrections != 0 {
			t.Errorf("Ada sees the fan at %v, after %d corrections", seen.X, fan.Game().Stats().Corrections)
		}
	})
}
