package roomtest

import (
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
)

// patience is how much simulated time a wait may take before the test fails.
const patience = 2 * time.Minute

// Server is a game server and its clients on a fake clock. Time passes only
// inside its methods. Use it only on the goroutine that [Run] gives it to.
type Server struct {
	t       *testing.T
	kind    room.Kind
	process atomic.Pointer[process] // clients dial on other goroutines
	period  time.Duration
	clients []*Client
}

// Run calls test with a server for that kind of game, inside a testing/synctest
// bubble. The test fails if the server logs an error, as it does when game
// code panics.
func Run(t *testing.T, kind room.Kind, test func(t *testing.T, s *Server)) {
	t.Helper()
	run(t, kind, nil, test)
}

func run(t *testing.T, kind room.Kind, kept *disk, test func(t *testing.T, s *Server)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &Server{t: t, kind: kind}
		s.process.Store(newProcess(t, kind, kept))
		s.period = time.Second / time.Duration(s.Rooms().Kinds()[0].TickRate)
		defer s.stop()
		// Clients act between the moments at which rooms tick, so the order is never in doubt.
		time.Sleep(s.period / 8)
		test(t, s)
	})
}

func (s *Server) stop() {
	for _, c := range s.clients {
		c.Close()
	}
	err := s.process.Load().shutDown()
	if err != nil {
		s.t.Errorf("roomtest: the server did not shut down: %v", err)
	}
}

// Rooms returns the server's manager.
func (s *Server) Rooms() *room.Manager { return s.process.Load().rooms }

// Step runs that many ticks. In each, the clients send the inputs that are due,
// the rooms tick, and the clients read what has reached them.
func (s *Server) Step(ticks int) {
	for range ticks {
		s.Frame(s.period)
	}
}

// Frame lets d pass and then updates each client once, as a screen's frame
// would. Use it in place of Step to look between ticks.
func (s *Server) Frame(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
	for _, c := range s.clients {
		if !c.Paused {
			_ = c.Update() // a client that has closed says so in Err
			synctest.Wait()
		}
	}
}

// Until steps until done reports true. The test fails if that takes over two
// simulated minutes.
func (s *Server) Until(done func() bool) {
	s.t.Helper()
	deadline := time.Now().Add(patience)
	synctest.Wait()
	for !done() {
		if time.Now().After(deadline) {
			s.t.Fatalf("roomtest: still waiting after %v", patience)
		}
		s.Step(1)
	}
}

// Wait steps until a request is done, and returns its outcome.
func (s *Server) Wait(call *client.Call) error {
	s.t.Helper()
	s.Until(call.Done)
	return call.Err()
}

// Must is Wait for a request that has to succeed.
func (s *Server) Must(call *client.Call) {
	s.t.Helper()
	s.check(s.Wait(call))
}

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("roomtest: %v", err)
	}
}

// Start makes every player in a waiting room ready, has each host start, and
// steps until every client in a room has its first snapshot.
func (s *Server) Start() {
	s.t.Helper()
	for _, c := range s.clients {
		if r := c.Room(); r != nil && !r.Playing {
			if me, _ := r.Member(r.PlayerID); !me.Spectator {
				s.mustUnlessStarted(c.Ready(true))
			}
		}
	}
	for _, c := range s.clients {
		if r := c.Room(); r != nil && !r.Playing && r.HostID == r.PlayerID {
			s.mustUnlessStarted(c.Start())
		}
	}
	for _, c := range s.clients {
		s.Until(func() bool { return c.Room() == nil || c.Paused || c.Game().Playing() })
	}
}

// mustUnlessStarted allows for a room that starts by itself.
func (s *Server) mustUnlessStarted(call *client.Call) {
	s.t.Helper()
	err := s.Wait(call)
	if !errors.Is(err, room.Started) {
		s.check(err)
	}
}

// Do runs f now on the goroutine of the client's room, where it may read and
// change the game: see room.Room.Game.
func (s *Server) Do(c *Client, f func(*room.Room)) {
	s.t.Helper()
	var r *room.Room
	if c.Room() != nil {
		r = s.Rooms().Room(c.Room().ID)
	}
	if r == nil {
		s.t.Fatal("roomtest: the client is in no open room")
	}
	s.check(r.Post(func() { f(r) }))
	synctest.Wait()
}
