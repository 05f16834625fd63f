package room_test

import (
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/gridtick/gridtick/room"
)

func TestARoomThatEndsWhileTheStoreIsDownIsFreedAndItsRecordGoesLater(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		p := boot(t, disk, tallied(nil))
		var rooms []weak.Pointer[room.Room]
		var players []*resumer
		for range 50 {
			g := p.enter(room.Request{})
			players = append(players, g)
			rooms = append(rooms, weak.Make(p.Room(g.room())))
		}
		pass(time.Second)
		p.link.down.Store(true)
		for _, g := range players {
			g.say(t, "leave")
			g.conn.Close(room.Left)
		}
		pass(time.Minute)
		runtime.GC()
		inMemory := 0
		for _, r := range rooms {
			if r.Value() != nil {
				inMemory++
			}
		}
		same(t, "rooms in memory", inMemory, 0)
		same(t, "records while the store is down", len(names(t, disk, "rooms")), len(rooms))

		p.link.down.Store(false)
		p.terminate()
		same(t, "records", len(names(t, disk, "rooms")), 0)
	})
}
