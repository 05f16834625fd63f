package match_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/transport/netsim"
)

func (a *arena) keepZombie(x, y float64) netcode.ID {
	id := a.NewID()
	match.Keep(a.Match, zombies, id, &zombie{X: x, Y: y})
	return id
}

func TestKeptEntitiesObeyTheViewAndTheFog(t *testing.T) {
	a := &arena{}
	play(t, a, maze, match.Options{ViewRadius: 12, Fog: true}, func(t *testing.T, s session) {
		c := s.join("Ada", nil)
		var near, walled, far, owned, banner netcode.ID
		s.do(func() {
			near, walled, far = a.keepZombie(3.5, 1.5), a.keepZombie(11.5, 1.5), a.keepZombie(18.5, 1.5)
			owned, banner = a.NewID(), a.NewID()
			match.KeepOwned(a.Players()[0], zombies, owned, &zombie{X: 18.5, Y: 8.5, Plan: 7})
			match.Keep(a.Match, banners, banner, &number{1})
		})
		expect := func(c *roomtest.Client, when string, want ...netcode.ID) {
			t.Helper()
			s.Step(30)
			for _, id := range []netcode.ID{near, walled, far, owned, banner} {
				if knows(c, id) != slices.Contains(want, id) {
					t.Errorf("%s: knowing %d is %v", when, id, knows(c, id))
				}
			}
		}
		expect(c, "at first", near, owned, banner)
		expect(s.join("Bo", nil), "for a late joiner", near, banner)
		if plan := c.Game().Entity(owned).Latest().Number("plan"); plan != 7 {
			t.Errorf("the owner has the plan %v", plan)
		}
		s.do(func() { match.Keep(a.Match, zombies, far, &zombie{X: 2.5, Y: 2.5}) })
		expect(c, "after one has moved", near, far, owned, banner)
		s.do(func() { heroOf(a.Players()[0]).X = 13.5 })
		expect(c, "after the player has moved", walled, owned, banner)
		s.do(func() {
			a.Remove(walled)
			a.Remove(owned)
			a.Remove(banner)
			a.Remove(9999)
		})
		expect(c, "after removals")
	})
}

func TestPlayerLooksFromItsKeptEntity(t *testing.T) {
	a := &arena{adjust: func(r *match.Rules[controls]) { r.Tick = nil }}
	play(t, a, maze, match.Options{ViewRadius: 3}, func(t *testing.T, s session) {
		c := s.join("Ada", nil)
		var near netcode.ID
		s.do(func() {
			near = a.keepZombie(3.5, 1.5)
			match.Keep(a.Match, heroes, a.Players()[0].Entity(), &hero{X: 1.5, Y: 1.5})
		})
		s.Step(5)
		s.do(func() { a.Players()[0].LookFrom(18, 8) })
		s.Step(5)
		if c.Game().Me() == nil || !knows(c, near) {
			t.Error("it lost sight of itself or its neighbour")
		}
	})
}

func TestRewindFindsAKeptEntityBeforeAndAfterItsChanges(t *testing.T) {
	a := &arena{}
	play(t, a, maze, match.Options{Rewind: time.Second}, func(t *testing.T, s session) {
		c := s.join("Ada", &roomtest.ClientOptions{Link: netsim.Options{Latency: 150 * time.Millisecond}})
		s.press(c, controls{})
		var id netcode.ID
		var seen []float64
		s.do(func() { id = a.keepZombie(1, 1) })
		s.Step(90)
		s.do(func() {
			a.onInput = func(p *match.Player, _ controls) {
				var then zombie
				match.Rewind(p, zombies, id, &then)
				seen = append(seen, then.X)
			}
		})
		for x := 2.0; x <= 4; x++ {
			s.do(func() { match.Keep(a.Match, zombies, id, &zombie{X: x, Y: 1}) })
			s.Step(3)
		}
		s.Step(30)
		seen = slices.DeleteFunc(seen, func(x float64) bool { return x != math.Floor(x) })
		if seen[8] != 1 || !slices.Equal(slices.Compact(slices.Clone(seen)), []float64{1, 2, 3, 4}) {
			t.Errorf("rewinding gave %v", seen)
		}
	})
}

