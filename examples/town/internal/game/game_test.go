package game

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/roomtest"
)

const second = 30 // ticks

func play(t *testing.T, town, cave string, test func(*testing.T, *roomtest.Server)) {
	t.Helper()
	all := must(OpenMaps(folderOf(t, map[string]string{"town.tmx": town, "cave.tmx": cave})))
	roomtest.RunWithStore(t, Kind(all), test)
}

func join(s *roomtest.Server, name string) *roomtest.Client {
	c := s.Join(name, &roomtest.ClientOptions{Identity: room.Identity{ID: name}})
	s.Step(2)
	return c
}

func me(c *roomtest.Client) Player { return roomtest.Latest[Player](c, c) }

// walk takes steps to the right, or to the left if they are negative, and waits for what comes of each.
func walk(s *roomtest.Server, c *roomtest.Client, steps float64) {
	for range int(math.Abs(steps)) {
		roomtest.SetInput(c, Input{DX: math.Copysign(1, steps)})
		s.Step(2)
		roomtest.SetInput(c, Input{})
		s.Step(second)
	}
}

func want(t *testing.T, c *roomtest.Client, zone string, x, coins int) {
	t.Helper()
	if got := c.Room().Properties["map"]; got != zone || me(c).Cell().X != x || me(c).Coins != coins {
		t.Fatalf("in %s at %v with %d coins, want in %s at %d with %d", got, me(c).X, me(c).Coins, zone, x, coins)
	}
}

func call[Request, Reply any](s *roomtest.Server, c *roomtest.Client, command *netcode.Command[Request, Reply], request Request) (reply Reply, err error) {
	answered := false
	if err := command.Call(c.Game(), request, func(r Reply, e error) { reply, err, answered = r, e, true }); err != nil {
		return reply, err
	}
	s.Until(func() bool { return answered })
	s.Step(2)
	return reply, err
}

func TestDoorsLeadBothWaysAndNobodyBouncesInADoorway(t *testing.T) {
	town := corridor(object("coin", 1), doorAt(2, "cave", "door 6"))
	play(t, town, corridor(doorAt(6, "town", "door 2")), func(t *testing.T, s *roomtest.Server) {
		ann := join(s, "ann")
		walk(s, ann, 2)
		want(t, ann, "cave", 6, 1)
		walk(s, ann, -1)
		walk(s, ann, 1)
		want(t, ann, "town", 2, 1)
	})
}

func TestADoorMayLeadToItsOwnMap(t *testing.T) {
	play(t, corridor(doorAt(1, "town", "door 4"), doorAt(4, "cave", "start")), corridor(), func(t *testing.T, s *roomtest.Server) {
		ann := join(s, "ann")
		walk(s, ann, 1)
		want(t, ann, "town", 4, 0)
	})
}

func TestACrowdedArrivalStaysOnItsSideOfTheWalls(t *testing.T) {
	cell := strings.Replace(corridor(), "0,0,0,0,0,0,1", "0,1,0,0,0,0,1", 1)
	play(t, cell, corridor(), func(t *testing.T, s *roomtest.Server) {
		join(s, "ann")
		want(t, join(s, "bob"), "town", 0, 0)
	})
}

func TestAPlayerComesBackWhereItWasAndItsCoinStaysTaken(t *testing.T) {
	play(t, corridor(doorAt(1, "cave", "start")), corridor(object("coin", 1)), func(t *testing.T, s *roomtest.Server) {
		ann := join(s, "ann")
		walk(s, ann, 3)
		s.Must(ann.Leave())
		s.Restart()
		ann = join(s, "ann")
		want(t, ann, "cave", 2, 1)
		walk(s, ann, -1)
		want(t, ann, "cave", 1, 1)
		for range regrowSeconds {
			s.Frame(time.Second)
		}
		want(t, ann, "cave", 1, 2)
	})
}

func TestAMapThatIsEditedBetweenRunsHasItsNewCoins(t *testing.T) {
	edited := must(OpenMaps(folderOf(t, map[string]string{"town.tmx": corridor(object("coin", 1), object("coin", 3))})))
	play(t, corridor(object("coin", 1), object("coin", 2)), corridor(), func(t *testing.T, s *roomtest.Server) {
		ann := join(s, "ann")
		walk(s, ann, 1)
		s.Deploy(Kind(edited))
		walk(s, ann, 1)
		want(t, ann, "town", 2, 1)
		walk(s, ann, 1)
		want(t, ann, "town", 3, 2)
	})
}

func TestPlayersBlockEachOtherAndNeighboursGiveCoins(t *testing.T) {
	play(t, corridor(object("coin", 3)), corridor(), func(t *testing.T, s *roomtest.Server) {
		ann := join(s, "ann")
		walk(s, ann, 3)
		bob := join(s, "bob")
		if _, err := call(s, ann, giveCommand, struct{}{}); err == nil {
			t.Error("a coin was given across the room")
		}
		walk(s, bob, 5)
		want(t, bob, "town", 2, 0)
		must(call(s, ann, giveCommand, struct{}{}))
		if _, err := call(s, ann, giveCommand, struct{}{}); err == nil {
			t.Error("a coin was given twice")
		}
		s.Crash()
		want(t, join(s, "ann"), "town", 3, 0)
		want(t, join(s, "bob"), "town", 2, 1)
	})
}

func TestATapStopsShortOfPeopleAndOfOtherDoors(t *testing.T) {
	play(t, corridor(doorAt(4, "cave", "start")), corridor(), func(t *testing.T, s *roomtest.Server) {
		ann := join(s, "ann")
		length := func(from, to int) int {
			return len(must(call(s, ann, pathCommand, Trip{gridmap.Point{X: from}, gridmap.Point{X: to}})).Cells)
		}
		got := []int{length(0, 4), length(0, 5), length(0, 1<<40), length(-1<<40, 2)}
		join(s, "bob")
		got = append(got, length(0, 3))
		if !slices.Equal(got, []int{5, 4, 4, 0, 1}) {
			t.Errorf("the paths have %v cells", got)
		}
	})
}

func TestAVillagerWandersNearHomeAndOutOfDoorways(t *testing.T) {
	play(t, corridor(object("npc", 3), doorAt(5, "cave", "start")), corridor(), func(t *testing.T, s *roomtest.Server) {
		ann := join(s, "ann")
		visited := map[int]bool{}
		for range 600 {
			s.Frame(time.Second)
			for e := range ann.Game().Entities() {
				if e.Kind() == "npc" {
					visited[roomtest.Read[Villager](s, e.Latest()).Cell().X] = true
				}
			}
		}
		if len(visited) < 2 || visited[0] || visited[5] {
			t.Errorf("it visited %v", visited)
		}
	})
}
