package main

import (
	"strings"
	"testing"
	"time"

	"github.com/gridtick/gridtick/examples/bomber/internal/rules"
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/transport/netsim"
)

// badLink has a round trip of 200 ms, with 50 ms of jitter each way.
var badLink = &roomtest.ClientOptions{
	Link: netsim.Options{Latency: 100 * time.Millisecond, Jitter: 50 * time.Millisecond, Seed: 1},
}

func light(m *match.Match, x, y, reach, fuse int) {
	bomb := rules.NewBomb(m.Context(), gridmap.Point{X: x, Y: y}, reach)
	bomb.Due = int(m.Tick()) + fuse - 1
	netcode.Spawn(m.Context(), rules.Bombs, bomb)
}

func TestABlastStopsAtAWallAndInTheFirstCrate(t *testing.T) {
	playDuel(t, levelOf("P#.#..44.#P"), nil, func(d duel) {
		d.change(func(m *match.Match, _ *rules.Player) { light(m, 4, 0, 8, 1) })
		d.Step(4)
		d.expectRow(0, "P#.#***4.#P")
		d.Step(flameTicks)
		if world := d.bo.World(); world.Blocked(6, 0) || !world.Blocked(7, 0) {
			t.Errorf("the map is %s", world)
		}
	})
}

func TestAChainGoesOffInOneTickAndBreaksNoSecondCrate(t *testing.T) {
	playDuel(t, levelOf("P#.........44#P"), nil, func(d duel) {
		d.change(func(m *match.Match, _ *rules.Player) {
			light(m, 10, 0, 2, 70)
			light(m, 9, 0, 3, 60)
			light(m, 7, 0, 2, 50)
			light(m, 5, 0, 2, 5)
		})
		d.Until(func() bool { return len(d.bombs()) == 4 })
		d.Until(func() bool { return len(d.bombs()) < 4 })
		d.expectRow(0, "P#.*********4#P")
	})
}

func TestAPlayerLeavesABombButCannotComeBackOrPlaceMoreThanItHas(t *testing.T) {
	playDuel(t, levelOf("P......#P"), nil, func(d duel) {
		d.hold(rules.Input{DX: 1, Bomb: true}, 40)
		d.hold(left, 60)
		if ada := d.player(d.ada); ada.X != 1.5 || len(d.bombs()) != 1 {
			t.Errorf("Ada is at %v, with the bombs %v", ada.X, d.bombs())
		}
	})
}

func TestCornerAssistTakesADoorwayFromHalfACellOff(t *testing.T) {
	for _, x := range []float64{1.0, 1.25, 1.75, 1.99} {
		playDuel(t, levelOf("P...P", "#.###", "#.###"), nil, func(d duel) {
			d.change(func(_ *match.Match, ada *rules.Player) { ada.X = x })
			d.hold(down, 60)
			if ada := d.player(d.ada); ada.X != 1.5 || ada.Y != 2.5 {
				t.Errorf("from %v Ada got to %v, %v", x, ada.X, ada.Y)
			}
		})
	}
}

func TestPowerUpsAndAKickArePredicted(t *testing.T) {
	playDuel(t, levelOf("P5678..........4#P"), badLink, func(d duel) {
		d.change(func(m *match.Match, _ *rules.Player) { light(m, 7, 0, 1, 600) })
		d.hold(right, 110)
		d.Step(120)
		ada := d.player(d.ada)
		if ada.Bombs != 2 || ada.Range != 3 || ada.Speed != 2 || !ada.Kick {
			t.Errorf("Ada is %+v", ada)
		}
		d.expectRow(0, "P..............4#P")
		if bombs := d.bombs(); len(bombs) != 1 || bombs[0].X != 14.5 || bombs[0].DX != 0 {
			t.Errorf("the bombs are %+v", bombs)
		}
		if n := d.ada.Game().Stats().Corrections; n != 0 {
			t.Errorf("%d corrections", n)
		}
	})
}

func TestPlacingBombsOnABadLinkIsNeverCorrected(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	playDuel(t, levelOf("P5"+strings.Repeat(".", 16)+"#P"), badLink, func(d duel) {
		placed := map[netcode.ID]bool{}
		// Ada lays two bombs at one end of the corridor, and waits at the other for the fire to go out.
		for tick := 0; tick < 10_000; tick += 300 {
			d.change(func(m *match.Match, _ *rules.Player) { m.Data.(*game).round.Clock = roundTicks })
			way := rules.Input{DX: float64(1 - tick/300%2*2), Bomb: true}
			d.hold(way, 40)
			way.Bomb = false
			d.hold(way, 80)
			for e := range d.bo.Game().Known() {
				if e.Kind() == "bomb" {
					placed[e.ID()] = true
				}
			}
			d.hold(way, 180)
		}
		if n := d.ada.Game().Stats().Corrections; n != 0 || len(placed) < 68 || d.round().Number != 1 {
			t.Errorf("%d corrections with %d bombs, in round %d", n, len(placed), d.round().Number)
		}
	})
}

func TestThreeRoundsWinAMatchAndEachStartsAfresh(t *testing.T) {
	var result string
	adas := &roomtest.ClientOptions{Client: client.Options{OnEnd: func(data []byte) { result = string(data) }}}
	playDuel(t, levelOf("P54#P"), adas, func(d duel) {
		for number := 1; number <= winsNeeded; number++ {
			d.Until(func() bool { return d.round().Number == number })
			d.expectRow(0, "P54#P")
			if ada := d.player(d.ada); !ada.Alive || ada.X != 0.5 || ada.Bombs != 1 {
				t.Fatalf("Ada starts round %d as %+v", number, ada)
			}
			d.hold(right, 20)
			d.hold(drop, 1)
			d.Until(func() bool { return d.round().Pause > 0 })
			if d.round().Winner != d.bo.Room().PlayerID || d.player(d.bo).Wins != number || d.player(d.ada).Alive {
				t.Fatalf("the round ended as %+v", d.round())
			}
		}
		d.Until(func() bool { return !d.bo.Room().Playing })
		if result != `{"winner":"Bo"}` {
			t.Errorf("the result is %s", result)
		}
		d.Start()
		if wins := d.player(d.bo).Wins; wins != 0 {
			t.Errorf("Bo starts the rematch with %d wins", wins)
		}
	})
}

func TestTwoWhoFallTogetherDraw(t *testing.T) {
	playDuel(t, levelOf("P.P"), nil, func(d duel) {
		d.hold(drop, 1)
		d.Until(func() bool { return d.round().Pause > 0 })
		if d.round().Winner != "" || d.player(d.ada).Wins+d.player(d.bo).Wins != 0 {
			t.Errorf("the round ended as %+v", d.round())
		}
	})
}

func TestAStormEndsARoundInWhichNobodyMoves(t *testing.T) {
	playDuel(t, mustOpenLevel(""), nil, func(d duel) {
		d.Step(roundTicks - 10)
		if len(d.bombs()) > 0 {
			t.Error("bombs fell before the time was up")
		}
		d.Until(func() bool { return d.round().Pause > 0 })
	})
}
