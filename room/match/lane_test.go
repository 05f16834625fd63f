package match_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/room/webclient/testdata/yard"
	"github.com/gridtick/gridtick/room/webclient/testdata/yard/kind"
	"github.com/gridtick/gridtick/transport/lane"
	"github.com/gridtick/gridtick/transport/netsim"
)

var always = &lane.Options{Always: true}

// losing is a link with a round trip of 100 ms.
func losing(loss float64, seed uint64) netsim.Options {
	return netsim.Options{Latency: 50 * time.Millisecond, Loss: loss, Seed: seed}
}

func rough(seed uint64) netsim.Options {
	link := losing(0.1, seed)
	link.Burst, link.Duplicate, link.Reorder = 2, 0.1, 0.1
	return link
}

func TestALossyLinkSoonGetsALaneAndACleanOneNone(t *testing.T) {
	play(t, &arena{}, maze, match.Options{}, func(t *testing.T, s session) {
		jittery := s.join("clean", &roomtest.ClientOptions{Link: netsim.Options{Latency: 50 * time.Millisecond, Jitter: 20 * time.Millisecond}, Lane: &lane.Options{}})
		s.press(jittery, controls{DX: 1})
		var waits []time.Duration
		for seed := range uint64(40) {
			c := s.join("lossy", &roomtest.ClientOptions{Link: losing(0.02, seed), Lane: &lane.Options{}})
			s.press(c, controls{DX: 1})
			began := time.Now()
			s.Until(func() bool { return c.Lane().Open })
			waits = append(waits, time.Since(began).Round(100*time.Millisecond))
			c.Close()
			jittery.Paused = seed%10 == 0 // as a hidden tab does
			s.Step(10)
			jittery.Paused = false
		}
		slices.Sort(waits)
		t.Log(waits)
		if waits[37] > 5*time.Second || jittery.Lane().Open {
			t.Errorf("lanes took %v, and the clean link has %+v", waits, jittery.Lane())
		}
	})
}

func TestEventsAndCommandsKeepTheirPlaceWhileALaneComesAndGoes(t *testing.T) {
	a := &arena{}
	ran := 0
	a.onInput = func(*match.Player, controls) { ran++ }
	a.onTick = func() { match.Emit(a.Match, noises, number{int(a.Tick())}) }
	options := match.Options{Start: func(m *match.Match) {
		match.Handle(m, heal, func(*match.Player, number) (number, error) { return number{ran}, nil })
	}}
	play(t, a, maze, options, func(t *testing.T, s session) {
		var heard uint64
		var watching client.Options
		watching.Game.OnEvent = func(tick uint64, _ string, _ netcode.Value) {
			same(t, "an event follows the last", heard == 0 || tick == heard+1, true)
			heard = tick
		}
		watching.Game.OnSnapshot = func(tick uint64) { same(t, "the last event before a snapshot", heard, tick) }
		c := s.join("Ada", &roomtest.ClientOptions{Link: losing(0, 1), Lane: always, Client: watching})
		seat := c.Room().PlayerID
		random := rand.New(rand.NewPCG(1, 1))
		calls, replies := 0, 0
		blocked := losing(0, 1)
		blocked.BlockDatagrams = true
		for i, link := range []netsim.Options{losing(0, 1), rough(1), losing(0, 1), blocked, losing(0, 1)} {
			c.Link().Set(link)
			for range 15 * 30 {
				s.press(c, controls{DX: 2*random.Float64() - 1, DY: 2*random.Float64() - 1})
				s.Step(1)
				if random.IntN(10) == 0 {
					sent := c.Game().Stats().Inputs
					calls++
					must(t, heal.Call(c.Game(), number{}, func(before number, _ error) {
						if c.Err() == nil {
							replies++
							same(t, "inputs before a command", before.N, sent)
						}
					}))
				}
			}
			same(t, fmt.Sprint("a lane in phase ", i), c.Lane().Open, !link.BlockDatagrams)
		}
		s.Step(30)
		same(t, "replies, corrections and seat", []any{replies, c.Game().Stats().Corrections, c.Room().PlayerID}, []any{calls, 0, seat})
	})
}

func TestSpawnsEditsAndSolidsAreNeverCorrectedOnARoughLane(t *testing.T) {
	roomtest.Run(t, kind.Yard(nil), func(t *testing.T, s *roomtest.Server) {
		var players []*roomtest.Client
		for _, name := range []string{"crates", "barrels", "bombs", "walker", "walker"} {
			c := s.Join(name, &roomtest.ClientOptions{Link: losing(0, 0), Lane: always})
			s.Until(func() bool { return c.Lane().Open })
			roomtest.Predict(c, yard.Step)
			c.Link().Set(rough(uint64(len(players))))
			players = append(players, c)
		}
		me := func(i int) yard.Player { return roomtest.Read[yard.Player](s, players[i].Game().Me().Predicted()) }
		for tick := range 1000 {
			way := float64(1 - tick/70%2*2)
			follow := clockwise(me(3))
			follow.Hurry = true
			for i, in := range []yard.Input{{DX: way, Hurry: true}, {DX: way, Hurry: true}, {DX: way, Bomb: tick%4 == 0}, follow, clockwise(me(4))} {
				roomtest.SetInput(players[i], in)
			}
			s.Step(1)
		}
		for i, c := range players {
			if c.Game().Stats().Corrections > 0 || c.Lane().Loss < 0.03 {
				t.Errorf("player %d has %d corrections, and %+v", i, c.Game().Stats().Corrections, c.Lane())
			}
		}
		same(t, "enough happened", min(me(0).Pushes, me(1).Pushes, me(2).Bombs) > 30, true)
	})
}

func TestALargeWorldArrivesInSnapshotsThatFitADatagram(t *testing.T) {
	a := &arena{}
	play(t, a, openField(t, 100), match.Options{}, func(t *testing.T, s session) {
		c := s.join("Ada", &roomtest.ClientOptions{Link: losing(0, 1), Lane: always})
		s.Until(func() bool { return c.Lane().Open })
		s.Step(2)
		s.do(func() {
			for i := range 3000 {
				a.addZombie(float64(i%90), float64(i/90))
			}
		})
		for range 120 {
			before := c.Game().Stats()
			s.Step(1)
			if bytes := c.Game().Stats().BytesIn - before.BytesIn; bytes > 1150/2 {
				t.Fatalf("a tick took %d bytes", bytes)
			}
		}
		same(t, "entities", len(slices.Collect(c.Game().Known())), 3001)
	})
}
