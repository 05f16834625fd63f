package main

import (
	"testing"

	"github.com/gridtick/gridtick/examples/bomber/internal/rules"
	"github.com/gridtick/gridtick/room/roomtest"
)

func TestARestoredGamePlaysOnAsTheOriginalDoes(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	roomtest.RunWithStore(t, seeded(mustOpenLevel(""), 3, 1), func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", nil)
		s.Start()
		s.Step(10 * rules.Second)
		// Ada blows herself up, so the check covers a storm, a round's end and the next round.
		roomtest.SetInput(ada, drop)
		s.Step(rules.Second)
		if err := s.CheckRestore(30 * rules.Second); err != nil {
			t.Error(err)
		}
	})
}

func TestABombAndTheBotsOutliveARestart(t *testing.T) {
	roomtest.RunWithStore(t, seeded(levelOf("P.4#P"), 1, 1), func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", nil)
		s.Start()
		d := duel{Server: s, t: t, ada: ada, bo: ada}
		d.hold(drop, 1)
		d.Step(rules.Second)
		s.Restart()
		d.Until(func() bool { return d.round().Pause > 0 })
		d.expectRow(0, "***#P")
		if winner, _ := ada.Room().Member(d.round().Winner); !winner.Bot {
			t.Errorf("the winner is %+v", winner)
		}
		d.Until(func() bool { return d.round().Number == 2 })
		d.expectRow(0, "P.4#P")
	})
}
