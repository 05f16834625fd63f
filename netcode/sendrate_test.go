package netcode

import (
	"math"
	"strings"
	"testing"
	"time"
)

// parade adds walkers that each move a steady eighth of a cell a tick along x, far from the origin.
func parade(s *stage, count int) (ids []ID) {
	for i := range count {
		ids = append(ids, s.spawn(walker{X: 5000, Y: float64(5000 + i), Shots: 1000}))
	}
	s.onTick = func() {
		for _, id := range ids {
			s.walkers[id].X += 0.125
		}
	}
	return ids
}

// speeds records how fast an entity is drawn moving along x in each frame, where 1 is the parade's speed.
func (a *actor) speeds(id ID) *[]float64 {
	var speeds []float64
	last, seen := a.drawn(id)
	a.onFrame = func() {
		now, found := a.drawn(id)
		if seen && found {
			speeds = append(speeds, (now.X-last.X)/(0.125*a.ticks(a.frame)))
		}
		last, seen = now, found
	}
	return &speeds
}

func checkEven(t *testing.T, speeds []float64, tolerance float64) {
	t.Helper()
	if len(speeds) < 100 {
		t.Fatalf("only %d frames were drawn", len(speeds))
	}
	for i, speed := range speeds {
		if math.Abs(speed-1) > tolerance {
			t.Fatalf("frame %d of %d was drawn at %.2f times the true speed", i, len(speeds), speed)
		}
	}
}

func TestClientThatSkippedAnyNumberOfTicksGetsADelta(t *testing.T) {
	s := newStage(t, nil)
	ids := parade(s, 100)
	steady, slow := s.watch("a", 0, 0), s.watch("b", 0, 0)
	s.lockstep()
	s.lockstep()
	size := 0
	slow.onReceive = func(message []byte) { size = len(message) }
	for _, skipped := range []int{1, 2, 7, 100, 1} {
		for i := range skipped + 1 {
			slow.backedUp = i < skipped
			s.lockstep()
		}
		steady.checkEqualsServer()
		slow.checkEqualsServer()
		if whole := len(ids) * len(s.server.byID[ids[0]].encodedFull().buf); size > whole/2 {
			t.Errorf("after %d skipped ticks the snapshot has %d bytes, and whole entities over %d", skipped, size, whole)
		}
	}
	if h := s.server.byID[ids[0]].history; len(h.ring) != versionHeader+h.words {
		t.Errorf("one client that stalls has cost %d words of history", len(h.ring))
	}
}

func TestViewersWithTheSameRateShareOneDelta(t *testing.T) {
	s := newStage(t, nil)
	id := parade(s, 1)[0]
	for _, name := range []string{"a", "b", "c"} {
		must(t, s.watch(name, 0, 0).peer.SetSendRate(10))
		s.lockstep() // they join in different ticks
	}
	s.run(time.Second)
	if deltas := s.server.byID[id].history.deltas; len(deltas) != 1 {
		t.Errorf("%d deltas were encoded", len(deltas))
	}
}

func TestEverySendRateIsKeptUncorrectedAndDrawnEvenly(t *testing.T) {
	for _, rate := range []int{1, 7, 10, 20, 29, 30} {
		s := newStage(t, nil)
		id := parade(s, 1)[0]
		a := s.play("a", 50*time.Millisecond, 0)
		must(t, a.peer.SetSendRate(rate))
		a.press(walkInput{DX: 1})
		s.run(4 * time.Second)
		speeds := a.speeds(id)
		before := a.Stats().Snapshots
		s.run(5 * time.Second)
		checkEven(t, *speeds, 0.06)
		if got := a.Stats(); got.Snapshots-before != 5*rate || got.Corrections != 0 || a.state.X < 40 {
			t.Errorf("at %d a second: %d snapshots in 5 s, the player at %v, and %+v", rate, got.Snapshots-before, a.state.X, got)
		}
	}
}

func TestDrawingFollowsAChangeOfRateAndAResume(t *testing.T) {
	s := newStage(t, nil)
	id := parade(s, 1)[0]
	a := s.watch("a", 0, 0)
	s.run(time.Second)
	for _, change := range []func(){
		func() { must(t, a.peer.SetSendRate(6)) },
		a.peer.Connect,
		func() { must(t, a.peer.SetSendRate(0)) },
	} {
		change()
		s.run(500 * time.Millisecond)
		speeds := a.speeds(id)
		s.run(4 * time.Second)
		checkEven(t, *speeds, 0.06)
	}
	if delay := a.Stats().Interpolation; delay > 2*tickTime {
		t.Errorf("at the full rate again, it draws %v behind", delay)
	}
}

func TestAThirdOfTheSnapshotsCostsAtMostHalfTheBytes(t *testing.T) {
	for _, count := range []int{4, 200} {
		s := newStage(t, nil)
		parade(s, count)
		full, third := s.watch("a", 0, 0), s.watch("b", 0, 0)
		must(t, third.peer.SetSendRate(10))
		s.run(time.Second)
		fullBefore, thirdBefore := full.Stats().BytesIn, third.Stats().BytesIn
		s.run(10 * time.Second)
		if ratio := float64(third.Stats().BytesIn-thirdBefore) / float64(full.Stats().BytesIn-fullBefore); ratio > 0.5 {
			t.Errorf("with %d entities it costs %.2f times the bytes", count, ratio)
		}
	}
}

func TestSendRateAboveTheTickRateIsRefusedByName(t *testing.T) {
	peer := newStage(t, nil).server.Join("a")
	for _, rate := range []int{-1, 31} {
		if err := peer.SetSendRate(rate); err == nil || !strings.Contains(err.Error(), "SendRate") {
			t.Errorf("a rate of %d gives %v", rate, err)
		}
	}
}
