package netcode

import (
	"testing"
	"time"
)

func TestHiddenTabSendsNoBurstAndShowsThePresent(t *testing.T) {
	s := newStage(t, nil)
	a, id := s.play("a", 30*time.Millisecond, 0), s.spawn(walker{})
	s.onTick = func() { s.walkers[id].X++ }
	a.press(walkInput{DX: 1})
	s.run(time.Second)
	a.hidden = true
	s.run(time.Minute)
	sent, kept := a.Stats().Inputs, len(a.Entity(id).samples)
	a.hidden = false
	s.run(a.frame)
	other, _ := a.drawn(id)
	if burst, behind := a.Stats().Inputs-sent, s.walkers[id].X-other.X; burst > 2 || behind > 4 || kept > 32 {
		t.Errorf("%d inputs at once, drawn %v ticks behind, %d samples kept", burst, behind, kept)
	}
	s.run(time.Second)
	if a.Stats().Corrections != 0 {
		t.Errorf("%+v", a.Stats())
	}
}

func TestDelaysStayBoundedWhenTheClientsClockDrifts(t *testing.T) {
	for _, rate := range []float64{1.01, 0.99} {
		for _, jitter := range []time.Duration{0, 30 * time.Millisecond} {
			s := newStage(t, nil)
			a := s.play("a", 50*time.Millisecond, jitter)
			a.clockRate, a.frame = rate, time.Second/61
			a.press(walkInput{DX: 1})
			s.run(time.Second)
			a.onFrame = func() {
				if behind := float64(s.server.tick) - a.DrawnTick(); behind > 6 || a.stats.AckLatency > 300*time.Millisecond {
					t.Fatalf("clock %v, after %v: drawn %v ticks behind, %+v", rate, s.now, behind, a.Stats())
				}
			}
			s.run(10 * time.Minute)
			if slip := sum(a.steps) - len(a.steps); a.dropped > 0 || a.Stats().Corrections > 0 || slip < -30 {
				t.Errorf("clock %v: %d dropped, %d slipped, %+v", rate, a.dropped, slip, a.Stats())
			}
		}
	}
}

func TestUpdatingOnceATickSendsExactlyOneInputEachTime(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 0, 0)
	a.frame = tickTime
	s.run(1000 * tickTime)
	if stats := a.Stats(); stats.Inputs != 1000 || stats.PendingInputs != 1 {
		t.Errorf("%+v", stats)
	}
}

func TestRoundTripAndAckLatencyAreMeasured(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 100*time.Millisecond, 0)
	acks := 0
	a.options.OnAck = func(time.Duration) { acks++ }
	s.run(10 * time.Second)
	stats := a.Stats()
	for _, d := range []time.Duration{stats.RoundTrip, stats.AckLatency} {
		if d < 200*time.Millisecond || d > 200*time.Millisecond+tickTime+a.frame || acks != stats.Inputs-stats.PendingInputs {
			t.Errorf("%d acknowledgements, %+v", acks, stats)
		}
	}
}
