package netcode

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// cut loses what is in flight, both ways.
func (a *actor) cut() {
	a.up.queue, a.down.queue = nil, nil
	a.peer.Disconnect()
	a.Reset()
}

// countUp sends a bang each tick, numbered from 0.
func (s *stage) countUp() (sent *int) {
	sent = new(int)
	s.onTick = func() {
		bangs.Broadcast(s.server, bang{*sent})
		*sent++
	}
	return sent
}

func (a *actor) listen() (heard *[]int) {
	heard = new([]int)
	must(a.stage.t, bangs.On(a.Client, func(tick uint64, b bang) {
		*heard = append(*heard, b.N)
		if int(tick) != b.N+1 {
			a.stage.t.Errorf("event %d has the tick %d", b.N, tick)
		}
	}))
	return heard
}

func numbers(from, to int) (all []int) {
	for n := from; n < to; n++ {
		all = append(all, n)
	}
	return all
}

func TestEachEventArrivesOnceAndInOrderThroughAnyCuts(t *testing.T) {
	for seed := range uint64(50) {
		s, random := newStage(t, &ServerOptions{Seed: uint32(seed)}), rand.New(rand.NewPCG(seed, 1))
		a := s.watch("a", 60*time.Millisecond, 40*time.Millisecond)
		sent, heard := s.countUp(), a.listen()
		a.onReceive = func([]byte) {
			if random.IntN(60) == 0 { // after any message, also between a welcome and its recap
				a.cut()
			}
		}
		for range 60 {
			s.run(time.Duration(random.IntN(900)) * time.Millisecond)
			a.cut()
			if random.IntN(2) == 0 {
				s.run(time.Duration(random.IntN(900)) * time.Millisecond)
			}
			a.peer.Connect()
		}
		a.onReceive, s.onTick = nil, nil
		s.run(time.Second)
		if !slices.Equal(*heard, numbers(0, *sent)) || a.Stats().LostEvents != 0 {
			t.Fatalf("seed %d: of %d events, heard %v", seed, *sent, *heard)
		}
	}
}

func TestAClientIsToldHowManyEventsDidNotFit(t *testing.T) {
	s := newStage(t, &ServerOptions{MaxQueuedBytes: 300})
	a := s.watch("a", 0, 0)
	sent, heard := s.countUp(), a.listen()
	s.run(time.Second)
	a.cut()
	before := len(*heard)
	s.run(time.Minute)
	if held := cap(a.peer.journal.records); held > 4*300 {
		t.Errorf("the journal holds %d bytes", held)
	}
	for range 2 { // the second resume must not count them again
		a.cut()
		a.peer.Connect()
		s.lockstep()
	}
	lost := a.Stats().LostEvents
	if want := append(numbers(0, before), numbers(before+lost, *sent)...); !slices.Equal(*heard, want) || len(*heard) < before+40 {
		t.Errorf("of %d events, %d are reported lost, and it heard %v", *sent, lost, *heard)
	}
}

func TestANewClientInTheSeatGetsWhatTheOldOneDidNotConfirm(t *testing.T) {
	s := newStage(t, nil)
	a := s.watch("a", 0, 0)
	a.hidden = true // receipts must not depend on frames
	sent := s.countUp()
	s.run(10 * time.Second)
	a.cut()
	atCut := *sent
	s.run(time.Second)

	a.Client = NewClient(nil)
	heard := a.listen()
	a.peer.Connect()
	s.lockstep()
	if first := *sent - len(*heard); !slices.Equal(*heard, numbers(first, *sent)) || first > atCut || first < atCut-16 || a.Stats().LostEvents != 0 {
		t.Errorf("cut at event %d, and heard %v", atCut, *heard)
	}
}

func TestEventsOfAnotherGameAreNotTakenForRepeats(t *testing.T) {
	first := newStage(t, &ServerOptions{Seed: 100})
	a := first.watch("a", 0, 0)
	heard := a.listen()
	first.countUp()
	first.run(time.Second)

	second := newStage(t, &ServerOptions{Seed: 200})
	away := second.watch("a", 0, 0)
	away.Client, *heard = a.Client, nil
	away.cut()
	sent := second.countUp()
	second.run(time.Second / 2)
	away.peer.Connect()
	second.lockstep()
	if !slices.Equal(*heard, numbers(0, *sent)) {
		t.Errorf("of %d events, heard %v", *sent, *heard)
	}
}

func TestNothingIsKeptForAPeerThatCannotResume(t *testing.T) {
	s := newStage(t, nil)
	watcher, plain, gone := s.watch("", 0, 0), s.server.Join("plain"), s.server.Join("gone")
	gone.Connect()
	gone.Leave()
	bangs.Send(s.server, bang{}, gone)
	sent, heard := s.countUp(), watcher.listen()
	s.run(2 * time.Second)
	watcher.receive()
	if kept := slices.Concat(watcher.peer.journal.records, plain.journal.records, gone.journal.records); len(kept) > 0 || len(*heard) != *sent {
		t.Errorf("%d bytes are kept, and the watcher heard %d of %d", len(kept), len(*heard), *sent)
	}
}

func TestAReceiptForEventsThatWereNotSentIsMalformed(t *testing.T) {
	s := newStage(t, nil)
	a := s.watch("a", 0, 0)
	sent := s.countUp()
	s.run(5 * tickTime)
	var w bitWriter
	w.start(receiptMessage)
	w.uvar(uint64(*sent)+1, 7)
	if err := a.peer.Receive(w.finish()); !errors.Is(err, ErrMalformed) || a.peer.journal.first != 0 {
		t.Errorf("got %v, and the journal starts at %d", err, a.peer.journal.first)
	}
}
