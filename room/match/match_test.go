package match_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/transport/netsim"
)

// roughLink has a round trip of 200 ms, and up to 50 ms of jitter each way.
func roughLink(seed uint64) *roomtest.ClientOptions {
	return &roomtest.ClientOptions{Link: netsim.Options{Latency: 100 * time.Millisecond, Jitter: 50 * time.Millisecond, Seed: seed}}
}

func TestMistakesFailAtStartUp(t *testing.T) {
	type crooked struct {
		Speed float64 `net:"stpe=1"`
	}
	var a arena
	for want, declare := range map[string]func(){
		"crooked.Speed has the option": func() {
			match.Simple(maze, nil, func(*netcode.Context[*gridmap.Map], *crooked, controls) {}, nil)
		},
		`"stpe"`:     func() { match.New[crooked](maze, nil, nil) },
		"ViewRadius": func() { a.kind(maze, match.Options{ViewRadius: math.NaN()}) },
		"Rewind":     func() { a.kind(maze, match.Options{Rewind: time.Hour}) },
		"MaxQueued":  func() { a.kind(maze, match.Options{MaxQueuedBytes: -1}) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %s, want %s", got, want)
				}
			}()
			declare()
		}()
	}
}

func TestFourMovingPlayersStayWithinTheirBytes(t *testing.T) {
	// A jumping aim is the worst case: anywhere within 100 cells, every tick.
	for _, reach := range []float64{0, 100} {
		var a arena
		play(t, &a, openField(t, 1024), match.Options{}, func(t *testing.T, s session) {
			const ticks = 300
			random := rand.New(rand.NewPCG(1, 2))
			var clients []*roomtest.Client
			for range 4 {
				clients = append(clients, s.join("bot", nil))
			}
			s.do(func() {
				for _, p := range a.Players() {
					heroOf(p).X, heroOf(p).Y = 900, 900
				}
			})
			s.Step(2)
			before, inputs := clients[0].Game().Stats(), make([]controls, len(clients))
			for tick := range ticks {
				for i, c := range clients {
					if tick%15 == 0 {
						inputs[i].DY, inputs[i].DX = math.Sincos(2 * math.Pi * random.Float64())
					}
					sin, cos := math.Sincos(float64(tick+i) / 5)
					inputs[i].AimX, inputs[i].AimY = 900+5*cos+reach*random.Float64(), 900+5*sin+reach*random.Float64()
					s.press(c, inputs[i])
				}
				s.Step(1)
			}
			after := clients[0].Game().Stats()
			down, up := float64(after.BytesIn-before.BytesIn)/ticks, float64(after.BytesOut-before.BytesOut)/ticks
			t.Logf("aim jumping by %v: %.1f bytes down and %.1f up", reach, down, up)
			if down > 26 || up > 10 || down < 15 {
				t.Error("want at most 26 down and 10 up")
			}
		})
	}
}

func TestNoCorrectionAlongWallsOnARoughLinkButAShoveIsOne(t *testing.T) {
	var a arena
	play(t, &a, maze, match.Options{}, func(t *testing.T, s session) {
		c, random := s.join("a", roughLink(1)), rand.New(rand.NewPCG(3, 4))
		atWall := 0
		s.do(func() {
			a.onInput = func(p *match.Player, in controls) {
				if h := heroOf(p); !heroBody.Fits(maze, h.X+in.DX/20, h.Y+in.DY/20) {
					atWall++
				}
			}
		})
		for range 10_000 / 25 {
			sin, cos := math.Sincos(2 * math.Pi * random.Float64())
			s.press(c, controls{DX: cos, DY: sin, AimX: 20 * random.Float64()})
			s.Step(25)
		}
		s.do(func() {
			if stats := c.Game().Stats(); stats.Corrections != 0 || stats.Inputs < 9900 || atWall < 2000 {
				t.Errorf("%d steps at a wall, %+v", atWall, stats)
			}
			heroOf(a.Players()[0]).X, heroOf(a.Players()[0]).Y = 12.3456, 7.5
		})
		s.Step(60)
		if c.Game().Stats().Corrections != 1 {
			t.Errorf("after a shove: %+v", c.Game().Stats())
		}
	})
}

