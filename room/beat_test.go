package room_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
)

func TestRoomsKeepTheirRatesThoughOneOnTheSameBeatIsSlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kind := func(name string, tickRate int, work time.Duration) room.Kind {
			k := scripted(func(_ *room.Room, s *script) { s.tick = func() { time.Sleep(work) } })
			k.Name = name
			k.TickRate = tickRate
			return k
		}
		m, _ := newManager(t, room.Options{},
			kind("slow", 20, 100*time.Millisecond), kind("twenty", 20, 0), kind("fifty", 50, 0))
		for _, k := range m.Kinds() {
			join(t, m, room.Request{Kind: k.Name})
		}
		pass(time.Second + time.Millisecond)

		ticks := map[string]uint64{}
		for _, info := range m.Rooms() {
			if info.Kind == "slow" {
				continue // time would pass while it answers
			}
			r := m.Room(info.ID)
			counted := make(chan uint64)
			err := r.Post(func() { counted <- r.Tick() })
			if err != nil {
				t.Fatal(err)
			}
			ticks[info.Kind] = <-counted
		}
		if ticks["twenty"] != 20 || ticks["fifty"] != 50 {
			t.Errorf("a second had these ticks: %v", ticks)
		}
	})
}
