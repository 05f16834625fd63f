package main

import (
	"testing"
	"time"

	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/transport/netsim"
)

// These tests run on a fake clock, so seconds of play take milliseconds.

func TestALaggingPlayerTakesACoinWithNoCorrection(t *testing.T) {
	roomtest.Run(t, newKind(mustOpenLevel()), func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", &roomtest.ClientOptions{Link: netsim.Options{Latency: 100 * time.Millisecond}})
		bo := s.Join("Bo", nil)
		roomtest.Predict(ada, step)
		roomtest.SetInput(ada, Input{DX: 1})

		s.Step(60)

		if seen := roomtest.Latest[Player](bo, ada); seen.Score != 1 {
			t.Errorf("Bo sees %+v, want Ada with one coin", seen)
		}
		if n := ada.Game().Stats().Corrections; n != 0 {
			t.Errorf("Ada's prediction was corrected %d times", n)
		}
	})
}

func TestARestoredGameGoesOnExactly(t *testing.T) {
	roomtest.RunWithStore(t, newKind(mustOpenLevel()), func(t *testing.T, s *roomtest.Server) {
		roomtest.SetInput(s.Join("Ada", nil), Input{DX: 1})
		s.Step(60)

		if err := s.CheckRestore(200); err != nil {
			t.Error(err)
		}
	})
}
