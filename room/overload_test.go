package room_test

import (
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/transport"
)

// machine stands in for the processors on the fake clock: a tick holds one for its cost.
type machine struct {
	processors chan struct{}
	cost       atomic.Int64
}

// crowd starts five games for each processor, so a cost of period/5 uses all the time.
func crowd(t *testing.T, opts room.Options, others ...room.Kind) (*room.Manager, *journal, *machine) {
	cpu := &machine{processors: make(chan struct{}, runtime.GOMAXPROCS(0))}
	kind := scripted(func(_ *room.Room, s *script) {
		s.tick = func() {
			cpu.processors <- struct{}{}
			time.Sleep(time.Duration(cpu.cost.Load()))
			<-cpu.processors
		}
	})
	m, log := newManager(t, opts, append([]room.Kind{kind}, others...)...)
	for range 5 * cap(cpu.processors) {
		join(t, m, room.Request{})
	}
	return m, log, cpu
}

func (cpu *machine) use(share float64) { cpu.cost.Store(int64(share * float64(period) / 5)) }

func TestAnOverloadedServerRefusesNewRoomsWarnsAndOpensAgain(t *testing.T) {
	for _, share := range []float64{1.3, 2, 10} {
		synctest.Test(t, func(t *testing.T) {
			m, log, cpu := crowd(t, room.Options{})
			cpu.use(share)
			pass(3 * time.Second)
			expectRefusal(t, m, room.Request{}, room.Overloaded)
			join(t, m, room.Request{QuickMatch: true}) // a running game still takes players
			pass(time.Minute)
			if got := log.all(); len(got) != 1 || !strings.Contains(got[0], "level=WARN") || !m.Stats().Overloaded {
				t.Fatalf("at %v times the time there is, the log is %q", share, got)
			}

			cpu.use(0.5)
			pass(3 * time.Second)
			expectEnd(t, join(t, m, room.Request{}), "")
			if got := log.all(); len(got) != 2 || !strings.Contains(got[1], "on time again") {
				t.Errorf("the log is %q", got)
			}
		})
	}
}

func TestAnOverloadedServerHoldsBackGamesUntilItHasTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pair := scripted(nil)
		pair.Name = "pair"
		pair.MinPlayers = 2
		m, _, cpu := crowd(t, room.Options{}, pair)
		join(t, m, room.Request{Kind: "pair"})
		waiting := m.Room(m.Rooms()[len(m.Rooms())-1].ID)
		cpu.use(2)
		pass(3 * time.Second)

		expectRefusal(t, m, room.Request{Kind: "pair", QuickMatch: true}, room.Overloaded)
		join(t, m, room.Request{Room: waiting.ID()})
		if waiting.Info().Playing {
			t.Fatal("a game started")
		}
		cpu.use(0)
		pass(3 * time.Second)
		if !waiting.Info().Playing {
			t.Error("the game did not start by itself")
		}
	})
}

func TestStallsAndABusyServerAreNoOverload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, log, cpu := crowd(t, room.Options{})
		cpu.use(0.9)
		for range 5 {
			pass(3 * time.Second)
			for range cap(cpu.processors) {
				cpu.processors <- struct{}{}
			}
			pass(time.Second)
			for range cap(cpu.processors) {
				<-cpu.processors
			}
		}
		log.expect(t)
	})
}

func TestOneSlowGameIsNoOverload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, log := newManager(t, room.Options{}, scripted(func(_ *room.Room, s *script) {
			s.tick = func() { time.Sleep(5 * period) }
		}))
		join(t, m, room.Request{})
		pass(time.Minute)
		log.expect(t)
	})
}

func TestGamesThatWaitInTheirTicksAreNoOverload(t *testing.T) {
	room.WatchRealProcessors(t)
	synctest.Test(t, func(t *testing.T) {
		m, log := newManager(t, room.Options{}, scripted(func(_ *room.Room, s *script) {
			s.tick = func() { time.Sleep(71 * time.Millisecond) }
		}))
		for range runtime.GOMAXPROCS(0) + 2 {
			join(t, m, room.Request{})
		}
		pass(time.Minute)
		log.expect(t)
	})
}

func TestOverloadCanBeAllowed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _, cpu := crowd(t, room.Options{AllowOverload: true})
		cpu.use(2)
		pass(10 * time.Second)
		server, _ := transport.Pipe(nil)
		if err := m.Join(server, room.Request{}); err != nil {
			t.Error(err)
		}
	})
}
