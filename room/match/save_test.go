package match_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/netcode/replay"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/room/store"
)

// The mine is a Simple game with state in every place where one can be.

type (
	miner struct {
		X, Y  float64 `net:"step=1/256"`
		Solid bool    `net:"solid=0.5"`
		Gold  int
		Steps int `net:"-"`
		luck  int
	}
	mineInput struct{ DX int }
	cart      struct {
		X, Y float64 `net:"step=1/256"`
		left int
	}
	lamp      struct{ Lit int }
	mineScore struct{ Shifts int }
	mineBell  struct{ Number int }
	mineData  struct {
		random  *rand.Rand
		foreman *match.Player
		dug     map[*match.Player]int
		lamp    netcode.ID
		bells   int
	}
)

var (
	mineCarts  = netcode.NewKind[cart]("cart")
	mineLamps  = netcode.NewKind[lamp]("lamp")
	mineScores = netcode.NewState[mineScore]()
	mineBells  = netcode.NewEvent[mineBell]("bell")
	mineLevel  = gridmap.MustRows("P.P.........", "............")
)

func (k *cart) Step(c *netcode.Context[*gridmap.Map]) {
	k.X += 1.0 / 16
	k.left--
	if k.left == 0 {
		c.Remove(c.Self())
	}
}

func work(c *netcode.Context[*gridmap.Map], p *miner, in mineInput) {
	if in.DX == 0 {
		return
	}
	p.X += float64(in.DX) / 64
	p.Steps++
	p.luck += 3
	if p.Steps%10 == 0 {
		p.Gold += p.luck % 7
		c.World.Set(p.Steps/10%12, 1, gridmap.Cell(4+p.Steps/120))
		netcode.Spawn(c, mineCarts, cart{X: p.X, Y: p.Y, left: 45})
	}
}

func mineOptions() *match.Options {
	return &match.Options{
		Declare:    []netcode.Declaration{mineCarts, mineLamps, mineScores, mineBells},
		ViewRadius: 30,
		Start: func(m *match.Match) {
			data := &mineData{random: rand.New(rand.NewPCG(rand.Uint64(), 0)), dug: map[*match.Player]int{}, lamp: m.NewID()}
			m.Data = data
			m.Map().Set(data.random.IntN(12), 1, 9)
			match.Keep(m, mineLamps, data.lamp, &lamp{})
			m.Room().Every(7, func() { // it has captured data
				data.bells++
				match.Emit(m, mineBells, mineBell{data.bells})
			})
			m.Room().Every(50, func() {
				match.SetState(m, mineScores, &mineScore{int(m.Tick() / 50)})
				match.Keep(m, mineLamps, data.lamp, &lamp{data.random.IntN(1000)})
			})
		},
		Tick: func(m *match.Match) {
			data := m.Data.(*mineData)
			if players := m.Players(); len(players) > 0 && m.Tick()%20 == 1 {
				if data.foreman != nil {
					data.dug[data.foreman]++
					match.StateOf[miner](data.foreman).Gold += data.dug[data.foreman]
				}
				data.foreman = players[data.random.IntN(len(players))]
			}
		},
	}
}

func spawnMiner(p *match.Player) miner {
	x, y := p.Spawn()
	return miner{X: x, Y: y, Solid: true}
}

func mineKind(options *match.Options) room.Kind {
	return room.Kind{Name: "mine", AutoStart: true, LateJoin: true, NewGame: match.Simple(mineLevel, spawnMiner, work, options)}
}

func TestARestoredSimpleGameGoesOnExactly(t *testing.T) {
	roomtest.RunWithStore(t, mineKind(mineOptions()), func(t *testing.T, s *roomtest.Server) {
		for _, name := range []string{"Ann", "Bob"} {
			roomtest.SetInput(s.Join(name, nil), mineInput{DX: 1})
		}
		s.Step(133)
		if err := s.CheckRestore(300); err != nil {
			t.Error(err)
		}
	})
}

func TestCheckRestoreFindsStateThatWasNotSaved(t *testing.T) {
	options := mineOptions()
	start := options.Start
	options.Start = func(m *match.Match) {
		start(m)
		forgotten := 0
		m.Room().Every(9, func() {
			forgotten++
			match.SetState(m, mineScores, &mineScore{forgotten})
		})
	}
	roomtest.RunWithStore(t, mineKind(options), func(t *testing.T, s *roomtest.Server) {
		s.Join("Ann", nil)
		s.Step(30)
		if err := s.CheckRestore(30); err == nil || !strings.Contains(err.Error(), "the room-wide state is") {
			t.Errorf("got %v", err)
		}
	})
}

