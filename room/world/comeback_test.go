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
