package world_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gridtick/gridtick/room"
)

func TestATradeThatWasAbortedAndTriedAgainLeavesNothingBehind(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		s.put("ann", `{"format":1,"save":{"items":["sword"]}}`)
		v := s.start()
		ann, bob := s.login("ann"), s.login("bob")
		v.link.setFault(func(call, collection string) (delay time.Duration, before, after bool) {
			return 0, false, call == "put" && collection == "saves"
		})
		give(s, ann, bob, nil)
		s.pass(5 * time.Second)
		v.link.setFault(nil)
		s.pass(2 * time.Second)
		names, err := s.disk.List(t.Context(), "saves-trades")
		s.must(err)
		expect(t, "outcomes kept", names, "[]")
		expect(t, "bob", s.stored("bob").Save.Items, "[sword]")
	})
}

func TestATradeIsHeardOfThoughTheRoomsInboxIsFull(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		v := s.start()
		ann, bob := s.login("ann"), s.login("bob")
		v.link.setFault(func(_, collection string) (delay time.Duration, before, after bool) {
			if collection == "saves-trades" {
				delay = 100 * time.Millisecond
			}
			return delay, false, false
		})
		var heard atomic.Bool
		give(s, ann, bob, func(error) { heard.Store(true) })
		ann.do(func(r *room.Room, _ *room.Player) {
			for r.Post(func() {}) == nil {
				continue
			}
			time.Sleep(time.Second) // the trade is written meanwhile
		})
		s.pass(3 * time.Second)
		expect(t, "heard", heard.Load(), true)
	})
}

// Nothing says which saves name an outcome, so one that a crash has left cannot safely be deleted.
func TestACrashInATradeLeavesNothingInTheSavesAndAtMostOneOutcome(t *testing.T) {
	withAndWithoutCheckpoints(t, func(t *testing.T, s *site) {
		v := s.start()
		for writes := range 9 {
			ann, bob := s.login("ann"), s.login("bob")
			s.pass(6 * time.Second)
			before := len(s.outcomes())
			left := writes
			v.link.setFault(func(call, _ string) (delay time.Duration, before, after bool) {
				if call != "get" {
					left--
				}
				return 0, left < 0, false
			})
			give(s, ann, bob, nil)
			v.kill()
			v = s.start()
			for _, who := range []string{"ann", "bob"} {
				s.login(who)
				s.pass(period)
				expect(t, "a trade in the save of "+who, strings.Contains(s.raw(who), "trade"), false)
			}
			if more := len(s.outcomes()) - before; more > 1 {
				t.Errorf("a crash after %d writes left %d outcomes", writes, more)
			}
		}
	})
}

func (s *site) outcomes() []string {
	s.t.Helper()
	names, err := s.disk.List(s.t.Context(), "saves-trades")
	s.must(err)
	return names
}
