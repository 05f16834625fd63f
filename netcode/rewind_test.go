package netcode

import (
	"math"
	"testing"
	"time"
)

// gallery has a target that moves one cell a tick, so that its x tells the time.
func gallery(t *testing.T, rewind time.Duration) (s *stage, a *actor, target ID) {
	s = newStage(t, &ServerOptions{Rewind: rewind})
	a, target = s.play("a", 75*time.Millisecond, 20*time.Millisecond), s.spawn(walker{})
	s.onTick = func() { s.walkers[target].X = float64(s.server.Tick()) }
	s.run(2 * time.Second)
	return s, a, target
}

func TestShotIsJudgedAgainstWhatTheShooterDrew(t *testing.T) {
	for rewind, hits := range map[time.Duration]bool{400 * time.Millisecond: true, 0: false} {
		s, a, target := gallery(t, rewind)
		var onScreen walker
		drawnAt := map[uint64]float64{}
		a.onFrame = func() { onScreen, _ = a.drawn(target) }
		a.onFrame()
		a.onSend = func(message []byte) {
			if messageType(message[0]) == inputMessage {
				drawnAt[uint64(a.Stats().Inputs)] = onScreen.X
			}
		}
		judged := 0
		s.onInput = func(*actor, walkInput) {
			var then walker
			if want, ok := drawnAt[a.peer.Acknowledged()]; ok && walkers.Rewind(a.peer, target, &then) {
				judged++
				if (math.Abs(then.X-want) <= 0.5/viewSteps) != hits {
					t.Fatalf("with a rewind of %v: drawn at %v, judged at %v", rewind, want, then.X)
				}
			}
		}
		s.run(5 * time.Second)
		if judged < 140 {
			t.Errorf("%d shots were judged", judged)
		}
	}
}

func TestClientCannotStretchTheRewind(t *testing.T) {
	s, a, target := gallery(t, 200*time.Millisecond)
	a.hidden = true
	s.run(time.Second)
	var then walker
	s.onInput = func(*actor, walkInput) { walkers.Rewind(a.peer, target, &then) }
	for _, c := range []struct{ claimed, granted int64 }{{-60, -6}, {-2, -2}, {-6, -3}, {1000, 0}, {-6, -1}} {
		now := int64(s.server.tick)
		var w bitWriter
		w.start(inputMessage)
		w.svar((now+c.claimed-1)*viewSteps-a.peer.lastView, 3)
		w.bits(0, 3)
		must(t, a.peer.Receive(w.finish()))
		s.tick()
		if int64(then.X)-now != c.granted {
			t.Errorf("a claim of %d ticks was granted %d, want %d", c.claimed, int64(then.X)-now, c.granted)
		}
	}
}

func TestRewindFindsNothingThatTheShooterCouldNotSee(t *testing.T) {
	s, a, target := gallery(t, 400*time.Millisecond)
	newborn := s.spawn(walker{})
	s.run(2 * tickTime)
	if walkers.Rewind(a.peer, newborn, new(walker)) || walkers.Rewind(a.peer, 999, new(walker)) || crates.Rewind(a.peer, target, new(sundry)) {
		t.Error("found an entity that is too new, unknown or of another kind")
	}
}
