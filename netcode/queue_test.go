package netcode

import (
	"math"
	"slices"
	"testing"
	"time"
)

// pusher is a client of another protocol, which numbers its own inputs.
type pusher struct {
	*actor
	seq uint64
}

func newPusher(s *stage, name string) *pusher {
	a := s.play(name, 0, 0)
	a.peer.Disconnect()
	return &pusher{actor: a}
}

func (p *pusher) push(n int) {
	for range n {
		p.seq++
		walkInputs.Push(p.peer, p.seq, &walkInput{DX: 1})
	}
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}

func TestFloodOfInputsGainsOnlyTheBank(t *testing.T) {
	s := newStage(t, nil)
	honest, flooder := newPusher(s, "a"), newPusher(s, "b")
	for range 150 {
		honest.push(1)
		flooder.push(20)
		s.tick()
	}
	if sum(honest.steps) != 150 || sum(flooder.steps) != 150+15 || slices.Max(flooder.steps) != 2 {
		t.Errorf("steps: %d honest, %d flooding", sum(honest.steps), sum(flooder.steps))
	}
	if acked := flooder.peer.Acknowledged(); acked != 3000 || flooder.dropped != 3000-165 {
		t.Errorf("%d acknowledged, %d dropped", acked, flooder.dropped)
	}
}

func TestReconnectingDoesNotRefillTheBank(t *testing.T) {
	s := newStage(t, nil)
	p := newPusher(s, "a")
	for range 100 {
		p.peer.Disconnect()
		p.push(5)
		s.tick()
	}
	if got := sum(p.steps); got != 100+15 {
		t.Errorf("%d steps", got)
	}
}

func TestStalledInputsCatchUpAndTheQueueDrains(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 20*time.Millisecond, 0)
	a.press(walkInput{DX: 1})
	s.run(time.Second)
	for _, stall := range []time.Duration{300 * time.Millisecond, 300 * time.Millisecond, 300 * time.Millisecond, 3 * time.Second} {
		a.up.stalledUntil = s.now + stall
		s.run(stall + time.Second)
		stats, long := a.Stats(), stall > time.Second
		if stats.QueueDepth != 0 || stats.PendingInputs > 3 || (a.dropped > 0) != long || (stats.Corrections > 0) != long {
			t.Errorf("after %v: %d dropped, %+v", stall, a.dropped, stats)
		}
	}
}

func TestOldestInputsAreTheOnesDropped(t *testing.T) {
	s := newStage(t, nil)
	p := newPusher(s, "a")
	for seq := range uint64(100) {
		walkInputs.Push(p.peer, seq, &walkInput{Fire: seq >= 84})
	}
	s.run(time.Second)
	if p.state.Shots != 16 || sum(p.steps) != 16 || p.peer.Acknowledged() != 99 {
		t.Errorf("%d steps, %d of the newest", sum(p.steps), p.state.Shots)
	}
}

func TestBacklogThatTheBankCannotCoverDoesNotStay(t *testing.T) {
	s := newStage(t, nil)
	p := newPusher(s, "a")
	p.push(18)
	for range 200 {
		p.push(1)
		s.tick()
	}
	if waiting := p.seq - p.peer.Acknowledged(); waiting != 0 {
		t.Errorf("%d inputs still wait", waiting)
	}
}

func TestSequenceNumbersMayJumpButNotRepeat(t *testing.T) {
	s := newStage(t, nil)
	p, other := newPusher(s, "a"), newPusher(s, "b")
	room := len(p.peer.inputs.ring)
	for i, c := range []struct {
		seq   uint64
		taken bool
	}{{0, true}, {0, false}, {30_000, true}, {29_999, false}, {math.MaxUint64, true}, {math.MaxUint64, false}, {1, false}} {
		other.push(1)
		taken := walkInputs.Push(p.peer, c.seq, &walkInput{})
		s.tick()
		if taken != c.taken || p.steps[i] != int(bit(taken)) || other.steps[i] != 1 {
			t.Errorf("seq %d: taken %v, %d steps", c.seq, taken, p.steps[i])
		}
	}
	if len(p.peer.inputs.ring) != room || p.peer.Acknowledged() != math.MaxUint64 {
		t.Errorf("acknowledged %d", p.peer.Acknowledged())
	}
}

func TestBufferEvensOutJitterAndGoesWhenTheLinkIsClean(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 50*time.Millisecond, 60*time.Millisecond)
	s.run(5 * time.Second)
	a.steps = nil
	s.run(60 * time.Second)
	if uneven := len(slices.DeleteFunc(slices.Clone(a.steps), func(n int) bool { return n == 1 })); uneven*50 > len(a.steps) {
		t.Errorf("%d of %d ticks ran no input or two", uneven, len(a.steps))
	}
	a.up.jitter, a.down.jitter = 0, 0
	s.run(20 * time.Second)
	a.onReceive = func([]byte) {
		if depth := a.Stats().QueueDepth; depth != 0 {
			t.Fatalf("%d inputs wait on a clean link", depth)
		}
	}
	s.run(time.Second)
}

// Run it with -v to see what the hold costs and buys on each link.
func TestTheHoldHidesJitterAndAddsLittleDelayForAnOddLostPacket(t *testing.T) {
	const ms = time.Millisecond
	links := []struct {
		name           string
		jitter, resend time.Duration
		loss           float64
		slowestAck     time.Duration
		mostStill      float64 // the share of ticks in which others see the player stand
	}{
		{"clean", 0, 0, 0, 135 * ms, 0},
		{"60 ms of jitter", 60 * ms, 0, 0, 215 * ms, 0.01},
		{"2% loss on TCP", 0, 133 * ms, 0.02, 150 * ms, 0.1},
		{"5% loss on a lane", 0, 33 * ms, 0.05, 160 * ms, 0.03},
	}
	for _, link := range links {
		s := newStage(t, nil)
		a := s.play("a", 50*ms, link.jitter)
		a.up.loss, a.up.resend, a.down.loss, a.down.resend = link.loss, link.resend, link.loss, link.resend
		s.run(5 * time.Second)
		var acks []time.Duration
		a.options.OnAck = func(latency time.Duration) { acks = append(acks, latency) }
		a.steps = nil
		s.run(120 * time.Second)
		slices.Sort(acks)
		median := acks[len(acks)/2]
		ticks := len(a.steps)
		still := float64(len(slices.DeleteFunc(a.steps, func(n int) bool { return n > 0 }))) / float64(ticks)
		t.Logf("%s: the median ack takes %v, and %.1f%% of ticks have no step", link.name, median, 100*still)
		if median > link.slowestAck || still > link.mostStill {
			t.Errorf("%s: want at most %v and %v%%", link.name, link.slowestAck, 100*link.mostStill)
		}
	}
}

func TestNeutralInputsFollowStarvedTicks(t *testing.T) {
	s := newStage(t, &ServerOptions{NeutralAfter: 3})
	p := newPusher(s, "a")
	for _, n := range []int{1, 0, 0, 0, 0, 0, 1, 0} {
		p.push(n)
		s.tick()
	}
	if want := []int{1, 0, 0, 0, 1, 1, 1, 0}; !slices.Equal(p.steps, want) || p.peer.Acknowledged() != 2 {
		t.Errorf("steps %v, want %v", p.steps, want)
	}
}
