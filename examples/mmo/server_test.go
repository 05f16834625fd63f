package main

import (
	"context"
	"errors"
	"net"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	patience = 30 * time.Second // only a failing test waits this long
	fastTick = 250
	idMarker = 9999 // ends what a client reads in one go
)

type testServer struct {
	*server
	t       testing.TB
	address string
	framing transport.Framing
	clients []*client
}

func start(t testing.TB) *testServer { return startWith(t, transport.LengthIDLittleEndian, fastTick) }

func startWith(t testing.TB, framing transport.Framing, tickRate int) *testServer {
	s := startWithoutListener(t, tickRate)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	served := make(chan error)
	go func() { served <- s.serveTCP(listener, framing) }()
	t.Cleanup(func() { must(t, errors.Join(listener.Close(), <-served)) })
	return &testServer{server: s, t: t, address: listener.Addr().String(), framing: framing}
}

func startWithoutListener(t testing.TB, tickRate int) *server {
	s, err := newServer(tickRate)
	must(t, err)
	t.Cleanup(func() { must(t, s.rooms.Shutdown(context.Background())) })
	return s
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

// inRoom runs f on the world's goroutine and waits for it.
func (s *testServer) inRoom(f func()) {
	done := make(chan struct{})
	must(s.t, s.world.Post(func() { f(); close(done) }))
	<-done
}

func (s *testServer) awaitPlayers(want int) {
	s.t.Helper()
	got := -1
	changed := time.Now() // patience starts again with each change, so the machine's speed plays no part
	for got != want {
		time.Sleep(time.Millisecond)
		before := got
		s.inRoom(func() { got = len(s.world.Members()) })
		if got != before {
			changed = time.Now()
		}
		if time.Since(changed) > patience {
			s.t.Fatalf("%d players, want %d", got, want)
		}
	}
}

// collect has each client read all that the server has sent it so far. A marker
// follows it, so that a test can also tell what was not sent.
func (s *testServer) collect() {
	s.t.Helper()
	s.inRoom(func() {
		for _, p := range s.world.Members() {
			p.Send(transport.Message{ID: idMarker, Data: []byte{0}})
		}
	})
	for _, c := range s.clients {
		for c.read().ID != idMarker {
		}
		c.inbox = c.inbox[:len(c.inbox)-1]
	}
}

// forget empties every inbox.
func (s *testServer) forget() {
	s.t.Helper()
	s.collect()
	for _, c := range s.clients {
		c.inbox = nil
	}
}
