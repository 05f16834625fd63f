package match_test

import (
	"math"
	"testing"

	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// The tests' game has ZP2's fields, and keeps its state in plain slices.

type controls struct {
	DX, DY     float64 `net:"min=-1,max=1,bits=8"`
	AimX, AimY float64 `net:"step=1/256"`
}

type hero struct {
	X, Y   float64 `net:"step=1/256,lerp"`
	Angle  float64 `net:"angle,lerp,cosmetic"`
	Health uint8
}

type zombie struct {
	ID   netcode.ID `net:"-"`
	X, Y float64    `net:"step=1/256,lerp"`
	Plan uint8      `net:"owner"`
}

type number struct{ N int }

var (
	heroes  = netcode.NewKind[hero]("hero")
	zombies = netcode.NewKind[zombie]("zombie")
	banners = netcode.NewKind[number]("banner")
	score   = netcode.NewState[number]()
	noises  = netcode.NewEvent[number]("noise")
	heal    = netcode.NewCommand[number, number]("heal")

	heroBody = gridmap.Body{Size: 0.8, Speed: 5}
	maze     = gridmap.MustRows(
		"####################",
		"#P.......#.........#",
		"#........#.........#",
		"#.P......#.........#",
		"#..P.....#....##...#",
		"#...P....#.........#",
		"#........#.........#",
		"#..................#",
		"#..................#",
		"####################",
	)
)

func stride(c *netcode.Context[*gridmap.Map], h *hero, in controls) {
	h.X, h.Y = heroBody.Move(c.World, h.X, h.Y, in.DX, in.DY, c.DT)
	h.Angle = math.Atan2(in.AimX-h.X, in.AimY-h.Y)
}

// arena is one match's state. The fake clock lets a test touch it whenever the room is between ticks.
type arena struct {
	*match.Match
	zombies []zombie
	onTick  func()
	onInput func(*match.Player, controls)
	adjust  func(*match.Rules[controls])
}

func heroOf(p *match.Player) *hero { return p.Data.(*hero) }

func (a *arena) rules(m *match.Match) match.Rules[controls] {
	a.Match, a.zombies = m, nil
	rules := match.Rules[controls]{
		Join: func(p *match.Player) {
			x, y := p.Spawn()
			p.Data = &hero{X: x, Y: y, Health: 100}
		},
		Input: func(p *match.Player, in controls) {
			match.Step(m, heroes, stride, heroOf(p), in)
			if a.onInput != nil {
				a.onInput(p, in)
			}
		},
		Tick: func() {
			if a.onTick != nil {
				a.onTick()
			}
			for _, p := range m.Players() {
				if heroOf(p).Health > 0 {
					match.Put(m, heroes, p.Entity(), heroOf(p))
				}
			}
			for i := range a.zombies {
				match.Put(m, zombies, a.zombies[i].ID, &a.zombies[i])
			}
		},
	}
	if a.adjust != nil {
		a.adjust(&rules)
	}
	return rules
}

func (a *arena) kind(level *gridmap.Map, options match.Options) room.Kind {
	options.Declare = []netcode.Declaration{heroes, zombies, banners, score, noises, heal}
	return room.Kind{NewGame: match.New(level, a.rules, &options), AutoStart: true, LateJoin: true, MaxPlayers: 8, MaxSpectators: 2}
}

func (a *arena) addZombie(x, y float64) netcode.ID {
	a.zombies = append(a.zombies, zombie{ID: a.NewID(), X: x, Y: y})
	return a.zombies[len(a.zombies)-1].ID
}

// play runs a test of the arena game.
func play(t *testing.T, a *arena, level *gridmap.Map, options match.Options, test func(t *testing.T, s session)) {
	roomtest.Run(t, a.kind(level, options), func(t *testing.T, s *roomtest.Server) { test(t, session{s, t}) })
}

type session struct {
	*roomtest.Server
	t *testing.T
}

// do runs f on the goroutine of the only room.
func (s session) do(f func()) {
	done := make(chan struct{})
	must(s.t, s.Rooms().Room(s.Rooms().Rooms()[0].ID).Post(func() { f(); close(done) }))
	<-done
}

func (s session) join(name string, options *roomtest.ClientOptions) *roomtest.Client {
	c := s.Join(name, options)
	must(s.t, client.Predict(c.Client, stride))
	return c
}

func (s session) spectate(options *roomtest.ClientOptions) *roomtest.Client {
	c := s.Connect(options)
	s.Must(c.Spectate(s.Rooms().Rooms()[0].ID, "watcher"))
	s.Until(c.Game().Playing)
	return c
}

func (s session) press(c *roomtest.Client, in controls) { must(s.t, netcode.SetInput(c.Game(), in)) }

func knows(c *roomtest.Client, id netcode.ID) bool { return c.Game().Entity(id) != nil }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openField(t testing.TB, side int) *gridmap.Map {
	level, err := gridmap.New(side, side)
	must(t, err)
	return level
}
