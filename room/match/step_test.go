package match_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/netcode/replay"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/room/webclient/testdata/yard"
	"github.com/gridtick/gridtick/room/webclient/testdata/yard/kind"
	"github.com/gridtick/gridtick/transport/netsim"
)

// A hand plays the yard at 200 ms, with up to 50 ms more each way.
type hand struct {
	*roomtest.Client
	server      *roomtest.Server
	corrections []netcode.Correction
	events      map[string]int
}

func joinYard(s *roomtest.Server, name string, seed uint64) *hand {
	h := &hand{server: s, events: map[string]int{}}
	options := &roomtest.ClientOptions{Link: netsim.Options{Latency: 100 * time.Millisecond, Jitter: 50 * time.Millisecond, Seed: seed}}
	options.Client.Game.OnCorrection = func(c netcode.Correction) { h.corrections = append(h.corrections, c) }
	options.Client.Game.OnEvent = func(_ uint64, name string, _ netcode.Value) { h.events[name]++ }
	h.Client = s.Join(name, options)
	s.Until(h.Game().Playing)
	roomtest.Predict(h.Client, yard.Step)
	h.hold(yard.Input{})
	h.DrawnWorld()
	s.Step(30)
	return h
}

func (h *hand) hold(in yard.Input) { roomtest.SetInput(h.Client, in) }

// tap sends one input, and returns in the frame that sent it.
func (h *hand) tap(in yard.Input) {
	h.hold(in)
	h.hold(yard.Input{})
	for sent := h.Game().Stats().Inputs; h.Game().Stats().Inputs == sent; {
		h.server.Frame(frame)
	}
}

func (h *hand) me() yard.Player {
	return roomtest.Read[yard.Player](h.server, h.Game().Me().Predicted())
}

func (h *hand) drawn(kind string) (found []*netcode.Entity) {
	for e := range h.Game().Entities() {
		if e.Kind() == kind {
			found = append(found, e)
		}
	}
	return found
}

const frame = time.Second / 120

