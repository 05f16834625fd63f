package match_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/transport"
)

type workload struct {
	name             string
	players, zombies int
	side             int
	pillars          bool
	options          match.Options
}

// rig runs a room's ticks by hand, back to back, so that the server's share can be told from the bots'.
type rig struct {
	room.Game
	arena  arena
	t      testing.TB
	random *rand.Rand
	bots   []*bot
	joined chan struct{}
	now    time.Duration
	kept   map[netcode.ID]*zombie
}

func (r *rig) keepAll() {
	for id, z := range r.kept {
		match.Keep(r.arena.Match, zombies, id, z)
	}
}

type bot struct {
	server, conn       transport.Conn
	game               *netcode.Client
	input              controls
	toServer, toClient func(transport.Message) bool
}

func (*rig) Tick() {}

func (r *rig) Join(p *room.Player) {
	r.Game.Join(p)
	index, _ := strconv.Atoi(p.Name())
	r.bots[index].toServer = func(m transport.Message) bool { return r.check(r.Receive(p, m)) }
	r.joined <- struct{}{}
}

func (r *rig) check(err error) bool {
	if err != nil {
		r.t.Error(err)
	}
	return err == nil
}

// withRig calls f on the room's goroutine, with the workload warmed up.
func withRig(t testing.TB, w workload, f func(*rig)) {
	r := &rig{t: t, random: rand.New(rand.NewPCG(1, 2)), joined: make(chan struct{}), bots: make([]*bot, w.players)}
	level := openField(t, w.side)
	for i := 0; w.pillars && i < w.side*w.side; i++ {
		if x, y := i%w.side, i/w.side; x%8 == 4 && y%8 < 5 || y%16 == 7 && x%8 > 2 {
			level.Set(x, y, gridmap.Wall)
		}
	}
	r.arena.adjust = func(rules *match.Rules[controls]) { rules.KeepAll = r.keepAll }
	kind := r.arena.kind(level, w.options)
	newGame := kind.NewGame
	kind.MaxPlayers, kind.NewGame = w.players, func(rm *room.Room) (_ room.Game, err error) {
		r.Game, err = newGame(rm)
		return r, err
	}
	rooms := room.NewManager(&room.Options{HangTimeout: -1}, kind)
	for i := range w.players {
		b := r.newBot()
		r.bots[i] = b
		must(t, rooms.Join(b.server, room.Request{QuickMatch: true, Name: strconv.Itoa(i)}))
		<-r.joined
	}
	done := make(chan struct{})
	must(t, r.arena.Room().Post(func() {
		defer close(done)
		r.populate(w, level)
		for range 60 {
			r.runBots()
			r.runServer()
		}
		f(r)
	}))
	<-done
	must(t, rooms.Shutdown(context.Background()))
}

func (r *rig) newBot() *bot {
	b := &bot{}
	b.server, b.conn = transport.Pipe(&transport.PipeOptions{Protocol: lobby.Protocol})
	b.game = netcode.NewClient(&netcode.ClientOptions{Send: func(m []byte) { r.check(b.conn.Send(transport.Message{Data: m})) }})
	b.toClient = func(m transport.Message) bool { return r.check(b.game.Receive(r.now, m.Data)) }
	return b
}

func (r *rig) populate(w workload, level *gridmap.Map) {
	place := func() (x, y float64) {
		for !heroBody.Fits(level, x, y) {
			x, y = float64(w.side)*r.random.Float64(), float64(w.side)*r.random.Float64()
		}
		return x, y
	}
	a := &r.arena
	for _, p := range a.Players() {
		heroOf(p).X, heroOf(p).Y = place()
	}
	for range w.zombies {
		a.addZombie(place())
	}
	a.onTick = func() {
		for i := range a.zombies {
			z := &a.zombies[i]
			sin, cos := math.Sincos(float64(i) + float64(a.Tick())/20)
			z.X, z.Y = heroBody.Move(level, z.X, z.Y, cos/2, sin/2, a.DT())
		}
	}
}

func (r *rig) steer(b *bot, now time.Duration) {
	if r.random.IntN(15) == 0 {
		b.input.DY, b.input.DX = math.Sincos(2 * math.Pi * r.random.Float64())
	}
	b.input.AimX += 0.1
	r.check(netcode.SetInput(b.game, b.input))
	b.game.Update(now)
}

