package lobby_test

import (
	"cmp"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

// expectSeatLost also checks that the refusal itself is the one that every client knows.
func (s *site) expectSeatLost(token string, want room.Reason) {
	s.t.Helper()
	p := s.sdk()
	p.request("resume", lobbymsg.Seat{Token: token})
	messages := p.expect("seat_lost", "error:bad_token")
	if got := decode[lobbymsg.Left](s.t, messages[0]).Reason; got != string(want) {
		s.t.Errorf("the seat went for %s, want %s", got, string(want))
	}
}

func TestAClientThatComesBackTooLateIsToldWhatTookItsSeat(t *testing.T) {
	inRoom := func(s *site, host *peer, f func(*room.Room)) {
		r := s.rooms.Room(host.state.RoomID)
		_ = r.Post(func() { f(r) })
	}
	causes := map[room.Reason]func(s *site, host, away *peer){
		room.ResumeExpired: func(*site, *peer, *peer) { time.Sleep(time.Hour) },
		room.Kicked: func(_ *site, host, away *peer) {
			host.do("kick", lobbymsg.Kick{PlayerID: away.state.PlayerID})
		},
		room.Replaced: func(s *site, _, away *peer) { s.resume(away) },
		room.Hung: func(s *site, host, _ *peer) {
			inRoom(s, host, func(*room.Room) { <-s.t.Context().Done() })
			time.Sleep(3 * time.Second)
		},
		"time_up": func(s *site, host, _ *peer) { inRoom(s, host, func(r *room.Room) { r.Close("time_up") }) },
		"cheating": func(s *site, host, _ *peer) {
			inRoom(s, host, func(r *room.Room) { r.Members()[1].Disconnect("cheating") })
		},
	}
	for want, cause := range causes {
		t.Run(string(want), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newSite(t, room.Kind{}, nil)
				peers := s.seated("host", "away")
				peers[1].conn.Close(transport.Lost)
				settle()
				cause(s, peers[0], peers[1])
				settle()
				s.expectSeatLost(peers[1].token, want)
			})
		})
	}
}

func TestAClientThatWasAwayWhenItsGameCrashedIsToldSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{}, nil)
		away := s.seated("host", "away")[1]
		away.conn.Close(transport.Lost)
		settle()
		_ = s.rooms.Room(away.state.RoomID).Post(func() { panic("a bug") })
		settle()
		s.expectSeatLost(away.token, room.GamePanic)

		s.mu.Lock()
		defer s.mu.Unlock()
		s.log.Reset() // a site fails its test for any panic in the log
	})
}

func TestALonePlayerIsToldWhetherItStayedAwayOrTheServerRestarted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, dropIn, nil)
		lone := s.seated("a")[0]
		lone.conn.Close(transport.Lost)
		time.Sleep(time.Minute)
		s.expectSeatLost(lone.token, room.ResumeExpired)
		newSite(t, dropIn, nil).expectSeatLost(lone.token, room.Restarted)

		stranger := s.sdk()
		stranger.request("resume", lobbymsg.Seat{Token: "ABCDEFGH.nonsense"})
		stranger.expect("error:bad_token")
	})
}

func TestAKickedBrowserStaysOutOfThatRoomAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{}, nil)
		host := s.seated("host")[0]
		enter := lobbymsg.Enter{RoomID: host.state.RoomID, BrowserKey: "key"}
		tab, otherTab := s.sdk(), s.sdk()
		tab.do("join_room", enter)
		otherTab.do("join_room", enter)
		if tab.read(); tab.ended != "" || tab.state.PlayerID == otherTab.state.PlayerID {
			t.Fatal("two tabs share a seat")
		}
		host.do("kick", lobbymsg.Kick{PlayerID: tab.state.PlayerID})

		again := s.sdk()
		again.refused(room.Kicked, "join_room", enter)
		again.do("quick_match", lobbymsg.Enter{BrowserKey: "key"})
		if again.state.RoomID == host.state.RoomID {
			t.Error("quick match led back in")
		}
		otherTab.do("ready", nil)
		s.sdk().do("join_room", lobbymsg.Enter{RoomID: enter.RoomID})
		s.connect(host.conn.Protocol(), room.Identity{ID: "sibling"}).do("join_room", enter)
		s.sdk().refused(room.BadMessage, "create_room", lobbymsg.Enter{BrowserKey: strings.Repeat("k", 65)})
	})
}

func TestEachSDKClientHearsOfADrainOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, dropIn, nil)
		playing, browsing, plain := s.seated("a")[0], s.sdk(), s.plain()
		go func() { _ = s.rooms.Drain(t.Context()) }()
		playing.expect("draining")
		browsing.expect("draining")
		plain.expect()

		server, client := transport.Pipe(&transport.PipeOptions{Protocol: lobbymsg.Protocol})
		s.lobby.Serve(server, room.Identity{})
		back := &peer{t: t, conn: client}
		back.request("resume", lobbymsg.Seat{Token: playing.token})
		back.expect("hello", "draining", "seat", "room_state", "ok")
	})
}

func TestRoomsThatAnAddressMakesAndDropsCountAgainstMaxPerAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, dropIn, &lobby.Options{Transport: transport.Options{MaxPerAddress: 3}})
		dial := s.serveHandlerInMemory(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.RemoteAddr = "192.0.2.1:1234"
			s.lobby.ServeHTTP(w, r)
		}))
		var first string
		for range 20 {
			p, err := dial(t.Context(), asUser(""))
			if err != nil {
				t.Fatal(err)
			}
			p.do("create_room", nil)
			first = cmp.Or(first, p.token)
			p.conn.Close(transport.Closed)
			settle()
		}
		if got := len(s.rooms.Rooms()); got != 3 {
			t.Errorf("%d rooms are open", got)
		}
		s.expectSeatLost(first, room.TooManyRooms)
	})
}
