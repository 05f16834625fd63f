package match_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
)

func spawnHero(p *match.Player) (h hero) {
	h.X, h.Y = p.Spawn()
	return h
}

func TestSimpleGameRunsItsHooksAtTheRoomsTickRate(t *testing.T) {
	newGame := match.Simple(maze, spawnHero, stride, &match.Options{
		Constants: heroBody,
		Start:     func(m *match.Match) { m.Data = uint8(42) },
		Tick: func(m *match.Match) {
			for _, p := range m.Players() {
				match.StateOf[hero](p).Health = m.Data.(uint8)
			}
			if m.Tick() != m.Room().Tick() {
				t.Errorf("the match is at tick %d and its room at %d", m.Tick(), m.Room().Tick())
			}
		},
	})
	roomtest.Run(t, room.Kind{NewGame: newGame, AutoStart: true, TickRate: 20, MaxSpectators: 1}, func(t *testing.T, server *roomtest.Server) {
		s := session{server, t}
		c := s.join("a", nil)
		watcher := s.spectate(nil)
		s.press(c, controls{DX: 1})
		s.Step(20)
		s.press(c, controls{})
		s.Step(2)
		got := roomtest.Latest[hero](watcher, c)
		if got.X != 6.5 || got.Health != 42 || c.Game().Me().Kind() != "player" || c.Game().Stats().Corrections != 0 {
			t.Errorf("after a second: %+v", got)
		}
		if body := roomtest.Read[gridmap.Body](server, c.Game().Constants()); body != heroBody {
			t.Errorf("the constants are %+v", body)
		}
	})
}

func TestGameWithNoMapCanStillLimitTheView(t *testing.T) {
	fly := func(_ *netcode.Context[*gridmap.Map], h *hero, in controls) { h.X += 1000 * in.DX }
	newGame := match.Simple(nil, spawnHero, fly, &match.Options{ViewRadius: 10, Fog: true})
	roomtest.Run(t, room.Kind{NewGame: newGame, AutoStart: true, LateJoin: true}, func(t *testing.T, server *roomtest.Server) {
		s := session{server, t}
		stays, leaves := s.Join("a", nil), s.Join("b", nil)
		id := leaves.Game().Me().ID()
		seen := knows(stays, id)
		s.press(leaves, controls{DX: -1})
		s.Step(10)
		if !seen || knows(stays, id) || !knows(leaves, id) || stays.World() != nil {
			t.Errorf("seen at first: %v, and later: %v", seen, knows(stays, id))
		}
	})
}

func TestOptionsHooksAlsoRunInAGameWithRules(t *testing.T) {
	var calls []string
	newGame := match.New(nil, func(*match.Match) match.Rules[controls] {
		calls = append(calls, "setup")
		return match.Rules[controls]{
			Join: func(*match.Player) { calls = append(calls, "join") },
			Tick: func() { calls = append(calls, "rules") },
		}
	}, &match.Options{
		Start: func(*match.Match) { calls = append(calls, "start") },
		Tick:  func(*match.Match) { calls = append(calls, "options") },
	})
	roomtest.Run(t, room.Kind{NewGame: newGame, AutoStart: true}, func(t *testing.T, s *roomtest.Server) {
		s.Join("a", nil)
		s.Step(2)
		if got := strings.Join(calls, " "); !strings.HasPrefix(got, "setup start join options rules options rules") {
			t.Errorf("the calls were: %s", got)
		}
	})
}

func TestAFailedStateOfSaysWhy(t *testing.T) {
	kind := room.Kind{NewGame: match.Simple(maze, spawnHero, stride, nil), AutoStart: true, MaxSpectators: 1}
	roomtest.Run(t, kind, func(t *testing.T, server *roomtest.Server) {
		s := session{server, t}
		c := s.join("a", nil)
		s.spectate(nil)
		panics := func(want string, f func()) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("the panic is %q, want %q", got, want)
				}
			}()
			f()
		}
		s.Do(c, func(r *room.Room) {
			player, spectator := match.Of(r).Player(r.Members()[0]), match.Of(r).Player(r.Members()[1])
			panics("StateOf[match_test.zombie]: the game's state is match_test.hero", func() { match.StateOf[zombie](player) })
			panics("a spectator has no state", func() { match.StateOf[hero](spectator) })
			state := player.Data
			player.Data = 7
			panics("replaced with type int", func() { match.StateOf[hero](player) })
			player.Data = state
		})
	})
}

func TestSimpleGameWorksWithEverythingNil(t *testing.T) {
	kind := room.Kind{NewGame: match.Simple[hero, controls](nil, nil, nil, nil), AutoStart: true}
	roomtest.Run(t, kind, func(t *testing.T, s *roomtest.Server) {
		c := s.Join("a", nil)
		roomtest.SetInput(c, controls{DX: 1})
		s.Step(5)
		if got := roomtest.Latest[hero](c, c); got.X != 0 || c.Game().Stats().Inputs == 0 {
			t.Errorf("after %d inputs: %+v", c.Game().Stats().Inputs, got)
		}
	})
}

func TestASimpleGamesStepSeesTheOtherPlayers(t *testing.T) {
	type guest struct {
		X, Y       float64
		Neighbours int
	}
	guests := netcode.NewKind[guest]("player")
	inARow := func(p *match.Player) guest { return guest{X: float64(p.Index())} }
	count := func(c *netcode.Context[*gridmap.Map], g *guest, _ controls) {
		g.Neighbours = 0
		for range netcode.Near(c, guests, g.X, g.Y, 1.5) {
			g.Neighbours++
		}
	}
	newGame := match.Simple(maze, inARow, count, &match.Options{Declare: []netcode.Declaration{guests}})
	roomtest.Run(t, room.Kind{NewGame: newGame}, func(t *testing.T, s *roomtest.Server) {
		clients := []*roomtest.Client{s.Join("a", nil), s.Join("b", nil), s.Join("c", nil)}
		s.Start()
		for _, c := range clients {
			roomtest.Predict(c, count)
			roomtest.SetInput(c, controls{})
		}
		s.Step(10)
		for i, want := range []int{1, 2, 1} {
			c := clients[i]
			same(t, "neighbours on the server", roomtest.Latest[guest](c, c).Neighbours, want)
			same(t, "predicted neighbours", roomtest.Read[guest](s, c.Game().Me().Predicted()).Neighbours, want)
		}
	})
}