func TestCheckRestoreNamesAFieldThatCannotBeSaved(t *testing.T) {
	type hooks struct{ onHit func() }
	options := &match.Options{Start: func(m *match.Match) { m.Data = &hooks{func() {}} }}
	roomtest.RunWithStore(t, mineKind(options), func(t *testing.T, s *roomtest.Server) {
		s.Join("Ann", nil)
		if err := s.CheckRestore(1); err == nil || !strings.Contains(err.Error(), ".onHit: a func() cannot be saved") {
			t.Errorf("got %v", err)
		}
	})
}

func hearBells(t *testing.T, c *roomtest.Client) *[]int {
	var heard []int
	if err := mineBells.On(c.Game(), func(_ uint64, bell mineBell) { heard = append(heard, bell.Number) }); err != nil {
		t.Fatal(err)
	}
	return &heard
}

func TestARestartLosesNoAcknowledgedInputAndNoEvent(t *testing.T) {
	roomtest.RunWithStore(t, mineKind(mineOptions()), func(t *testing.T, s *roomtest.Server) {
		ann, bob := s.Join("Ann", nil), s.Join("Bob", nil)
		heard := []*[]int{hearBells(t, ann), hearBells(t, bob)}
		roomtest.SetInput(ann, mineInput{DX: 1})
		s.Step(20)
		bob.Paused = true
		bob.Link().Cut()
		s.Step(40)
		acknowledged := roomtest.Latest[miner](ann, ann)
		id := ann.Game().Me().ID()
		s.Restart()
		if now := roomtest.Latest[miner](ann, ann); now.X < acknowledged.X || now.X > acknowledged.X+0.05 || ann.Game().Me().ID() != id {
			t.Errorf("Ann went from %+v to %+v", acknowledged, now)
		}
		bob.Paused = false
		s.Step(60)
		for _, bells := range heard {
			if n := len(*bells); n < 15 || (*bells)[n-1] != n || !slices.IsSorted(*bells) {
				t.Errorf("bells heard: %v", *bells)
			}
		}
		if cat := s.Join("Cat", nil); cat.Game().Me().ID() <= bob.Game().Me().ID() {
			t.Error("a newcomer's entity has an old id")
		}
	})
}

func TestAfterACrashEventsThatHappenAgainAreHeard(t *testing.T) {
	roomtest.RunWithStore(t, mineKind(mineOptions()), func(t *testing.T, s *roomtest.Server) {
		ann := s.Join("Ann", nil)
		heard := hearBells(t, ann)
		s.Step(100)
		tick := ann.Game().Tick()
		s.Crash()
		if lost := tick - ann.Game().Tick(); lost < 20 || lost > 60 {
			t.Errorf("%d ticks were lost", lost)
		}
		*heard = nil
		s.Step(70)
		if len(*heard) != 10 || ann.Err() != nil || ann.LostEvents() > 0 {
			t.Errorf("heard %v, lost %d, error %v", *heard, ann.LostEvents(), ann.Err())
		}
	})
}

func TestAGameGoesOnInABuildWithOtherFieldsAndRules(t *testing.T) {
	type (
		laterMiner struct {
			Health, Gold int
			Y, X         float64 `net:"step=1/1024"`
		}
		laterData struct {
			bonus, bells int
		}
		laterBell struct {
			Loud   bool
			Number int
		}
	)
	later := mineKind(nil)
	later.NewGame = match.Simple(mineLevel,
		func(p *match.Player) laterMiner {
			p.Match().Map().Set(0, 0, gridmap.Wall) // a restore must not keep this
			return laterMiner{Health: 100}
		},
		func(_ *netcode.Context[*gridmap.Map], p *laterMiner, in mineInput) { p.Y += float64(in.DX) },
		&match.Options{
			Declare: []netcode.Declaration{netcode.NewEvent[struct{}]("first"), netcode.NewEvent[laterBell]("bell")},
			Start:   func(m *match.Match) { m.Data = &laterData{bonus: 5} },
		})
	roomtest.RunWithStore(t, mineKind(mineOptions()), func(t *testing.T, s *roomtest.Server) {
		var bells []any
		options := &roomtest.ClientOptions{}
		options.Client.Game.OnEvent = func(_ uint64, _ string, v netcode.Value) { bells = append(bells, v.Map()["number"]) }
		ann := s.Join("Ann", options)
		roomtest.SetInput(ann, mineInput{DX: 1})
		s.Step(20)
		roomtest.SetInput(ann, mineInput{})
		s.Step(5)
		before := roomtest.Latest[miner](ann, ann)
		ann.Link().Blackhole()
		s.Step(12)
		ann.Link().Cut()
		s.Deploy(later)

		want := laterMiner{Health: 100, Gold: before.Gold, X: before.X, Y: before.Y}
		if got := roomtest.Latest[laterMiner](ann, ann); got != want || ann.World().Blocked(0, 0) || ann.World().At(1, 1) != 4 {
			t.Errorf("got %+v, want %+v", got, want)
		}
		var data laterData
		s.Do(ann, func(r *room.Room) { data = *match.Of(r).Data.(*laterData) })
		if fmt.Sprint(data.bonus, data.bells, bells) != "5 5 [1 2 3 4 5]" {
			t.Errorf("data %+v, bells %v", data, bells)
		}
	})
}

