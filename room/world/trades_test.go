package world_test

import (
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
