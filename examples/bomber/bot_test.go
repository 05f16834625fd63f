package main

import (
	"strings"
	"testing"

	"github.com/gridtick/gridtick/examples/bomber/internal/rules"
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
)

// playBots has Ada, who stands still, play against bots. The test sees her as Bo too.
func playBots(t *testing.T, level *gridmap.Map, bots int, seed uint64, test func(d duel)) {
	t.Helper()
	roomtest.Run(t, seeded(level, bots, seed), func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", nil)
		s.Start()
		test(duel{Server: s, t: t, ada: ada, bo: ada})
	})
}

func TestABotDigsItsWayToAPersonAndWins(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	for seed := range uint64(3) {
		playBots(t, mustOpenLevel(""), 1, seed, func(d duel) {
			d.Until(func() bool { return d.round().Pause > 0 })
			round := d.round()
			if round.Winner != d.ada.Room().Members[1].ID || round.Clock <= 0 {
				t.Errorf("with seed %d the round ended as %+v", seed, round)
			}
		})
	}
}

func TestABotFleesAChainReaction(t *testing.T) {
	// The short way out is down, through the blast of a slow bomb that the quick one sets off.
	playBots(t, levelOf(
		"P#..P....",
		"##....###",
	), 1, 1, func(d duel) {
		d.change(func(m *match.Match, _ *rules.Player) {
			light(m, 2, 0, 4, 60)
			light(m, 2, 1, 4, 200)
		})
		d.Step(64)
		d.expectRow(1, "##****###")
		d.Step(flameTicks)
		if d.round().Pause > 0 {
			t.Error("the bot was caught")
		}
	})
}

func TestABotPlacesNoBombThatItCannotEscape(t *testing.T) {
	playBots(t, levelOf("P#P.4"), 1, 1, func(d duel) {
		for range 300 {
			d.Step(1)
			if len(d.bombs()) > 0 {
				t.Fatal("it placed one")
			}
		}
	})
}

func TestABotCollectsPowerUps(t *testing.T) {
	playBots(t, levelOf("P#P.5.6.7.8"), 1, 1, func(d duel) {
		d.Step(180)
		d.expectRow(0, "P#P........")
	})
}

func TestBotsBreakCratesWithoutBlowingThemselvesUp(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	for seed := range uint64(3) {
		level := mustOpenLevel("")
		playBots(t, level, 3, seed, func(d duel) {
			d.Step(20 * rules.Second)
			broken := strings.Count(level.String(), "4") - strings.Count(d.ada.World().String(), "4")
			if broken < 18 {
				t.Errorf("with seed %d they broke %d crates", seed, broken)
			}
			d.change(func(m *match.Match, _ *rules.Player) {
				for _, p := range m.Players() {
					if !match.StateOf[rules.Player](p).Alive {
						t.Errorf("with seed %d, %s is out", seed, p.Name())
					}
				}
			})
		})
	}
}

func TestARoundOfBotsAloneEndsSoon(t *testing.T) {
	playBots(t, mustOpenLevel(""), 3, 1, func(d duel) {
		d.hold(drop, 1)
		d.Until(func() bool { return d.round().Pause > 0 })
		if seconds := d.ada.Game().Tick() / rules.Second; seconds > 25 {
			t.Errorf("Ada watched for %d s", seconds)
		}
	})
}

func TestAFriendTakesABotsCornerAndSurvivesItsLastBomb(t *testing.T) {
	playBots(t, mustOpenLevel(""), 3, 1, func(d duel) {
		d.Step(5 * rules.Second)
		d.change(func(m *match.Match, _ *rules.Player) { light(m, 12, 11, 2, rules.Second) })
		bo := d.Join("Bo", nil)
		d.Step(4 * rules.Second)
		if state := d.player(bo); state.Seat != 3 || !state.Alive || state.X != 13.5 || state.Y != 11.5 {
			t.Errorf("Bo is %+v", state)
		}
		d.Do(bo, func(r *room.Room) {
			if info := r.Info(); info.Players != 2 || info.Bots != 2 {
				t.Errorf("the room is %+v", info)
			}
		})
	})
}