func TestRecordingHasKeptEntitiesAndEveryTickWhateverPlayersGet(t *testing.T) {
	a := &arena{}
	kind := a.kind(maze, match.Options{ViewRadius: 2, Budget: 64})
	kind.SendRate = 5
	roomtest.Run(t, kind, func(t *testing.T, server *roomtest.Server) {
		s := session{server, t}
		s.join("Ada", nil)
		var ids []netcode.ID
		s.do(func() {
			for i := range 200 {
				ids = append(ids, a.keepZombie(float64(i), 5))
			}
		})
		s.Step(10)
		follower := netcode.NewClient(nil)
		s.do(func() {
			feed := func(message []byte) { must(t, follower.Receive(0, message)) }
			a.Watch(match.Watcher{Message: feed, Tick: func(tick uint64, keyframe func(func([]byte))) {
				seeker := netcode.NewClient(nil)
				keyframe(func(message []byte) { must(t, seeker.Receive(0, message)) })
				if follower.Tick() != tick || !reflect.DeepEqual(contents(seeker), contents(follower)) {
					t.Errorf("tick %d: the keyframe differs from the stream, which is at %d", tick, follower.Tick())
				}
			}})
		})
		s.Step(5)
		s.do(func() {
			a.Remove(ids[0])
			match.Keep(a.Match, zombies, ids[1], &zombie{X: 77})
		})
		s.Step(5)
		s.do(func() {
			if len(slices.Collect(follower.Known())) != 200 || follower.Entity(ids[1]).Latest().Number("x") != 77 {
				t.Errorf("the recording has %d entities", len(slices.Collect(follower.Known())))
			}
		})
	})
}

func TestCheckKeptNamesWhatTheGameForgot(t *testing.T) {
	for want, forget := range map[string]func(all map[netcode.ID]*zombie){
		"": func(map[netcode.ID]*zombie) {},
		`"zombie" 100 has changed in its field y`: func(all map[netcode.ID]*zombie) { all[100].Y++ },
		`"zombie" 100 is gone`:                    func(all map[netcode.ID]*zombie) { delete(all, 100) },
		`"zombie" 102 is new`:                     func(all map[netcode.ID]*zombie) { all[102] = &zombie{} },
	} {
		withRig(t, workload{players: 1, side: 32, options: match.Options{CheckKept: true}}, func(r *rig) {
			r.kept = map[netcode.ID]*zombie{100: {X: 1}, 101: {X: 2}}
			r.keepAll()
			r.runServer()
			r.kept[101].X++
			match.Keep(r.arena.Match, zombies, 101, r.kept[101])
			r.runServer()
			forget(r.kept)
			defer func() {
				err, _ := recover().(error)
				if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
					t.Errorf("got %v, want %q", err, want)
				}
			}()
			r.runServer()
		})
	}
}

// BenchmarkAtRest times the whole tick of four players with a view radius, in a world where 1,000 entities move.
// Each world has a server of its own, and they take turns, so that the ratios come from the same moments.
func BenchmarkAtRest(b *testing.B) {
	worlds := []struct {
		resting int
		unseen  int // further resting ones, which are not near a player
		keep    bool
		ticks   chan int
		spent   chan time.Duration
	}{{resting: 99_000}, {resting: 99_000, keep: true}, {resting: 9_900, keep: true}, {resting: 9_900, unseen: 89_100, keep: true}}
	var running sync.WaitGroup
	for i := range worlds {
		w := &worlds[i]
		w.ticks, w.spent = make(chan int), make(chan time.Duration)
		running.Go(func() {
			withRig(b, workload{players: 4, zombies: 1000, side: 1024, options: match.Options{ViewRadius: 16}}, func(r *rig) {
				r.addResting(w.resting, w.keep)
				r.addUnseen(w.unseen)
				for ticks := range w.ticks {
					w.spent <- r.medianTick(ticks)
				}
			})
		})
	}
	spent := make([]float64, len(worlds))
	for b.Loop() {
		for i, w := range worlds {
			w.ticks <- 15
			spent[i] += float64(<-w.spent)
		}
	}
	for _, w := range worlds {
		close(w.ticks)
	}
	running.Wait()
	b.ReportMetric(spent[1]/float64(b.N), "ns/op")
	b.ReportMetric(spent[1]/spent[0], "kept/put")
	b.ReportMetric(spent[1]/spent[2], "tenfold/kept")
	b.ReportMetric(spent[3]/spent[2], "tenfoldUnseen/kept")
}

func (r *rig) addResting(count int, keep bool) {
	a := &r.arena
	resting := make([]zombie, count)
	for i := range resting {
		resting[i] = zombie{ID: a.NewID(), X: 1024 * r.random.Float64(), Y: 1024 * r.random.Float64()}
		match.Keep(a.Match, zombies, resting[i].ID, &resting[i])
	}
	if keep {
		return
	}
	move := a.onTick
	a.onTick = func() {
		move()
		for i := range resting {
			match.Put(a.Match, zombies, resting[i].ID, &resting[i])
		}
	}
}

func (r *rig) addUnseen(count int) {
	for count > 0 {
		x, y := 1024*r.random.Float64(), 1024*r.random.Float64()
		near := func(p *match.Player) bool { return math.Hypot(x-heroOf(p).X, y-heroOf(p).Y) < 64 }
		if !slices.ContainsFunc(r.arena.Players(), near) {
			r.arena.keepZombie(x, y)
			count--
		}
	}
}

func (r *rig) medianTick(ticks int) time.Duration {
	var spent []time.Duration
	for range ticks {
		r.runBots()
		began := time.Now()
		r.runServer()
		spent = append(spent, time.Since(began))
	}
	slices.Sort(spent)
	return spent[ticks/2]
}
