package netcode

import (
	"bytes"
	"errors"
	"runtime"
	"slices"
	"testing"
	"time"
)

// serverMessages is a recorded stream that holds every type of message.
func serverMessages(t testing.TB) (messages [][]byte) {
	for _, session := range readVectors(t).Sessions {
		for _, step := range session.Steps {
			if step.Receive != "" {
				messages = append(messages, unhex(t, step.Receive))
			}
		}
	}
	return messages
}

// exercise reads all that a client holds, in every way.
func exercise(c *Client) {
	c.Update(time.Second)
	c.Update(time.Second + tickTime)
	c.State().Map()
	c.Constants().Map()
	c.Stats()
	for e := range c.Entities() {
		e.Drawn().Map()
		e.Predicted().Position()
		_ = Decode(e.Drawn(), new(sundry))
	}
}

// FuzzClient puts any message after any prefix of a real stream.
func FuzzClient(f *testing.F) {
	messages := serverMessages(f)
	for i, message := range messages {
		f.Add(uint8(i), message)
	}
	f.Fuzz(func(t *testing.T, prefix uint8, message []byte) {
		c := NewClient(&ClientOptions{Send: func([]byte) {}})
		must(t, errors.Join(SetInput(c, walkInput{DX: 1}), Predict(c, nil, walk)))
		for _, real := range messages[:int(prefix)%len(messages)] {
			if messageType(real[0]) != replyMessage {
				must(t, c.Receive(0, real))
			}
		}
		_ = buy.Call(c, order{}, nil)
		exercise(c)
		if err := c.Receive(0, message); err != nil && (c.Playing() || !errors.Is(err, ErrMalformed) && !errors.Is(err, ErrMismatch)) {
			t.Fatalf("playing is %v after %v", c.Playing(), err)
		}
		exercise(c)
	})
}

// FuzzWelcome lets the schemas be anything, and then reads a snapshot by them.
func FuzzWelcome(f *testing.F) {
	messages := serverMessages(f)
	f.Add(messages[0], messages[1])
	f.Fuzz(func(_ *testing.T, welcome, snapshot []byte) {
		c := NewClient(nil)
		if c.Receive(0, welcome) == nil && c.Receive(0, snapshot) == nil {
			exercise(c)
		}
	})
}

// clientMessages returns a playing peer and one message of each type that it accepts.
func clientMessages(t testing.TB) (s *stage, a *actor, messages [][]byte) {
	s = newStage(t, &ServerOptions{Rewind: time.Second})
	a = s.play("a", 0, 0)
	a.onSend = func(message []byte) { messages = append(messages, slices.Clone(message)) }
	a.press(walkInput{DX: 1, DY: -0.5, Fire: true})
	bangs.Broadcast(s.server, bang{})
	s.run(time.Second)
	must(t, buy.Call(a.Client, order{"gun"}, nil))
	s.tick()
	slices.SortFunc(messages, bytes.Compare)
	return s, a, slices.CompactFunc(messages, func(a, b []byte) bool { return a[0] == b[0] })
}

func FuzzPeer(f *testing.F) {
	_, _, messages := clientMessages(f)
	for _, message := range messages {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		s, a, _ := clientMessages(t)
		s.onInput = func(_ *actor, in walkInput) {
			walkers.Rewind(a.peer, a.peer.Controlled(), new(walker))
			if !(in.DX >= -1 && in.DX <= 1) {
				t.Fatalf("the game got %+v", in)
			}
		}
		if err := a.peer.Receive(message); err != nil && !errors.Is(err, ErrMalformed) {
			t.Fatal(err)
		}
		s.tick()
	})
}

func FuzzValue(f *testing.F) {
	for _, c := range readVectors(f).Values.Cases {
		f.Add(unhex(f, c.Delta))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var v, again sundry
		if sundries.Parse(data, &v) == nil {
			encoded := sundries.Append(nil, &v)
			must(t, sundries.Parse(encoded, &again))
			if !bytes.Equal(encoded, sundries.Append(nil, &again)) {
				t.Fatalf("%+v came back as %+v", v, again)
			}
		}
	})
}

func TestTruncatedClientMessagesChangeNothing(t *testing.T) {
	_, a, messages := clientMessages(t)
	baseline, received := slices.Clone(a.peer.baseline), a.peer.inputs.received()
	for _, message := range messages {
		for n := range len(message) + 1 {
			bad := message[:n]
			if n == len(message) {
				bad = append(bad, 0)
			}
			if err := a.peer.Receive(bad); !errors.Is(err, ErrMalformed) {
				t.Errorf("%x from %x: got %v", bad, message, err)
			}
		}
	}
	if len(messages) != 5 || !slices.Equal(baseline, a.peer.baseline) || received != a.peer.inputs.received() || len(a.peer.commands) > 0 {
		t.Errorf("the peer changed, or %d messages are not one of each type", len(messages))
	}
}

func TestTruncatedServerMessagesAreErrors(t *testing.T) {
	messages := serverMessages(t)
	recap := slices.IndexFunc(messages, func(m []byte) bool { return messageType(m[0]) == recapMessage })
	for i, message := range messages[:recap+1] {
		for n := range message {
			c := NewClient(nil)
			for _, earlier := range messages[:i] {
				must(t, c.Receive(0, earlier))
			}
			if err := c.Receive(0, message[:n]); !errors.Is(err, ErrMalformed) {
				t.Fatalf("%d bytes of message %d: got %v", n, i, err)
			}
		}
	}
}

func TestAbsurdSizesAreRefusedWithoutLargeAllocations(t *testing.T) {
	type giant struct{ Cells [maxWords]bool }
	s, err := NewServer(nil, NewKind[giant]("giant"))
	must(t, err)
	welcome := slices.Clone(s.Join("a").welcome())
	for name, write := range map[string]func(*bitWriter){
		"cells": func(w *bitWriter) { w.start(cellsMessage); w.uvar(1, 7); w.uvar(1<<50, 4) },
		"map":   func(w *bitWriter) { w.start(mapMessage); w.uvar(1, 7); w.uvar(1<<50, 7) },
		"entities": func(w *bitWriter) {
			w.start(snapshotMessage)
			w.bits(0, 8)
			for id := range uint64(10_000) {
				w.flag(true)
				w.uvar(id+1, 7)
				w.bits(0, 3)
			}
			w.flag(false)
		},
	} {
		var w bitWriter
		var before, after runtime.MemStats
		write(&w)
		c := NewClient(nil)
		must(t, c.Receive(0, welcome))
		runtime.ReadMemStats(&before)
		err := c.Receive(0, w.finish())
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrMalformed) || taken > 20*maxKnownWords {
			t.Errorf("%s: took %d bytes and gave %v", name, taken, err)
		}
	}
}