func TestARecordingGoesOnInAnotherFile(t *testing.T) {
	dir := t.TempDir()
	options := mineOptions()
	start := options.Start
	options.Start = func(m *match.Match) {
		start(m)
		m.Record(dir)
	}
	roomtest.RunWithStore(t, mineKind(options), func(_ *testing.T, s *roomtest.Server) {
		s.Join("Ann", nil)
		s.Step(60)
		s.Restart()
		s.Step(30)
	})
	var ticks [][]uint64
	for _, data := range recordings(t, dir) {
		var played []uint64
		file, err := replay.NewReader(bytes.NewReader(data), nil)
		must(t, err)
		for file.Next() == nil {
			played = append(played, file.Game().Tick())
		}
		ticks = append(ticks, played)
	}
	if len(ticks) != 2 || len(ticks[1]) < 29 || ticks[1][0]-ticks[0][len(ticks[0])-1] > 2 {
		t.Errorf("the files have the ticks %v", ticks)
	}
}

const (
	sampleRoom = "WE4EQKFD"
	// sampleToken is three generations later than the sample, and was signed as the specification says.
	sampleToken = "WE4EQKFD.p1-LKPQ2O.100000003.259d2da8181352d4ff3be998b9b1f4fc"
	sampleMine  = `tick 66 host Ann foreman Ann
bells 9 cells 4 4 next 13 320880
Ann 0 2 {1.453125 0.5 true 22 61 183} 1
Bob 1 3 {2.015625 0.5 true 15 31 93} 2
cart 6 {3.4375 0.5 3}
cart 7 {4.8125 0.5 3}
cart 8 {2.96875 0.5 13}
cart 9 {4.03125 0.5 13}
cart 10 {2.5 0.5 23}
cart 11 {2.03125 0.5 33}
cart 12 {1.5625 0.5 43}
`
)

// The sample was written by the first release of the format. Never write it again.
func TestTheSampleCheckpointOfFormat1IsRestoredWhole(t *testing.T) {
	sample, err := os.ReadFile("testdata/checkpoint-1")
	must(t, err)
	synctest.Test(t, func(t *testing.T) {
		disk := &store.Memory{}
		_, _, err := disk.Put(t.Context(), "rooms", strings.ToLower(sampleRoom), sample, 0)
		must(t, err)
		rooms := room.NewManager(&room.Options{Store: disk}, mineKind(mineOptions()))
		defer func() { must(t, rooms.Shutdown(t.Context())) }()
		r, err := rooms.Adopt(t.Context(), sampleRoom, nil)
		must(t, err)
		seat, err := rooms.Reserved(sampleToken)
		must(t, err)

		described := make(chan string)
		must(t, r.Post(func() { described <- describeMine(match.Of(r)) }))
		if got := <-described; got != sampleMine || seat.Name != "Ann" {
			t.Errorf("the seat is %q's, and the game is\n%s\nwant\n%s", seat.Name, got, sampleMine)
		}
	})
}

func describeMine(m *match.Match) string {
	data := m.Data.(*mineData)
	text := fmt.Sprintln("tick", m.Tick(), "host", m.Room().Host().Name(), "foreman", data.foreman.Name())
	text += fmt.Sprintln("bells", data.bells, "cells", m.Map().At(1, 1), m.Map().At(3, 1), "next", m.NewID(), data.random.IntN(1e6))
	for _, p := range m.Players() {
		text += fmt.Sprintln(p.Name(), p.Index(), p.Entity(), *match.StateOf[miner](p), data.dug[p])
	}
	for id, k := range netcode.All(m.Context(), mineCarts) {
		text += fmt.Sprintln("cart", id, k)
	}
	return text
}
