package netcode

import (
	"math"
	"testing"
	"time"
)

func TestEntityThatStopsRestsExactlyAndDoesNotJump(t *testing.T) {
	s := newStage(t, nil)
	a, id := s.watch("a", 50*time.Millisecond, 20*time.Millisecond), s.spawn(walker{})
	speed, last := 0.0, 0.0
	s.onTick = func() { s.walkers[id].X += speed }
	s.run(2 * time.Second)
	a.onFrame = func() {
		w, _ := a.drawn(id)
		if moved := w.X - last; moved < 0 || moved > 1.5*0.25*float64(a.frame)/float64(tickTime) {
			t.Fatalf("jumped from %v to %v", last, w.X)
		}
		last = w.X
	}
	for _, speed = range []float64{0.25, 0, 0.25, 0} {
		s.run(2 * time.Second)
		if speed == 0 && last != s.walkers[id].X {
			t.Errorf("rests at %v, want %v", last, s.walkers[id].X)
		}
	}
}

func TestAnglesTurnTheShortWay(t *testing.T) {
	s := newStage(t, nil)
	a, id := s.watch("a", 0, 0), s.spawn(walker{Facing: 3})
	s.run(time.Second)
	s.walkers[id].Facing = -3
	between := 0
	a.onFrame = func() {
		w, _ := a.drawn(id)
		between += int(bit(math.Abs(w.Facing) > 3.01))
		if math.Abs(w.Facing) < 2.99 || math.Abs(w.Facing) > math.Pi {
			t.Fatalf("drawn at %v", w.Facing)
		}
	}
	s.run(time.Second)
	if between == 0 {
		t.Error("the angle was not interpolated")
	}
}

func TestTeleportsDoNotGlide(t *testing.T) {
	type blinker struct {
		X float64 `net:"step=1/4,lerp,teleport=3"`
	}
	blinkers := NewKind[blinker]("blinker")
	for name, c := range map[string]struct {
		to                    float64
		marked, skips, glides bool
	}{
		"a short move":           {to: 2, glides: true},
		"marked":                 {to: 2, marked: true},
		"beyond the tag's limit": {to: 4},
		"in a skipped snapshot":  {to: 4, skips: true},
	} {
		server, err := NewServer(nil, blinkers)
		must(t, err)
		s := &stage{t: t, server: server}
		a, x, glided := s.watch("a", 0, 0), 0.0, false
		s.onTick = func() { blinkers.Put(server, 1, "", &blinker{x}) }
		s.run(time.Second)
		a.onFrame = func() {
			drawn := a.Entity(1).Drawn().Number("x")
			glided = glided || drawn != 0 && drawn != c.to
		}
		x, a.backedUp = c.to, c.skips
		if c.marked {
			server.Teleport(1)
		}
		s.run(tickTime)
		a.backedUp = false
		s.run(time.Second)
		if glided != c.glides {
			t.Errorf("%s: glided is %v", name, glided)
		}
	}
}

func TestReusedSlotIsOneGoneAndOneNewWithNoGlide(t *testing.T) {
	s := newStage(t, nil)
	a, id := s.watch("a", 20*time.Millisecond, 0), s.spawn(walker{})
	where := map[ID]float64{id: 0}
	s.run(time.Second)
	a.onFrame = func() {
		count := 0
		for e := range a.Entities() {
			count++
			if e.Drawn().Number("x") != where[e.ID()] {
				t.Fatalf("%d is drawn at %v", e.ID(), e.Drawn().Map())
			}
		}
		if count != 1 {
			t.Fatalf("%d entities are drawn", count)
		}
	}
	// From the second round on, both ends reuse the memory of the one before; a skipped snapshot never sees it free.
	for i := 1; i < 20; i++ {
		delete(s.walkers, id)
		id = s.spawn(walker{X: float64(10 * i)})
		where[id], a.backedUp = float64(10*i), i%4 == 1
		s.run(tickTime)
	}
	s.run(time.Second)
	if _, found := a.drawn(id); !found {
		t.Error("the last one is not drawn")
	}
}

func TestDelayAdaptsToJitterAndIgnoresAStall(t *testing.T) {
	s := newStage(t, nil)
	a := s.watch("a", 50*time.Millisecond, 0)
	delayAfter := func(jitter time.Duration) time.Duration {
		a.down.jitter = jitter
		s.run(10 * time.Second)
		return a.Stats().Interpolation
	}
	clean, rough, cleanAgain := delayAfter(0), delayAfter(100*time.Millisecond), delayAfter(0)
	if clean > 50*time.Millisecond || rough < 80*time.Millisecond || cleanAgain > 50*time.Millisecond {
		t.Errorf("delays %v, %v, %v", clean, rough, cleanAgain)
	}
	a.down.stalledUntil = s.now + 3*time.Second
	s.run(3*time.Second + 2*a.frame)
	if behind := float64(s.server.tick) - a.DrawnTick(); behind > 5 {
		t.Errorf("after a stall the client draws %v ticks behind", behind)
	}
	a.down.latency = 600 * time.Millisecond
	s.run(5 * time.Second)
	if spare := float64(a.Tick()) - a.DrawnTick(); spare <= 0 || spare > 3 {
		t.Errorf("on a route that became slower the client has %v ticks in hand", spare)
	}
}