func (r *rig) runBots() {
	r.now += time.Second / 30
	for _, b := range r.bots {
		r.check(b.conn.Poll(b.toClient))
		r.steer(b, r.now)
		r.check(b.conn.Flush())
	}
}

// recordTape returns input messages that any bot can send from any point. A benchmark plays them in place of whole
// clients, which would share the server's caches as real ones do not.
func (r *rig) recordTape() (tape [][]byte) {
	server, err := netcode.NewServer(nil, netcode.NewInput[controls]())
	r.check(err)
	peer, recording := server.Join("tape"), &bot{}
	recording.game = netcode.NewClient(&netcode.ClientOptions{Send: func(message []byte) {
		r.check(peer.Receive(message))
		if len(tape) < recording.game.Stats().Inputs {
			tape = append(tape, slices.Clone(message))
		}
	}})
	peer.Connect()
	for now := time.Duration(0); len(tape) < 20_000; now += time.Second / 30 {
		peer.Step(func(netcode.Value, bool) {})
		server.Commit()
		peer.Update(nil, nil, func(message []byte) { r.check(recording.game.Receive(now, message)) })
		r.steer(recording, now)
	}
	return tape[30:] // once the view time runs evenly
}

func (r *rig) runServer() {
	for _, b := range r.bots {
		r.check(b.server.Poll(b.toServer))
	}
	r.Game.Tick()
	for _, b := range r.bots {
		r.check(b.server.Flush())
	}
}

func TestSteadyTickAllocatesNothing(t *testing.T) {
	for _, options := range []match.Options{{}, {ViewRadius: 100, Fog: true, Rewind: time.Second}, {Budget: 64}} {
		withRig(t, workload{players: 4, zombies: 20, side: 32, options: options}, func(r *rig) {
			ticks := func() {
				for range 50 {
					r.runBots()
					r.runServer()
				}
			}
			for i := 0; options.Budget > 0 && i < 100; i++ {
				ticks() // an entity gets memory at both ends when it is first put off
			}
			if n := testing.AllocsPerRun(10, ticks); n != 0 || r.bots[0].game.Stats().Inputs < 600 {
				t.Errorf("%v allocations in 50 ticks with %+v", n, options)
			}
		})
	}
}

// BenchmarkTick times the server's whole tick on in-memory connections: read, step, encode and send.
func BenchmarkTick(b *testing.B) {
	view := match.Options{ViewRadius: 16}
	for _, w := range []workload{
		{name: "4players", players: 4, side: 32},
		{name: "500sparse", players: 500, side: 330, options: view},
		{name: "5000sparse", players: 5000, side: 1045, options: view},
		{name: "500crowd", players: 500, side: 58, options: view},
		{name: "1000zombies", players: 4, zombies: 1000, side: 64, pillars: true},
		{name: "1000zombiesBudget", players: 4, zombies: 1000, side: 64, pillars: true, options: match.Options{Budget: 1000}},
		{name: "1000zombiesFogRewind", players: 4, zombies: 1000, side: 64, pillars: true, options: match.Options{Fog: true, Rewind: time.Second / 2}},
	} {
		b.Run(w.name, func(b *testing.B) {
			withRig(b, w, func(r *rig) {
				var spent time.Duration
				var bytes, inView int
				count := func(m transport.Message) bool { bytes += len(m.Data); return true }
				tape := r.recordTape()
				for tick := 0; b.Loop(); tick++ {
					for i, bot := range r.bots {
						r.check(bot.conn.Poll(count))
						r.check(bot.conn.Send(transport.Message{Data: tape[(tick+37*i)%len(tape)]}))
						r.check(bot.conn.Flush())
					}
					began := time.Now()
					r.runServer()
					spent += time.Since(began)
				}
				for _, p := range r.arena.Players() {
					for range p.Visible() {
						inView++
					}
				}
				b.ReportMetric(float64(spent)/float64(b.N), "ns/op")
				b.ReportMetric(float64(spent)/float64(b.N*w.players), "ns/player")
				b.ReportMetric(float64(bytes)/float64(b.N*w.players), "B/player")
				b.ReportMetric(float64(inView)/float64(w.players), "seen/player")
			})
		})
	}
}
