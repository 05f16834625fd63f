package match_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/transport/netsim"
)

func TestEntityOnTheViewsEdgeEntersOnceAndDoesNotFlicker(t *testing.T) {
	var a arena
	play(t, &a, openField(t, 64), match.Options{ViewRadius: 8}, func(t *testing.T, s session) {
		c := s.join("a", nil)
		var id netcode.ID
		s.do(func() {
			*heroOf(a.Players()[0]) = hero{X: 32, Y: 32, Health: 1}
			id = a.addZombie(0, 32)
		})
		var seen []bool
		for _, distance := range []float64{20, 8.1, 8, 8.5, 7.9, 8.9, 7, 3, 0, -3, -7, -8.9, -7.9, -8.5, -9.1, -8.5} {
			s.do(func() { a.zombies[0].X = 32 + distance })
			s.Step(1)
			seen = append(seen, knows(c, id))
			if knows(c, id) != (len(seen) > 2 && len(seen) < 15) {
				t.Fatalf("at %v: %v", distance, seen)
			}
		}
	})
}

func TestViewAgreesWithBruteForce(t *testing.T) {
	const radius, margin = 7, 0.5
	var a arena
	play(t, &a, openField(t, 37), match.Options{ViewRadius: radius, ViewMargin: margin}, func(t *testing.T, s session) {
		c, random := s.join("a", nil), rand.New(rand.NewPCG(7, 8))
		coordinate := func() float64 {
			if edges := []float64{0, 37, -3.5, 3.5, 7, 35, 1 << 40, -1 << 40}; random.IntN(3) == 0 {
				return edges[random.IntN(len(edges))]
			}
			return float64(random.IntN(200)-25) / 4
		}
		var want []netcode.ID
		for range 300 {
			s.do(func() {
				h, before := heroOf(a.Players()[0]), want
				want = []netcode.ID{a.Players()[0].Entity()}
				if random.IntN(3) == 0 {
					h.X, h.Y = coordinate(), coordinate()
				}
				a.zombies = slices.DeleteFunc(a.zombies, func(zombie) bool { return random.IntN(10) == 0 })
				for len(a.zombies) < 200 {
					a.addZombie(coordinate(), coordinate())
				}
				for i := range a.zombies {
					z := &a.zombies[i]
					z.Y += float64(random.IntN(3)-1) / 4
					z.Y = min(max(z.Y, -1<<40), 1<<40)
					if d := math.Hypot(z.X-h.X, z.Y-h.Y); d <= radius || d <= radius+margin && slices.Contains(before, z.ID) {
						want = append(want, z.ID)
					}
				}
			})
			s.Step(1)
			var got []netcode.ID
			for e := range c.Game().Known() {
				got = append(got, e.ID())
			}
			slices.Sort(got)
			if !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestWhoSeesWhat(t *testing.T) {
	var near, far, cloaked, pet, banner netcode.ID
	var a arena
	visible := func(_ *match.Player, e *netcode.Replica) bool { return e.ID() != cloaked && e.ID() != pet }
	play(t, &a, maze, match.Options{ViewRadius: 5, Visible: visible}, func(t *testing.T, s session) {
		owner, other, watcher := s.join("a", nil), s.join("b", nil), s.spectate(nil)
		s.do(func() {
			near, far, cloaked, pet, banner = a.addZombie(3, 3), a.addZombie(17, 7), a.addZombie(2, 2), a.NewID(), a.NewID()
			a.onTick = func() {
				match.PutOwned(a.Players()[0], zombies, pet, &zombie{X: 18, Y: 8, Plan: 5})
				match.Put(a.Match, banners, banner, &number{})
			}
		})
		expect := func(when string, c *roomtest.Client, want ...netcode.ID) {
			s.Step(1)
			got := slices.DeleteFunc([]netcode.ID{near, far, cloaked, pet, banner}, func(id netcode.ID) bool { return !knows(c, id) })
			if !slices.Equal(got, want) {
				t.Errorf("%s knows %v, want %v", when, got, want)
			}
		}
		expect("the pet's owner", owner, near, pet, banner)
		expect("another player", other, near, banner)
		expect("a spectator", watcher, near, far, banner)
		s.do(func() { heroOf(a.Players()[1]).Health = 0 })
		expect("a dead player", other, near, banner)
		s.do(func() { a.Players()[1].LookFrom(17, 7) })
		expect("a dead player who looks elsewhere", other, far, banner)
		expect("that player a tick later", other, far, banner)
		if plan := owner.Game().Entity(pet).Latest().Number("plan"); plan != 5 || watcher.Game().Me() != nil {
			t.Errorf("the owner has the plan %v", plan)
		}
	})
}

func TestFogHidesWhatIsBehindAWallYetNothingPopsInLate(t *testing.T) {
	var a arena
	play(t, &a, maze, match.Options{Fog: true}, func(t *testing.T, s session) {
		c := s.join("a", &roomtest.ClientOptions{Link: netsim.Options{Latency: 75 * time.Millisecond}})
		var lurkers []zombie
		s.do(func() {
			for _, at := range [][2]float64{{10.5, 1.5}, {10.5, 5.5}, {17.5, 1.5}, {14.5, 3.5}} {
				a.addZombie(at[0], at[1])
			}
			lurkers = slices.Clone(a.zombies)
		})
		s.Step(10)
		sighted := map[netcode.ID]bool{}
		for leg, in := range []controls{{DY: 1}, {DX: 1}, {DX: 1}, {DY: -1}} {
			s.press(c, in)
			for range 90 {
				s.Frame(time.Second / 60)
				x, y, _ := c.Game().Me().Drawn().Position()
				drawn := slices.Collect(c.Game().Entities())
				for _, z := range lurkers {
					inSight := maze.LineOfSight(x, y, z.X, z.Y)
					sighted[z.ID] = sighted[z.ID] || inSight
					if inSight && !slices.Contains(drawn, c.Game().Entity(z.ID)) {
						t.Fatalf("from (%v, %v), %+v is in sight and not drawn", x, y, z)
					}
					if leg == 0 && z.Y < 2 && knows(c, z.ID) {
						t.Fatalf("from (%v, %v), %+v is well hidden and was sent", x, y, z)
					}
				}
			}
		}
		for id, seen := range sighted {
			if !seen {
				t.Errorf("the walk never brought %d into sight", id)
			}
		}
	})
}

func TestFogLiftsWhenADoorOpens(t *testing.T) {
	var a arena
	play(t, &a, maze, match.Options{Fog: true}, func(t *testing.T, s session) {
		c := s.join("a", nil)
		var id netcode.ID
		s.do(func() { id = a.addZombie(12.5, 1.5) })
		for _, door := range []gridmap.Cell{gridmap.Wall, gridmap.Floor, gridmap.Wall} {
			s.do(func() { a.Map().Set(9, 1, door) })
			s.Step(1)
			if knows(c, id) != (door == gridmap.Floor) {
				t.Errorf("with cell %d, known is %v", door, knows(c, id))
			}
		}
	})
}

func TestOwnerFieldsReachNoOtherPlayerSpectatorOrWatcher(t *testing.T) {
	var a arena
	play(t, &a, maze, match.Options{}, func(t *testing.T, s session) {
		owner, other, spectator := s.join("a", nil), s.join("b", nil), s.spectate(nil)
		watcher, seeker := netcode.NewClient(nil), netcode.NewClient(nil)
		var pet netcode.ID
		s.do(func() {
			pet = a.NewID()
			a.onTick = func() { match.PutOwned(a.Players()[0], zombies, pet, &zombie{Plan: uint8(a.Tick())}) }
			a.Watch(match.Watcher{
				Message: func(message []byte) { must(t, watcher.Receive(0, message)) },
				Tick: func(_ uint64, keyframe func(func([]byte))) {
					keyframe(func(message []byte) { must(t, seeker.Receive(0, message)) })
				},
			})
		})
		s.Step(3)
		s.do(func() {
			for i, c := range []*netcode.Client{owner.Game(), other.Game(), spectator.Game(), watcher, seeker} {
				if plan := c.Entity(pet).Latest().Number("plan"); (plan != 0) != (i == 0) {
					t.Errorf("client %d has the plan %v", i, plan)
				}
			}
		})
	})
}
