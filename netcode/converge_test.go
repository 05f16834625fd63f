package netcode

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// world has walkers and crates that are put, kept, removed and handed over at random, until it is still.
type world struct {
	*stage
	random *rand.Rand
	things []*thing
	still  bool
}

type thing struct {
	id    ID
	owner string
	kept  bool
	crate *sundry
	walker
}

func (w *world) report(e *thing) {
	switch {
	case e.crate != nil && e.kept:
		crates.Keep(w.server, e.id, e.owner, e.crate)
	case e.crate != nil:
		crates.Put(w.server, e.id, e.owner, e.crate)
	case e.kept:
		walkers.Keep(w.server, e.id, e.owner, &e.walker)
	default:
		walkers.Put(w.server, e.id, e.owner, &e.walker)
	}
}

func (w *world) oneIn(n int) bool { return !w.still && w.random.IntN(n) == 0 }

func (w *world) change(e *thing) {
	e.X += float64(w.random.IntN(3)) / 8
	e.Ammo += uint8(w.random.IntN(2))
	switch {
	case e.crate != nil && w.oneIn(3):
		e.crate.mutate(w.random, 30)
	case w.oneIn(30):
		w.server.Teleport(e.id)
	case w.oneIn(29):
		e.kept = !e.kept
	case w.oneIn(60):
		e.crate = &sundry{}
	case w.oneIn(59):
		e.owner = []string{"", "", "a", "b"}[w.random.IntN(4)]
		if w.oneIn(2) {
			w.server.expectHandover(e.id)
		}
	}
}

func (w *world) advance() {
	w.things = slices.DeleteFunc(w.things, func(e *thing) bool {
		gone := w.oneIn(100)
		if gone {
			w.server.Remove(e.id)
		}
		return gone
	})
	for _, e := range w.things {
		changed := w.oneIn(1 + int(e.id%4))
		if changed {
			w.change(e)
		}
		if changed || !e.kept {
			w.report(e)
		}
	}
	for len(w.things) < 80 && !w.still {
		e := &thing{id: w.server.NewID(), kept: w.oneIn(2)}
		w.things = append(w.things, e)
		w.report(e)
	}
	if w.oneIn(3) {
		scores.Set(w.server, &scoreboard{Points: w.random.IntN(3)})
	}
}

// checkHoldsWhatTheServerThinks compares each entity with the version that the server will send its next delta from.
func (a *actor) checkHoldsWhatTheServerThinks() {
	for i := range a.peer.known {
		k := &a.peer.known[i]
		held, kept := k.at(a.peer.heldTick(k))
		var want, got bitWriter
		if kept {
			k.layout.writeMembers(&want, k.layout.blankRecord, held.record, public)
			k.layout.writeMembers(&got, k.layout.blankRecord, a.known[i].Latest().record, public)
		}
		if a.known[i].id != k.id || !slices.Equal(got.finish(), want.finish()) {
			a.stage.t.Fatalf("tick %d: %s holds %d as %v", a.Tick(), a.PlayerID(), k.id, a.known[i].Latest().Map())
		}
	}
}

func TestEveryClientConvergesUnderAnyMixOfRatesBudgetsAndStalls(t *testing.T) {
	for seed := range uint64(12) {
		s := newStage(t, &ServerOptions{Rewind: time.Duration(seed%2) * 200 * time.Millisecond})
		w := &world{stage: s, random: rand.New(rand.NewPCG(seed, 0))}
		s.onTick = w.advance
		for _, name := range []string{"a", "b", "c", "d"} {
			s.watch(name, 0, 0).frame = tickTime
		}
		s.actors[3].sees = func(e *Replica, _ bool) bool { return w.still || (uint64(e.ID())+s.server.Tick()/9)%3 > 0 }
		for tick := range 300 {
			for _, a := range s.actors {
				switch {
				case tick == 0 || w.oneIn(80):
					must(t, a.peer.SetSendRate([]int{0, 0, 2, 10, 20}[w.random.IntN(5)]))
					a.squeeze([]int{10, 60, 200, 600}[w.random.IntN(4)])
				case w.oneIn(150):
					must(t, a.peer.SetBudget(0, nil))
				case w.oneIn(200):
					a.peer.Connect()
				case w.oneIn(20):
					a.backedUp = w.oneIn(3)
				}
			}
			s.run(tickTime)
			for _, a := range s.actors {
				if a.peer.sentTick == s.server.tick {
					a.checkHoldsWhatTheServerThinks()
				}
			}
		}
		w.still = true
		for _, a := range s.actors {
			a.backedUp = false
			must(t, a.peer.SetSendRate(max(int(a.peer.sendRate), 10)))
		}
		s.run(25 * time.Second)
		if len(s.server.Replicas()) != len(w.things) {
			t.Fatalf("seed %d: the server has %d entities, want %d", seed, len(s.server.Replicas()), len(w.things))
		}
		for _, a := range s.actors {
			a.checkEqualsServer()
			for e := range a.Entities() {
				if drawn, latest := e.Drawn().Number("x"), e.Latest().Number("x"); drawn != latest {
					t.Fatalf("seed %d: %s draws %d at %v, and it rests at %v", seed, a.PlayerID(), e.ID(), drawn, latest)
				}
			}
		}
	}
}
