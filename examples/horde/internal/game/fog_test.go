package game

import (
	"math"
	"testing"

	"github.com/gridtick/gridtick/ecs"
	"github.com/gridtick/gridtick/examples/horde/internal/rules"
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
)

func TestNoSnapshotOrEventGivesAwayWhatIsWellHidden(t *testing.T) {
	level := gridmap.MustRows(
		"..P.......................",
		"#########################.",
		"..P.......................",
	)
	leaks := func(fog bool) (count int) {
		options := matchOptions()
		options.Fog = fog
		roomtest.Run(t, kindWith(level, options, ""), func(t *testing.T, s *roomtest.Server) {
			ada := joinPeacefully(s)
			must(0, shots.On(ada.Game(), func(uint64, Shot) { count++ }))
			must(0, wounds.On(ada.Game(), func(uint64, Wound) { count++ }))
			hidden := joinBot(s, "hidden")
			hidden.hold(rules.Input{AimX: 20, AimY: 2.5, Fire: true})
			ada.arrange(func(game *session) {
				game.addMedkit(gridmap.Point{X: 0, Y: 2})
				for x := range 8 {
					game.addZombie(6.5+float64(x), 2.5, false)
				}
			})
			for i := range 6 * second {
				ada.hold(rules.Input{DX: float64(1 - i/second%2*2), DY: 1, Dash: true}) // to and fro, against the wall
				s.Step(1)
				count += len(ada.known("zombie")) + len(ada.known("medkit")) + len(ada.known("player")) - 1
			}
			equal(t, "kills behind the wall", ada.status().Team[1].Kills, 8)
		})
		return count
	}
	equal(t, "leaks", leaks(true), 0)
	equal(t, "the same play leaks without fog", leaks(false) > 2*6*second, true)
}

// tour has a player dash about the depot among zombies, beside a spectator on a like link, who is sent everything.
// It counts the times that a zombie came into sight, and the frames in which one in sight was missing.
func tour(t *testing.T, options *match.Options, seed uint64) (appeared, missing int) {
	level := must(Depot())
	roomtest.Run(t, kindWith(level, options, ""), func(t *testing.T, s *roomtest.Server) {
		ada := joinPeacefully(s)
		spectator := s.Connect(slowLink)
		s.Must(spectator.Spectate(ada.Room().ID, "all-seeing"))
		ada.arrange(func(game *session) {
			for _, d := range game.doors {
				game.setDoor(d, true)
			}
			game.seat(0).safeUntil = math.MaxUint64
		})
		s.Step(second)
		wander, seen := wandering(seed), map[netcode.ID]bool{}
		for i := range 40 * second {
			if i%(5*second) == 0 {
				ada.arrange(func(game *session) { replaceZombies(game, i/second) })
			}
			ada.hold(wander())
			s.Step(1)
			me, drawn := ada.drawn(), map[netcode.ID]bool{}
			for e := range ada.Game().Entities() {
				drawn[e.ID()] = true
			}
			for e := range spectator.Game().Entities() {
				x, y, _ := e.Drawn().Position()
				inSight := e.Kind() == "zombie" && math.Hypot(x-me.X, y-me.Y) <= sight && level.LineOfSight(me.X, me.Y, x, y)
				if was, old := seen[e.ID()]; old && inSight && !was {
					appeared++
				}
				if _, old := seen[e.ID()]; old && inSight && !drawn[e.ID()] {
					missing++
				}
				seen[e.ID()] = inSight
			}
		}
	})
	return appeared, missing
}

// replaceZombies spreads new ones over the level, since the old ones soon all stand around the player.
func replaceZombies(game *session, round int) {
	for e := range game.world.Entities(ecs.With[Zombie]()) {
		game.world.Destroy(e)
	}
	for i := range 40 {
		x, y := game.match.Map().Spawn(4 + round + i)
		game.addZombie(x, y, i%2 == 0)
	}
}

func TestNoZombiePopsInLateAtACorner(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	var appeared, missing int
	for seed := range uint64(3) {
		a, m := tour(t, matchOptions(), seed)
		appeared, missing = appeared+a, missing+m
	}
	t.Logf("zombies came into sight %d times", appeared)
	equal(t, "enough corners", appeared > 500, true)
	equal(t, "frames in which a zombie in sight was missing", missing, 0)

	tight := matchOptions()
	tight.FogMargin = 0.01
	_, missing = tour(t, tight, 0)
	equal(t, "the same tour finds late zombies with no margin", missing > 50, true)
}
