package world_test

import (
	"strings"
	"testing"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/transport"
)

// placeOnJoin keeps a player's zone and spot in its items, as examples/town keeps a map and a cell.
func placeOnJoin(s *site) {
	s.onJoin = func(p *room.Player) {
		mine := s.world.Save(p)
		zone := p.Room().Property("map")
		if len(mine.Items) == 0 || mine.Items[0] != zone {
			mine.Items = []string{zone, "start"}
		}
		p.Arrival(&mine.Items[1])
	}
}

// step is half of the time that a call of the store takes in crashAtADoor.
const step = 5 * time.Millisecond

// crashAtADoor kills every server that long after ann has stepped into the door, and starts others.
func crashAtADoor(s *site, start func(), wait time.Duration) (ann *player) {
	placeOnJoin(s)
	start()
	ann = s.login("ann")
	ann.change(func(mine *save) { mine.Items[1] = "door" })
	s.pass(2 * time.Second)
	for _, v := range s.running() {
		v.link.setFault(slow(2 * step))
	}
	ann.do(func(_ *room.Room, me *room.Player) { s.world.Move("cave", "stairs", func(error) {}, me) })
	for range wait / step {
		s.pass(step)
	}
	for _, v := range s.running() {
		v.kill()
	}
	start()
	return ann
}

func TestACrashAtAnyMomentOfADoorLeavesThePlayerOnOneSideOfIt(t *testing.T) {
	for _, triesToResume := range []bool{true, false} {
		for wait := step; wait < 350*time.Millisecond; wait += 2 * step {
			onOneNodeAndOnTwo(t, func(t *testing.T, s *site, start func()) {
				ann := crashAtADoor(s, start, wait)
				if triesToResume {
					s.pass(5 * time.Second)
				}
				if !triesToResume || ann.Room() == nil {
					ann.Close()
					ann = s.loginPatiently("ann")
				}
				place := strings.Join(ann.save().Items, " ")
				if place != "town door" && place != "cave stairs" {
					t.Errorf("after %v she is at the %s", wait, place)
				}
			})
		}
	}
}

func TestARestartAfterADoorDoesNotWarnOfASaveThatWasWritten(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		crashAtADoor(s, func() { s.start() }, time.Second/2)
		s.pass(5 * time.Second)
		expect(t, "zone", s.stored("ann").Zone, "cave")
		for line := range strings.Lines(s.logged()) {
			if strings.Contains(line, s.servers[1].url) {
				t.Errorf("the new server logged %s", line)
			}
		}
	})
}

// loginPatiently tries once more after the refusal that asks for that.
func (s *site) loginPatiently(identity string) *player {
	s.t.Helper()
	p := s.connect(identity)
	err := s.wait(p.QuickMatch(client.Request{}))
	if transport.ReasonOf(err) == room.Unavailable {
		err = s.wait(p.QuickMatch(client.Request{}))
	}
	s.must(err)
	return p
}
