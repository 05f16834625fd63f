package roomtest

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
)

// RunWithStore is [Run] for a server that keeps checkpoints, in memory. It can be
// restarted in the middle of the test.
func RunWithStore(t *testing.T, kind room.Kind, test func(t *testing.T, s *Server)) {
	t.Helper()
	run(t, kind, &disk{}, test)
}

// process is one life of the server.
type process struct {
	rooms *room.Manager
	lobby *lobby.Lobby
	plug  *plug // nil with no store
	began time.Time
}

func newProcess(t *testing.T, kind room.Kind, kept *disk) *process {
	p := &process{began: time.Now()}
	options := &room.Options{Logger: newLogger(t)}
	if kept != nil {
		p.plug = &plug{disk: kept}
		options.Store = p.plug
	}
	p.rooms = room.NewManager(options, kind)
	p.lobby = lobby.Handler(p.rooms, nil)
	return p
}

func (p *process) shutDown() error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return p.rooms.Shutdown(ctx)
}

var errNoStore = errors.New("the server has no store: use RunWithStore")

// Restart stops the server as SIGTERM does, starts it again, and steps until each
// client is back in its game, or has learnt that it is gone. [Server.Rooms] is
// then another manager.
func (s *Server) Restart() {
	s.t.Helper()
	s.Deploy(s.kind)
}

// Deploy is [Server.Restart] into another build of the game, with the same tick rate.
func (s *Server) Deploy(kind room.Kind) {
	s.t.Helper()
	old := s.withStore()
	s.check(old.shutDown())
	s.kind = kind
	s.process.Store(s.startOnBeat(old.plug.disk))
	s.awaitClients()
}

// Crash is [Server.Restart] after a SIGKILL: the games go on from their last
// checkpoints, up to 2 s earlier.
func (s *Server) Crash() {
	s.t.Helper()
	old := s.withStore()
	synctest.Wait()
	old.plug.pulled.Store(true)
	for _, c := range s.clients {
		c.Link().Cut()
	}
	s.Restart()
}

func (s *Server) withStore() *process {
	s.t.Helper()
	p := s.process.Load()
	if p.plug == nil {
		s.check(errNoStore)
	}
	return p
}

// startOnBeat starts a process that ticks at the same moments as the one before.
func (s *Server) startOnBeat(kept *disk) *process {
	s.t.Helper()
	s.sleepToBeat()
	p := newProcess(s.t, s.kind, kept)
	time.Sleep(s.period / 8)
	s.check(p.rooms.Restore(s.t.Context()))
	return p
}

func (s *Server) sleepToBeat() {
	time.Sleep(s.period - time.Since(s.process.Load().began)%s.period)
}

func (s *Server) awaitClients() {
	s.t.Helper()
	current := s.process.Load()
	for _, c := range s.clients {
		s.Until(func() bool {
			if c.Paused || c.Err() != nil {
				return true
			}
			waits := c.Room() != nil && c.Room().Playing && !c.Game().Playing()
			return c.reached.Load() == current && c.Connected() && !waits
		})
	}
}
