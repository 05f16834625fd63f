package game

import (
	"strings"
	"testing"

	"github.com/gridtick/gridtick/examples/horde/internal/rules"
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/room/roomtest"
)

const doorX = 4

// hallway has a door at doorX, with the first player beside it and the second further off.
func hallway() *gridmap.Map {
	level := gridmap.MustRows("...P........")
	level.AddPlayerSpawn(gridmap.Point{})
	level.AddMarker(gridmap.Marker{Type: "door", X: doorX, Width: 1, Height: 1})
	return level
}

func refused(t *testing.T, got, want error) {
	t.Helper()
	if got == nil || !strings.Contains(got.Error(), want.Error()) {
		t.Errorf("got %v, want a refusal: %v", got, want)
	}
}

func TestADoorChangesTheGridForEveryoneAndTheirPredictors(t *testing.T) {
	roomtest.Run(t, Kind(hallway(), ""), func(t *testing.T, s *roomtest.Server) {
		ada, bob := joinPeacefully(s), joinBot(s, "Bob")
		refused(t, bob.useDoor(), errNoDoor)
		bob.hold(rules.Input{DX: 1, Dash: true})
		s.Step(2 * second)
		equal(t, "a shut door stops a dash", bob.drawn().X < doorX, true)

		bob.hold(rules.Input{})
		s.Step(second / 2)
		equal(t, "opening", ada.useDoor(), nil)
		late := joinBot(s, "late")
		for _, b := range []bot{ada, bob, late} {
			equal(t, "the door's cell", b.World().At(doorX, 0), doorOpen)
		}
		bob.hold(rules.Input{DX: 1, Dash: true})
		s.Step(second)
		equal(t, "through the open door", bob.drawn().X > doorX+3, true)
		equal(t, "corrections", bob.Game().Stats().Corrections, 0)

		equal(t, "shutting", ada.useDoor(), nil)
		s.Step(2)
		equal(t, "shut for the other player", bob.World().Blocked(doorX, 0), true)
		equal(t, "hidden from the other player", bob.Game().Entity(ada.Game().Me().ID()), nil)
	})
}

func TestADoorDoesNotShutOnAnyone(t *testing.T) {
	roomtest.Run(t, Kind(hallway(), ""), func(t *testing.T, s *roomtest.Server) {
		ada := joinPeacefully(s)
		equal(t, "opening", ada.useDoor(), nil)
		ada.arrange(func(game *session) { game.seat(0).X = doorX - 0.25 })
		refused(t, ada.useDoor(), errInTheWay)
		ada.arrange(func(game *session) {
			game.seat(0).X = doorX - 0.5
			game.addZombie(doorX+0.5, 0.5, false)
		})
		refused(t, ada.useDoor(), errInTheWay)
	})
}

func TestAShutDoorHidesZombiesUntilTheyBreakIt(t *testing.T) {
	roomtest.Run(t, Kind(hallway(), ""), func(t *testing.T, s *roomtest.Server) {
		ada := joinPeacefully(s)
		ada.arrange(func(game *session) { game.addZombie(doorX+2.5, 0.5, false) })
		ticks := 0
		for ; ada.World().Blocked(doorX, 0) && ticks < 2*doorStrength; ticks++ {
			equal(t, "zombies sent through the door", len(ada.known("zombie")), 0)
			s.Step(1)
		}
		equal(t, "the door held for a while, then broke", ticks > doorStrength && ticks < 2*doorStrength, true)
		equal(t, "zombies sent with the broken door", len(ada.known("zombie")), 1)
	})
}

func TestZombiesChaseAPlayerOnWhomADoorHasShut(t *testing.T) {
	for _, under := range []gridmap.Cell{gridmap.Floor, gridmap.Wall} {
		level := hallway()
		level.Set(doorX, 0, under)
		roomtest.Run(t, Kind(level, ""), func(t *testing.T, s *roomtest.Server) {
			ada := joinPeacefully(s)
			ada.arrange(func(game *session) {
				game.seat(0).X = doorX + 0.5
				game.addZombie(doorX+5.5, 0.5, false)
			})
			s.Step(4*second + doorStrength) // to walk up, and to break the door
			equal(t, "bitten", ada.status().Team[0].Health < fullHealth, true)
		})
	}
}
