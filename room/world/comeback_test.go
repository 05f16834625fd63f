package world_test

import (
	"testing"
	"time"

	"github.com/gridtick/gridtick/room"
)

func TestAGameThatEndsAgainAfterACrashIsHeardToEnd(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		v := s.start()
		ann := s.login("ann")
		s.pass(2 * time.Second)
		v.link.setFault(down)
		ann.do(func(r *room.Room, _ *room.Player) { r.End(1) })
		s.pass(time.Second)
		v.kill()
		s.start()
		s.pass(5 * time.Second)
		ann.heard = nil
		ann.do(func(r *room.Room, _ *room.Player) { r.End(2) })
		s.pass(time.Second)
		ann.expect("end 2")
	})
}

func TestALoginWakesTheSleepingZoneThatHoldsItsSave(t *testing.T) {
	onOneNodeAndOnTwo(t, func(t *testing.T, s *site, start func()) {
		start()
		ann := s.login("ann")
		ann.change(level(1))
		ann.do(func(r *room.Room, _ *room.Player) { r.Sleep() })
		ann.Close()
		s.pass(time.Minute)
		expect(t, "level", s.login("ann").save().Level, 1)
	})
}

func TestALoginFindsAZoneThatWasHandedOffAfterItsServerStarted(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		old := s.start()
		oldWorld := s.world
		next := s.start()
		next.gone.Store(true) // so that clients dial the other
		ann := s.login("ann")
		ann.do(func(_ *room.Room, me *room.Player) { oldWorld.Save(me).Level = 1 })
		old.terminate()
		ann.Close()
		next.gone.Store(false)
		expect(t, "level", s.login("ann").save().Level, 1)
	})
}

func TestAClosedZoneWritesItsSavesThoughANewcomerHasOpenedItAgain(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		v := s.start()
		ann := s.login("ann")
		s.pass(2 * time.Second)
		// The closed zone's first look after the removal of its record is slow.
		removed := false
		slowed := false
		v.link.setFault(func(call, collection string) (delay time.Duration, before, after bool) {
			switch {
			case call == "delete":
				removed = true
				delay = time.Millisecond
			case call == "get" && collection == "rooms" && removed && !slowed:
				slowed = true
				delay = 2 * time.Second
			}
			return delay, false, false
		})
		ann.do(func(r *room.Room, me *room.Player) {
			s.world.Save(me).Level = 1
			r.Close("closed_for_repairs")
		})
		s.pass(time.Second / 2)
		s.login("bob")
		s.pass(5 * time.Second)
		expect(t, "level", s.stored("ann").Save.Level, 1)
	})
}