// clockwise is the way round a ring of the yard.
func clockwise(p yard.Player) yard.Input {
	x, y := p.Cell().X%8, p.Cell().Y
	switch {
	case y == 9 && x < 7:
		return yard.Input{DX: 1}
	case x == 7 && y < 12:
		return yard.Input{DY: 1}
	case y == 12 && x > 1:
		return yard.Input{DX: -1}
	}
	return yard.Input{DY: -1}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestBombingPushingAndFollowingAreNeverCorrected(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	checkExactPlay(t, kind.Yard(nil), 10_000)
	checkExactPlay(t, yardSending(10), 2000)
}

func yardSending(rate int) room.Kind {
	k := kind.Yard(nil)
	k.SendRate = rate
	return k
}

func checkExactPlay(t *testing.T, k room.Kind, ticks int) {
	t.Helper()
	roomtest.Run(t, k, func(t *testing.T, s *roomtest.Server) {
		var hands []*hand
		for i, name := range []string{"crates", "barrels", "bombs", "walker", "walker", "glider", "glider"} {
			hands = append(hands, joinYard(s, name, uint64(i)))
		}
		r := rand.New(rand.NewPCG(1, 1))
		held := map[*hand]int{} // ticks for which a follower was kept waiting
		for tick := range ticks {
			way := float64(1 - tick/70%2*2)
			hands[0].hold(yard.Input{DX: way, Hurry: true})
			hands[1].hold(yard.Input{DX: way, Hurry: true})
			hands[2].hold(yard.Input{DX: way, Bomb: r.IntN(4) == 0})
			var before [4]yard.Player
			for i, h := range hands[3:] {
				before[i] = h.me()
				in := clockwise(before[i])
				in.Hurry, in.Glide = i%2 == 0, i >= 2
				h.hold(in)
			}
			s.Step(1)
			for i, h := range hands[3:] {
				if now := h.me(); math.Abs(now.X-before[i].X)+math.Abs(now.Y-before[i].Y) < 0.2 {
					held[h]++
				}
			}
		}
		for i, h := range hands {
			same(t, fmt.Sprint("corrections of player ", i), h.corrections, nil)
		}
		counts := []int{hands[0].me().Pushes, hands[1].me().Pushes, hands[2].me().Bombs, held[hands[3]], held[hands[5]]}
		if slices.Min(counts) < ticks/33 {
			t.Errorf("too little happened: %v pushes, pushes, bombs, waits and waits", counts)
		}
		hands[2].hold(yard.Input{})
		s.Step(30)
		same(t, "events heard by their cause", hands[2].events["placed"], hands[2].me().Bombs)
		same(t, "events heard by another", hands[0].events["placed"], hands[2].me().Bombs)
	})
}

func TestARefusedActionCostsOneCorrectionAndLeavesNoTrace(t *testing.T) {
	for in, want := range map[yard.Input][]netcode.Difference{
		{Bomb: true}: {
			{Field: "bombs", Predicted: int64(1), Actual: int64(0)},
			{Field: "spawn bomb", Predicted: true, Actual: false},
			{Field: "event placed", Predicted: true, Actual: false},
		},
		{Shoot: true}:        {{Field: "spawn bolt", Predicted: true, Actual: false}},
		{Take: true}:         {{Field: "change bolt", Predicted: true, Actual: false}},
		{Build: true, DX: 1}: {{Field: "cell 7,7", Predicted: uint8(1), Actual: uint8(0)}},
	} {
		roomtest.Run(t, kind.Yard(nil), func(t *testing.T, s *roomtest.Server) {
			h := joinYard(s, "kicker", 1)
			look := func() string {
				return fmt.Sprint(h.World(), h.DrawnWorld(), len(h.drawn("bomb")), len(h.drawn("bolt")))
			}
			before := look()
			in.Refused = true
			h.tap(in)
			if look() == before {
				t.Fatalf("%+v did not show at once", in)
			}
			number := uint64(h.Game().Stats().Inputs)
			s.Step(20)
			same(t, "what is drawn", look(), before)
			same(t, "corrections", []int{len(h.corrections), h.Game().Stats().Corrections}, []int{1, 1})
			same(t, "differences", h.corrections[0].Differences, want)
			same(t, "input", h.corrections[0].InputNumber, number)
			same(t, "its value", h.corrections[0].Input["refused"], any(true))
		})
	}
}

func TestAProjectileFliesAtOnceAndIsTakenOverUnseen(t *testing.T) {
	for name, in := range map[string]yard.Input{"range": {Shoot: true}, "kicker": {Kick: true}} {
		for seed := range uint64(8) {
			roomtest.Run(t, yardSending(30-int(seed%2)*20), func(t *testing.T, s *roomtest.Server) {
				h := joinYard(s, name, seed)
				others := len(h.drawn("bolt")) - 1
				h.tap(in)
				if in.Shoot {
					others++
				}
				bolt := h.drawn("bolt")[others]
				x := bolt.Drawn().Number("x")
				for s.Frame(frame); len(h.drawn("bolt")) > others; s.Frame(frame) {
					same(t, "bolts", h.drawn("bolt")[others:], []*netcode.Entity{bolt})
					moved := bolt.Drawn().Number("x") - x
					if math.Abs(moved-0.0625) > 0.004 {
						t.Fatalf("%s, seed %d: at %v the bolt moved %v in a frame", name, seed, x, moved)
					}
					x += moved
				}
				same(t, "it reached the crate", x > 19, true)
				same(t, "the crate is the server's to break", h.World().At(20, 7), yard.Crate)
				for range 120 {
					s.Frame(frame)
					same(t, "bolts afterwards", len(h.drawn("bolt")), others)
				}
				same(t, "outcome", []int{int(h.World().At(20, 7)), h.events["struck"], len(h.corrections)}, []int{0, 1, 0})
			})
		}
	}
}

func TestAnOnlookerSeesACrateGoWithWhatBrokeIt(t *testing.T) {
	for _, sendRate := range []int{30, 10} {
		for wait := range 3 { // so that the crate also breaks between two snapshots
			checkOnlooker(t, yardSending(sendRate), wait)
		}
	}
}

func checkOnlooker(t *testing.T, k room.Kind, wait int) {
	t.Helper()
	roomtest.Run(t, k, func(t *testing.T, s *roomtest.Server) {
		shooter, onlooker := joinYard(s, "kicker", 1), joinYard(s, "crates", 2)
		s.Step(wait)
		shooter.tap(yard.Input{Kick: true})
		early := 0
		for range 400 {
			s.Frame(frame)
			standing := onlooker.DrawnWorld().At(20, 7) == yard.Crate
			same(t, "the crate stands while the bolt flies", standing, len(onlooker.drawn("bolt")) == 1)
			if standing && onlooker.World().At(20, 7) != yard.Crate {
				early++
			}
		}
		same(t, "World was ahead, and the crate went", early > 0 && len(onlooker.drawn("bolt")) == 0, true)
	})
}

func TestContestedMovesEndWithEveryClientEqualToTheServer(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	for seed := range uint64(6) {
		overlaps := 0
		options := &match.Options{ViewRadius: float64(seed % 2 * 40), Tick: func(m *match.Match) { overlaps += countOverlaps(m) }}
		roomtest.Run(t, kind.Yard(options), func(t *testing.T, s *roomtest.Server) {
			r := rand.New(rand.NewPCG(seed, 2))
			var hands []*hand
			for i := range uint64(4) {
				hands = append(hands, joinYard(s, "pit", 4*seed+i))
			}
			for tick := range 1000 {
				rarely := func() bool { return r.IntN(12) == 0 }
				h := hands[r.IntN(4)]
				h.hold(yard.Input{
					DX: float64(r.IntN(3) - 1), DY: float64(r.IntN(3) - 1), Hurry: rarely(),
					Bomb: rarely(), Shoot: tick > 700 && rarely(), Take: rarely(), Refused: rarely(),
				})
				if tick == 500 {
					h.Link().Cut()
				}
				s.Step(1)
			}
			corrections := 0
			for _, h := range hands {
				h.hold(yard.Input{})
				corrections += len(h.corrections)
			}
			s.Step(120)
			same(t, "overlaps on the server", overlaps, 0)
			same(t, "moves were contested", corrections > 10, true)
			for _, h := range hands {
				checkEqualToServer(t, h)
			}
		})
	}
}

func countOverlaps(m *match.Match) (count int) {
	for i, p := range m.Players() {
		for _, other := range m.Players()[:i] {
			a, b := match.StateOf[yard.Player](p), match.StateOf[yard.Player](other)
			if math.Abs(a.X-b.X) < 1 && math.Abs(a.Y-b.Y) < 1 {
				count++
			}
		}
	}
	return count
}

func checkEqualToServer(t *testing.T, h *hand) {
	t.Helper()
	var level string
	want, drawn := map[netcode.ID]map[string]any{}, map[netcode.ID]map[string]any{}
	h.server.Do(h.Client, func(r *room.Room) {
		m := match.Of(r)
		level = m.Map().String()
		for e := range m.Players()[0].Visible() {
			want[e.ID()] = e.Value().Map()
		}
	})
	for e := range h.Game().Entities() {
		drawn[e.ID()] = e.Drawn().Map()
	}
	same(t, "entities", drawn, want)
	same(t, "map", h.World().String(), level)
	same(t, "drawn map", h.DrawnWorld().String(), level)
}

func TestAStepThatRewritesTheMapOnTheClientAloneLeavesItRight(t *testing.T) {
	roomtest.Run(t, kind.Yard(nil), func(t *testing.T, s *roomtest.Server) {
		h := joinYard(s, "crates", 1)
		roomtest.Predict(h.Client, func(c *yard.Context, _ *yard.Player, in yard.Input) {
			if in.Build {
				c.World.Set(2, 1, gridmap.Wall)
				c.World.Define(gridmap.Floor, gridmap.BlocksMovement)
			}
		})
		h.tap(yard.Input{Build: true, Refused: true})
		same(t, "floor blocks at first", h.World().Blocked(1, 3), true)
		s.Step(20)
		same(t, "floor blocks in the end", h.World().Blocked(1, 3), false)
		checkEqualToServer(t, h)
	})
}

func TestAReplayHoldsWhatStepsDid(t *testing.T) {
	dir := t.TempDir()
	roomtest.Run(t, kind.Yard(nil), func(_ *testing.T, s *roomtest.Server) {
		h := joinYard(s, "crates", 1)
		s.Do(h.Client, func(r *room.Room) { match.Of(r).Record(dir) })
		h.hold(yard.Input{DX: 1})
		s.Step(14)
		h.tap(yard.Input{Bomb: true})
		s.Step(15)
	})
	var world gridmap.Map
	var events []string
	reader, err := replay.NewReader(bytes.NewReader(recordings(t, dir)[0]), &netcode.ClientOptions{
		OnMap:       func(_ uint64, data []byte) error { return world.UnmarshalBinary(data) },
		OnDrawnCell: func(c netcode.CellChange) { world.Set(c.X, c.Y, gridmap.Cell(c.Cell)) },
		OnEvent:     func(_ uint64, name string, _ netcode.Value) { events = append(events, name) },
	})
	must(t, err)
	for now := time.Duration(0); reader.Next() == nil; now += time.Second {
		reader.Game().Update(now)
	}
	var bombs []netcode.ID
	for e := range reader.Game().Known() {
		if e.Kind() == "bomb" {
			bombs = append(bombs, e.ID())
		}
	}
	same(t, "events", events, []string{"placed"})
	same(t, "bombs", len(bombs), 1)
	same(t, "the crate", []gridmap.Cell{world.At(3, 1), world.At(4, 1)}, []gridmap.Cell{gridmap.Floor, yard.Crate})
}

func TestPlayersWhoJoinInOneTickGetCellsOfTheirOwn(t *testing.T) {
	waiting := kind.Yard(nil)
	waiting.AutoStart = false
	roomtest.Run(t, waiting, func(t *testing.T, s *roomtest.Server) {
		a, b := s.Join("pit", nil), s.Join("pit", nil)
		s.Start()
		same(t, "first", roomtest.Latest[yard.Player](a, a).Cell(), gridmap.Point{X: 17, Y: 9})
		same(t, "second", roomtest.Latest[yard.Player](a, b).Cell(), gridmap.Point{X: 18, Y: 9})
	})
}

func TestATapMovesTheExamplesKeeperWithItsCrate(t *testing.T) {
	right := Controls{DX: 1}
	for _, c := range []struct {
		name, row string
		inputs    []Controls
	}{
		{"from rest", "..P4..", []Controls{right}},
		{"during a step", ".P.4..", []Controls{right, {}, right}},
	} {
		level := gridmap.MustRows(c.row)
		level.Define(crate, gridmap.BlocksMovement)
		context := &netcode.Context[*gridmap.Map]{World: level, DT: 1.0 / 30}
		keeper := Keeper{Walk: gridmap.WalkAt(gridmap.PointAt(level.Spawn(0)))}
		for _, in := range slices.Concat(c.inputs, make([]Controls, 30)) {
			keep(context, &keeper, in)
		}
		if keeper.X != 3.5 || level.At(4, 0) != crate {
			t.Errorf("%s: the keeper is at %v in %s", c.name, keeper.X, level)
		}
	}
}
