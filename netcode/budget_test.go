package netcode

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// squeeze sets a budget below what the stage's crates could need, for a game of walkers alone.
func (a *actor) squeeze(bytes int) {
	must(a.stage.t, a.peer.SetBudget(1<<20, nil))
	b := a.peer.budget
	b.most, b.least, b.allowed = bytes, bytes/lowestShare, bytes
}

// watchSizes calls check with the bytes of each snapshot and its notice.
func (a *actor) watchSizes(check func(bytes int)) {
	notice := 0
	a.onReceive = func(message []byte) {
		switch messageType(message[0]) {
		case putOffMessage:
			notice = len(message)
		case snapshotMessage:
			check(notice + len(message))
			notice = 0
		default:
		}
	}
}

func (a *actor) isFresh(id ID) bool {
	e := a.Entity(id)
	return e != nil && e.Latest().Number("x") == a.stage.server.byID[id].x
}

func TestBudgetHoldsFromTheFirstSnapshotAndNothingStarves(t *testing.T) {
	for name, priority := range map[string]func(*Replica) float64{
		"nearest": nil,
		"equal":   func(*Replica) float64 { return 0 },
		"absurd":  func(e *Replica) float64 { return []float64{math.NaN(), math.Inf(1), math.Inf(-1), -1}[e.ID()%4] },
	} {
		s := newStage(t, nil)
		ids := parade(s, 1000)
		a := s.play("a", 0, 0)
		must(t, a.peer.SetBudget(1000, priority))
		total := 0
		a.watchSizes(func(bytes int) {
			total += bytes
			if bytes > 1000 {
				t.Fatalf("%s: a snapshot has %d bytes", name, bytes)
			}
		})
		lastFresh := map[ID]int{}
		for tick := range 150 {
			a.state.X++
			a.state.Ammo++
			s.lockstep()
			if me := a.Me().Latest(); me.Number("x") != a.state.X || me.Number("ammo") != float64(a.state.Ammo) {
				t.Fatalf("%s: the player's own entity was put off", name)
			}
			for _, id := range ids {
				if a.isFresh(id) {
					lastFresh[id] = tick
				}
				if limit := 15 + 45*int(bit(tick < 75)); tick-lastFresh[id] > limit {
					t.Fatalf("%s: at tick %d, %d has waited over %d ticks", name, tick, id, limit)
				}
			}
		}
		if total < 150*950 {
			t.Errorf("%s: only %d bytes a snapshot were used", name, total/150)
		}
	}
}

func TestHighestPrioritiesAreFreshInEverySnapshot(t *testing.T) {
	s := newStage(t, nil)
	ids := parade(s, 1000)
	near, contrary := s.play("a", 0, 0), s.play("b", 0, 0)
	must(t, near.peer.SetBudget(1000, nil))
	must(t, contrary.peer.SetBudget(1000, func(e *Replica) float64 { return e.y }))
	for tick := range 60 {
		s.lockstep()
		for i := 0; i < 50 && tick > 2; i++ {
			if !near.isFresh(ids[i]) || !contrary.isFresh(ids[999-i]) {
				t.Fatalf("at tick %d, number %d was put off", tick, i)
			}
		}
	}
}

func TestEntityThatIsPutOffIsDrawnAtItsSpeed(t *testing.T) {
	for _, rate := range []int{30, 10} {
		s := newStage(t, nil)
		furthest := parade(s, 300)[299]
		a := s.play("a", 40*time.Millisecond, 0)
		a.squeeze(300)
		must(t, a.peer.SetSendRate(rate))
		s.run(8 * time.Second)
		speeds := a.speeds(furthest)
		coasted := 0
		a.watchSizes(func(int) { coasted += int(bit(a.Entity(furthest).coast.on)) })
		s.run(3 * time.Second)
		checkEven(t, *speeds, 0.06)
		if coasted < 2*rate {
			t.Errorf("at %d a second it was put off only %d times", rate, coasted)
		}
	}
}

