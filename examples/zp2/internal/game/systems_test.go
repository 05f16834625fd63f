package game

import (
	"testing"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
)

func TestTheSystemsAllocateNothing(t *testing.T) {
	var rules match.Rules[Input]
	setup := func(m *match.Match) match.Rules[Input] {
		rules = newSession(m, false)
		return rules
	}
	options := &match.Options{Declare: []netcode.Declaration{Players, End}}
	kind := room.Kind{NewGame: match.New(Arena(), setup, options), AutoStart: true}
	roomtest.Run(t, kind, func(t *testing.T, s *roomtest.Server) {
		s.Do(s.Join("Ada", nil), func(r *room.Room) {
			ada := match.Of(r).Players()[0]
			allocations := testing.AllocsPerRun(100, func() {
				rules.Input(ada, Input{DX: 1})
				rules.Tick()
			})
			if allocations != 0 {
				t.Errorf("%v allocations a tick", allocations)
			}
		})
	})
}
