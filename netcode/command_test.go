package netcode

import (
	"errors"
	"testing"
	"time"
)

func shop(t *testing.T) (*stage, *actor) {
	s := newStage(t, nil)
	a := s.play("a", 30*time.Millisecond, 0)
	buy.Handle(s.server, func(_ *Peer, o order) (receipt, error) {
		if o.Item != "gun" {
			return receipt{}, errors.New("no " + o.Item + " \xff here")
		}
		return receipt{a.state.Shots}, nil
	})
	a.press(walkInput{Fire: true})
	s.run(time.Second)
	return s, a
}

func TestCommandsRunInOrderWithInputs(t *testing.T) {
	s, a := shop(t)
	a.up.stalledUntil = s.now + 300*time.Millisecond
	answered := 0
	for range 10 {
		sent := a.Stats().Inputs
		must(t, buy.Call(a.Client, order{"gun"}, func(r receipt, err error) {
			answered++
			if err != nil || r.Shots != sent {
				t.Errorf("a command sent after %d inputs ran after %d: %v", sent, r.Shots, err)
			}
		}))
		s.run(50 * time.Millisecond)
	}
	s.run(time.Second)
	if answered != 10 {
		t.Errorf("%d replies", answered)
	}
}

func TestEveryCommandIsAnsweredOnce(t *testing.T) {
	s, a := shop(t)
	var errs []error
	call := func() error {
		return buy.Call(a.Client, order{"tank"}, func(_ receipt, err error) { errs = append(errs, err) })
	}
	must(t, call())
	s.run(time.Second)
	s.server.handlers[0] = nil
	must(t, call())
	s.run(time.Second)
	must(t, call())
	a.Reset()
	s.run(time.Second)
	if len(errs) != 3 || errs[0].Error() != "no tank \uFFFD here" || !errors.Is(errs[0], ErrRefused) ||
		!errors.Is(errs[1], ErrRefused) || !errors.Is(errs[2], ErrNoGame) || !errors.Is(call(), ErrNoGame) {
		t.Errorf("got %v", errs)
	}
}

func TestWaitingCommandsAreLimitedAtBothEnds(t *testing.T) {
	_, a := shop(t)
	for range maxCommands {
		must(t, buy.Call(a.Client, order{"gun"}, nil))
	}
	if err := buy.Call(a.Client, order{"gun"}, nil); !errors.Is(err, ErrRefused) {
		t.Errorf("got %v", err)
	}
	for range 100 {
		must(t, a.peer.Receive(a.up.queue[len(a.up.queue)-1].data))
	}
	if len(a.peer.commands) != maxCommands || a.peer.Queued() == 0 {
		t.Errorf("%d commands wait, and %d bytes of refusals", len(a.peer.commands), a.peer.Queued())
	}
}

func TestReplyToAnotherClientsCommandIsIgnored(t *testing.T) {
	s := newStage(t, nil)
	a, onlooker := s.play("a", 0, 0), NewClient(nil)
	a.onReceive = func(message []byte) { must(t, onlooker.Receive(0, message)) }
	s.run(time.Second)
	answered := false
	must(t, buy.Call(a.Client, order{"gun"}, func(receipt, error) { answered = true }))
	s.run(time.Second)
	if !answered || onlooker.Tick() != a.Tick() {
		t.Errorf("answered %v; the onlooker is at tick %d of %d", answered, onlooker.Tick(), a.Tick())
	}
}
