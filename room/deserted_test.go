package room_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/transport"
)

// guest is a client that can resume. It is its own codec.
type guest struct {
	conn   transport.Conn
	token  string
	seated bool
}

func (*guest) Receive(*room.Client, transport.Message) {}

func (g *guest) Notify(c *room.Client, e room.Event) {
	switch e.Type {
	case room.Connected:
		_ = c.Enter(g.token)
	case room.Entered:
		g.token = e.Token
		g.seated = true
	default:
	}
}

func enter(t *testing.T, m *room.Manager, req room.Request) *guest {
	t.Helper()
	req.Resumable = true
	token, err := m.Reserve(req)
	if err != nil {
		t.Fatal(err)
	}
	g := &guest{token: token}
	g.resume(m)
	return g
}

func (g *guest) resume(m *room.Manager) (seated bool) {
	var server transport.Conn
	server, g.conn = transport.Pipe(nil)
	g.seated = false
	m.Serve(server, g)
	synctest.Wait()
	return g.seated
}

func (g *guest) drop() {
	g.conn.Close(transport.Lost)
	pass(period)
}

func TestAFloodOfDroppedRoomsIsBoundedAndALonePlayerKeepsItsSeat(t *testing.T) {
	cases := map[string]struct {
		options room.Options
		from    room.Request
		most    int
	}{
		"by default":  {most: 256 + 1},
		"by option":   {options: room.Options{MaxDesertedRooms: 10}, most: 10 + 1},
		"by address":  {from: room.Request{Address: "192.0.2.1/32", MaxPerAddress: 4}, most: 4},
		"by MaxRooms": {options: room.Options{MaxRooms: 20}, most: 20},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				m, _ := newManager(t, c.options, scripted(nil))
				lone := enter(t, m, c.from)
				pass(5 * time.Second)
				lone.drop()
				for range 300 {
					enter(t, m, c.from).drop()
				}
				if s := m.Stats(); s.Rooms != c.most || s.Deserted != c.most {
					t.Errorf("%d rooms, %d deserted, want %d", s.Rooms, s.Deserted, c.most)
				}
				if !lone.resume(m) || !enter(t, m, c.from).seated {
					t.Error("a real player has no seat")
				}
				pass(time.Minute)
				if s := m.Stats(); s.Rooms != 2 || s.Deserted != 0 {
					t.Errorf("%d rooms are left, %d deserted", s.Rooms, s.Deserted)
				}
			})
		})
	}
}

func TestOneAddressDoesNotPushOutAnothersRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := newManager(t, room.Options{}, scripted(nil))
		other := enter(t, m, room.Request{Address: "192.0.2.2/32", MaxPerAddress: 1})
		other.drop()
		first := enter(t, m, room.Request{Address: "192.0.2.1/32", MaxPerAddress: 1})
		first.drop()
		enter(t, m, room.Request{Address: "192.0.2.1/32", MaxPerAddress: 1}).drop()
		if !other.resume(m) || first.resume(m) || m.WhySeatLost(first.token) != room.TooManyRooms {
			t.Errorf("the first room's seat went for %q", m.WhySeatLost(first.token))
		}
	})
}

func TestRealGamesThatAllDropAtOnceAllResume(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := newManager(t, room.Options{MaxDesertedRooms: 2}, scripted(nil))
		var guests []*guest
		for range 20 {
			guests = append(guests, enter(t, m, room.Request{}))
		}
		pass(3 * time.Second)
		for _, g := range guests {
			g.drop()
		}
		for i, g := range guests {
			if !g.resume(m) {
				t.Errorf("player %d lost its seat", i)
			}
		}
	})
}

func TestADesertedRoomGetsNoQuickMatchButItsOwnPlayers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := newManager(t, room.Options{}, scripted(nil))
		ada := room.Request{QuickMatch: true, Identity: room.Identity{ID: "ada"}}
		away := enter(t, m, ada)
		away.drop()
		stranger := enter(t, m, room.Request{QuickMatch: true})
		back := enter(t, m, ada)
		if room.OfToken(stranger.token) == room.OfToken(away.token) || room.OfToken(back.token) != room.OfToken(away.token) {
			t.Errorf("the rooms are %+v", m.Rooms())
		}
	})
}

func TestRoomsThatWereReservedAndNeverEnteredAreBoundedToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := newManager(t, room.Options{MaxDesertedRooms: 5}, scripted(nil))
		for range 50 {
			if _, err := m.Reserve(room.Request{}); err != nil {
				t.Fatal(err)
			}
		}
		pass(3 * time.Second)
		if got := len(m.Rooms()); got != 5 {
			t.Errorf("%d rooms", got)
		}
	})
}
