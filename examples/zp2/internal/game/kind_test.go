package game

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/transport/netsim"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startPlayers(t *testing.T, s *roomtest.Server, n int, link netsim.Options) (players []*roomtest.Client) {
	for range n {
		c := s.Join("", &roomtest.ClientOptions{Link: link})
		must(t, client.Predict(c.Client, Step))
		players = append(players, c)
	}
	s.Start()
	return players
}

func self(s *roomtest.Server, c *roomtest.Client) Player {
	return roomtest.Read[Player](s, c.Game().Me().Latest())
}

// wander turns each player twice a second and moves its aim every tick.
func wander(t *testing.T, s *roomtest.Server, players []*roomtest.Client, ticks int) {
	random := rand.New(rand.NewPCG(1, 2))
	inputs := make([]Input, len(players))
	for tick := range ticks {
		for i, c := range players {
			if tick%15 == 0 {
				inputs[i].DX, inputs[i].DY = math.Sincos(random.Float64() * 2 * math.Pi)
			}
			inputs[i].AimX, inputs[i].AimY = random.Float64()*32, random.Float64()*32
			must(t, netcode.SetInput(c.Game(), inputs[i]))
			if p := self(s, c); !Body.Fits(c.World(), p.X, p.Y) {
				t.Fatalf("tick %d: in a wall at (%g, %g)", tick, p.X, p.Y)
			}
		}
		s.Step(1)
	}
}

func TestFourPlayersOnABadLinkAreNeverCorrected(t *testing.T) {
	roomtest.Run(t, Kind(Options{}), func(t *testing.T, s *roomtest.Server) {
		players := startPlayers(t, s, 4, netsim.Options{Latency: 100 * time.Millisecond, Jitter: 25 * time.Millisecond, Seed: 1})
		wander(t, s, players, 900)
		for _, c := range players {
			if stats := c.Game().Stats(); stats.Corrections != 0 || stats.Inputs < 850 {
				t.Errorf("%+v", stats)
			}
		}
	})
}

func TestFourMovingPlayersFitTheByteBudget(t *testing.T) {
	roomtest.Run(t, Kind(Options{}), func(t *testing.T, s *roomtest.Server) {
		const ticks = 600
		players := startPlayers(t, s, 4, netsim.Options{})
		before := players[0].Game().Stats()
		wander(t, s, players, ticks)
		after := players[0].Game().Stats()
		down, up := float64(after.BytesIn-before.BytesIn)/ticks, float64(after.BytesOut-before.BytesOut)/ticks
		if t.Logf("%.1f bytes down and %.1f up each tick", down, up); down > 26 || up > 10 {
			t.Error("the budget is 26 down and 10 up")
		}
	})
}

func TestOnlyTheHostEndsAGameAndARematchStartsAfresh(t *testing.T) {
	roomtest.Run(t, Kind(Options{}), func(t *testing.T, s *roomtest.Server) {
		players := startPlayers(t, s, 2, netsim.Options{})
		host, guest := players[0], players[1]
		wander(t, s, players, 20)
		must(t, netcode.SetInput(host.Game(), Input{}))

		var refusal error
		must(t, End.Call(guest.Game(), struct{}{}, func(_ struct{}, err error) { refusal = err }))
		if s.Step(5); !errors.Is(refusal, netcode.ErrRefused) || !guest.Room().Playing {
			t.Fatalf("a guest's command gave %v", refusal)
		}
		must(t, End.Call(host.Game(), struct{}{}, nil))
		s.Until(func() bool { return !host.Room().Playing && !guest.Room().Playing })
		s.Start()
		if p := self(s, host); p.X != 2.5 || p.Y != 2.5 {
			t.Errorf("the rematch starts at (%g, %g)", p.X, p.Y)
		}
	})
}

func TestADeadPlayerNeitherMovesNorTurns(t *testing.T) {
	c := &netcode.Context[*gridmap.Map]{World: Arena(), DT: 1.0 / 30}
	for health, wantMoved := range map[int]bool{0: false, 1: true} {
		before := Player{Position: Position{X: 2.5, Y: 2.5}, Health: Health{health}}
		after := before
		if Step(c, &after, Input{DX: 1, AimX: 9}); (after != before) != wantMoved {
			t.Errorf("with health %d a step gave %+v", health, after)
		}
	}
}

func TestTheComponentsTravelAsTheReleasedSchema(t *testing.T) {
	type released struct {
		X, Y   float64 `net:"step=1/256,lerp"`
		Angle  float64 `net:"angle,lerp,cosmetic"`
		Health int     `net:"min=0,max=100"`
		Look   struct {
			Name  string
			Color uint32 `net:"max=16777215"`
		}
	}
	roomtest.Run(t, Kind(Options{}), func(t *testing.T, s *roomtest.Server) {
		c := s.Join("Ada", nil)
		s.Start()
		got := roomtest.Read[released](s, c.Game().Me().Latest())
		if got.X != 2.5 || got.Health != 100 || got.Look.Name != "Ada" {
			t.Errorf("got %+v", got)
		}
	})
}
