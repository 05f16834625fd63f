package lobby_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// afterAGame returns two players of a room that waits for a rematch.
func (s *site) afterAGame() (a, b *peer) {
	peers := s.seated("a", "b")
	a, b = peers[0], peers[1]
	if !s.rooms.Kinds()[0].AutoStart {
		a.do("ready", nil)
		b.do("ready", nil)
		a.do("start_game", nil)
	}
	a.send(`{"type":"win"}`)
	settle()
	s.takeCalls()
	return a, b
}

func (p *peer) expectLeft(want room.Reason) {
	p.t.Helper()
	settle()
	for _, e := range p.take() {
		if e.Type == "left" && decode[lobbymsg.Left](p.t, e).Reason == string(want) {
			return
		}
	}
	p.t.Errorf("not put out for %s", string(want))
}

func TestQuickMatchPassesOverARematchThatAnIdleTabHoldsUp(t *testing.T) {
	for _, autoStart := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			s := newSite(t, room.Kind{AutoStart: autoStart, LateJoin: true}, nil)
			a, _ := s.afterAGame()
			a.do("ready", nil)
			newcomer := s.seated("c")[0]
			if newcomer.state.RoomID == a.state.RoomID || autoStart && newcomer.state.Phase != lobbymsg.Playing {
				t.Errorf("the newcomer is in %+v", newcomer.state)
			}
		})
	}
}

func TestQuickMatchGivesAnOpponentToAPlayerWhoWantsARematch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{AutoStart: true, MinPlayers: 2}, nil)
		a, b := s.afterAGame()
		a.do("ready", nil)
		b.do("leave_room", nil)
		s.seated("c")
		s.expectCalls("join a", "join c")
	})
}

func TestTheReadyOnesStartAfterTheReadyTimeout(t *testing.T) {
	for _, autoStart := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			s := newSite(t, room.Kind{AutoStart: autoStart, MinPlayers: 2, ReadyTimeout: 10 * time.Second}, nil)
			idleHost, b := s.afterAGame()
			b.do("ready", nil)
			time.Sleep(time.Minute) // one is too few
			c := s.seated("c")[0]
			if !autoStart {
				c.do("ready", nil)
			}
			time.Sleep(9 * time.Second)
			s.expectCalls()
			time.Sleep(time.Second)
			s.expectCalls("join b", "join c")
			idleHost.expectLeft(room.NotReady)
		})
	}
}

func TestTakingBackReadyStopsTheReadyTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{ReadyTimeout: 10 * time.Second}, nil)
		a := s.seated("a", "b")[0]
		a.do("ready", nil)
		time.Sleep(9 * time.Second)
		a.do("ready", nil)
		a.do("ready", nil)
		time.Sleep(9 * time.Second)
		s.expectCalls()
		time.Sleep(time.Second)
		s.expectCalls("join a")
	})
}

func TestAWaitingRoomClosesAfterTheWaitTimeoutAndAPlayingOneDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{AutoStart: true, MinPlayers: 2, WaitTimeout: time.Minute}, nil)
		peers := s.seated("a", "b", "alone")
		time.Sleep(61 * time.Second)
		peers[2].expectLeft(room.WaitTimeout)

		peers[0].send(`{"type":"win"}`)
		time.Sleep(59 * time.Second)
		if len(s.rooms.Rooms()) != 1 {
			t.Fatal("the game's time counted as waiting")
		}
		time.Sleep(2 * time.Second)
		peers[1].expectLeft(room.WaitTimeout)
	})
}

func (s *site) spectator(of *peer) *peer {
	p := s.sdk()
	p.do("join_room", lobbymsg.Enter{RoomID: of.state.RoomID, PlayerName: "fan", Spectator: true})
	of.take()
	s.takeCalls()
	return p
}

func TestASpectatorTakesAFreeSeatBetweenGames(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{AutoStart: true, MinPlayers: 2, MaxPlayers: 2, MaxSpectators: 1}, nil)
		peers := s.seated("a", "b")
		a, fan := peers[0], s.spectator(peers[0])
		s.sdk().refused(room.NotInRoom, "take_seat", nil)
		a.refused(room.BadMessage, "take_seat", nil)
		fan.refused(room.Started, "take_seat", nil)
		a.send(`{"type":"win"}`)
		settle()
		fan.refused(room.Full, "take_seat", nil)
		peers[1].do("leave_room", nil)
		a.take()

		fan.do("take_seat", nil)
		seen := decode[lobbymsg.Member](t, a.expect("member")[0])
		if info := s.rooms.Rooms()[0]; seen.Spectator || seen.ID != fan.state.PlayerID || info.Players != 2 || info.Spectators != 0 {
			t.Errorf("the host sees %+v in %+v", seen, info)
		}
		fan.conn.Close(transport.Lost)
		fan = s.resume(fan)
		s.takeCalls()
		a.do("ready", nil)
		fan.do("ready", nil)
		s.expectCalls("join a", "join fan")
		fan.do("leave_room", nil)
		if info := s.rooms.Rooms()[0]; info.Players != 1 || info.Spectators != 0 {
			t.Errorf("got %+v", info)
		}
	})
}

func TestASpectatorWhoTakesASeatInARunningWorldLeavesAndJoinsItsGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{Persistent: true, MaxSpectators: 1}, nil)
		if _, err := s.rooms.Create(room.Request{}); err != nil {
			t.Fatal(err)
		}
		a := s.seated("a")[0]
		fan := s.spectator(a)
		a.do("leave_room", nil)
		fan.do("take_seat", nil)
		s.expectCalls("leave a left", "leave fan took_seat", "join fan")
		if !fan.state.IsHost || fan.state.Players[0].Spectator {
			t.Errorf("got %+v", fan.state)
		}
	})
}