func TestRemoteWalkerIsDrawnAtItsTrueSpeedOnARoughLink(t *testing.T) {
	var a arena
	play(t, &a, openField(t, 512), match.Options{}, func(t *testing.T, s session) {
		const frame, frames = time.Second / 60, 3600
		walker, onlooker := s.join("a", roughLink(5)), s.join("b", roughLink(6))
		s.do(func() { heroOf(a.Players()[0]).X = 1 })
		s.press(walker, controls{DX: 1})
		s.Step(30)
		id, last, good := walker.Game().Me().ID(), 0.0, 0
		for range frames {
			s.Frame(frame)
			x := onlooker.Game().Entity(id).Drawn().Number("x")
			if math.Abs((x-last)/frame.Seconds()/heroBody.Speed-1) <= 0.1 {
				good++
			}
			last = x
		}
		t.Logf("%.1f%% of frames within 10%% of the true speed", 100*float64(good)/frames)
		if good*100 < frames*95 {
			t.Error("want 95%")
		}
	})
}

func TestIndexesAreReusedAndLeaversVanish(t *testing.T) {
	var a arena
	play(t, &a, maze, match.Options{}, func(t *testing.T, s session) {
		first, second := s.join("a", nil), s.join("b", nil)
		gone := first.Game().Me().ID()
		s.Must(first.Leave())
		third := s.join("c", nil)
		if x := third.Game().Me().Latest().Number("x"); x != 1.5 || knows(second, gone) || third.Game().Me().Owner() != third.Room().PlayerID {
			t.Errorf("the third player starts at x = %v", x)
		}
		s.Do(second, func(r *room.Room) {
			scene := r.Game().(room.Inspector).Inspect()
			want := []room.Mark{{X: 2.5, Y: 3.5, Label: "b"}, {X: 1.5, Y: 1.5, Label: "c"}}
			if !slices.Equal(scene.Marks, want) || scene.Width != 20 || !scene.Walls[20+9] || scene.Walls[20+8] || a.Player(r.Host()).Index() != 1 {
				t.Errorf("the scene is %+v", scene)
			}
		})
	})
}

func TestResumeKeepsOneEntityAndRematchStartsAfresh(t *testing.T) {
	var calls []string
	a := arena{adjust: func(r *match.Rules[controls]) {
		r.Drop = func(*match.Player, room.Reason) { calls = append(calls, "drop") }
		r.Resume = func(*match.Player) { calls = append(calls, "resume") }
		r.Leave = func(*match.Player, room.Reason) { calls = append(calls, "leave") }
		r.Close = func(room.Reason) { calls = append(calls, "close") }
	}}
	play(t, &a, maze, match.Options{}, func(t *testing.T, s session) {
		c := s.join("a", roughLink(1))
		id := c.Game().Me().ID()
		s.press(c, controls{DY: 1})
		s.Step(10)
		c.Link().Cut()
		s.Step(120)
		if self := c.Game().Me(); self.ID() != id || self.Latest().Number("y") < 8 || len(slices.Collect(c.Game().Known())) != 1 {
			t.Errorf("resumed as %d at %v", self.ID(), self.Latest().Map())
		}
		s.do(func() { a.Room().End(nil) })
		s.Until(func() bool { return !c.Room().Playing })
		s.Must(c.Ready(true))
		s.Until(c.Game().Playing)
		start := c.Game().Me().Latest().Number("y")
		s.Step(30)
		s.do(func() {
			if y := heroOf(a.Players()[0]).Y; start != 1.5 || y < 4 || c.Game().Stats().Corrections != 0 || fmt.Sprint(calls) != "[drop resume leave close]" {
				t.Errorf("went from %v to %v after %v: %+v", start, y, calls, c.Game().Stats())
			}
		})
	})
}

func TestHiddenTabKeepsItsSeatAndGetsNeutralInputs(t *testing.T) {
	a := arena{adjust: func(r *match.Rules[controls]) {
		r.Neutral = func(last controls) controls { return controls{AimX: last.AimX} }
	}}
	play(t, &a, maze, match.Options{NeutralAfter: 10}, func(t *testing.T, s session) {
		c := s.join("a", nil)
		s.press(c, controls{DX: 1, AimX: 7})
		s.Step(5)
		c.Paused = true
		s.Step(2)
		var inputs []controls
		s.do(func() { a.onInput = func(_ *match.Player, in controls) { inputs = append(inputs, in) } })
		s.Step(100)
		s.do(func() {
			if len(inputs) < 88 || len(inputs) > 92 || !slices.Equal(slices.Compact(inputs), []controls{{AimX: 7}}) {
				t.Errorf("%d inputs ran: %v", len(inputs), inputs)
			}
		})
	})
}