func TestEntitiesThatStartTurnAndStopWhilePutOffNeverJumpAndRestExactly(t *testing.T) {
	s := newStage(t, nil)
	ids := parade(s, 300)
	busy, fickle := ids[:150], ids[150:]
	direction := 0.0
	s.onTick = func() {
		for _, id := range busy {
			s.walkers[id].X += 0.125
		}
		for _, id := range fickle {
			s.walkers[id].X += 0.125 * direction
		}
	}
	a := s.play("a", 0, 0)
	a.squeeze(200)
	s.run(4 * time.Second)
	watched := fickle[149]
	speeds := a.speeds(watched)
	for _, direction = range []float64{1, -1, 0, 1, 0} {
		s.run(2 * time.Second)
		if last := (*speeds)[len(*speeds)-1]; math.Abs(last-direction) > 0.06 {
			t.Errorf("it goes at %v, and is drawn at %v", direction, last)
		}
	}
	// Making up for a turn that it missed takes three times its speed.
	if fastest := max(slices.Max(*speeds), -slices.Min(*speeds)); fastest > 3.2 {
		t.Errorf("it was drawn at %v times its speed", fastest)
	}
	if drawn, _ := a.drawn(watched); drawn != *s.walkers[watched] || !a.putOff.wasPartial {
		t.Errorf("while others are put off, it rests at %+v and is drawn at %+v", *s.walkers[watched], drawn)
	}
}

func TestSlowLinkGetsSmallerSnapshotsAndRecovers(t *testing.T) {
	for _, plays := range []bool{true, false} {
		s := newStage(t, nil)
		parade(s, 500)
		join := map[bool]func(string, time.Duration, time.Duration) *actor{true: s.play, false: s.watch}
		a := join[plays]("a", 30*time.Millisecond, 0)
		a.frame = tickTime
		must(t, a.peer.SetBudget(1200, nil))
		s.run(2 * time.Second)
		a.down.bytesPerSecond = 12_000 // a third of the budget
		s.run(10 * time.Second)
		var worst time.Duration
		a.onFrame = func() { worst = max(worst, a.down.busyUntil-s.now) }
		last := a.Tick()
		a.watchSizes(func(int) {
			last++
			if a.Tick() != last {
				t.Fatalf("the snapshot of tick %d was skipped", last)
			}
		})
		s.run(20 * time.Second)
		if plays && (worst > 700*time.Millisecond || a.Stats().Corrections > 0) {
			t.Errorf("snapshots queued for up to %v, with %+v", worst, a.Stats())
		}
		a.down.bytesPerSecond = 0
		s.run(15 * time.Second)
		if allowed := a.peer.budget.allowed; allowed != 1200 {
			t.Errorf("on a fast link again, it is allowed %d bytes", allowed)
		}
	}
}

func TestJitterAloneDoesNotKeepABudgetLow(t *testing.T) {
	s := newStage(t, nil)
	parade(s, 10)
	a := s.play("a", 100*time.Millisecond, 80*time.Millisecond)
	must(t, a.peer.SetBudget(1200, nil))
	s.run(10 * time.Second)
	for range 20 {
		s.run(time.Second)
		if allowed := a.peer.budget.allowed; allowed < 1200 {
			t.Fatalf("at %v it is allowed %d bytes", s.now, allowed)
		}
	}
}

func TestBudgetTooSmallForAnEntityIsRefusedByName(t *testing.T) {
	peer := newStage(t, nil).server.Join("a")
	for _, bytes := range []int{-1, 40} {
		err := peer.SetBudget(bytes, nil)
		if err == nil || !strings.Contains(err.Error(), "Budget") || !strings.Contains(err.Error(), `"crate"`) {
			t.Errorf("a budget of %d gives %v", bytes, err)
		}
	}
}

func TestNoDeltaIsLargerThanItsKindsLargest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var crate sundry
	from := crates.layout.recordOf(&crate)
	for range 2000 {
		crate.mutate(random, 1)
		to := crates.layout.recordOf(&crate)
		var w bitWriter
		crates.layout.writeMembers(&w, from, to, everything)
		if most := int(crates.layout.mostBits()); w.length() > most {
			t.Fatalf("%d bits, and at most %d were expected", w.length(), most)
		}
		from = to
	}
}
