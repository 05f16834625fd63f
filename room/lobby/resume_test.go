package lobby_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

var dropIn = room.Kind{AutoStart: true, LateJoin: true}

// resume takes old's seat on a new connection and confirms the new token.
func (s *site) resume(old *peer) *peer {
	s.t.Helper()
	p := s.sdk()
	p.do("resume", lobbymsg.Seat{Token: old.token})
	p.do("ping", nil)
	if p.state.PlayerID != old.state.PlayerID || p.token == old.token {
		s.t.Fatalf("resumed as %+v", p.state)
	}
	return p
}

func TestADroppedPlayerKeepsItsSeatForTheWindow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, dropIn, nil)
		peers := s.seated("a", "b")
		s.takeCalls()
		peers[0].conn.Close(transport.Lost)
		if m := decode[lobbymsg.Member](t, peers[1].expect("member")[0]); m.Connected {
			t.Errorf("got %+v", m)
		}
		time.Sleep(19 * time.Second)
		a := s.resume(peers[0])
		time.Sleep(time.Minute)
		s.expectCalls("drop a connection_lost", "resume a")

		a.conn.Close(transport.Lost)
		time.Sleep(21 * time.Second)
		s.expectCalls("drop a connection_lost", "leave a resume_expired")
		if peers[1].read(); !peers[1].state.IsHost {
			t.Error("the host did not pass on")
		}
		for _, token := range []string{peers[0].token, a.token} {
			if _, secret, _ := strings.Cut(token, "."); len(secret) < 26 || strings.Contains(s.logged(), secret) {
				t.Errorf("the token %q is short or in the log", token)
			}
		}
	})
}

func TestResumingBesideASilentConnectionLeavesOnePlayer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, dropIn, nil)
		silent := s.seated("a")[0]
		b := s.resume(silent)
		silent.expectEnd(room.Replaced)
		time.Sleep(time.Minute)
		b.send(`{"type":"player_input"}`)
		s.expectCalls("join a", "resume a", "input a")
		if stats := s.rooms.Stats(); stats.Players != 1 || stats.Connections != 1 {
			t.Errorf("got %+v", stats)
		}
	})
}

func TestWrongExpiredAndReplacedTokensAreRefusedAndDisturbNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, dropIn, nil)
		peers := s.seated("owner", "expired")
		peers[1].conn.Close(transport.Lost)
		time.Sleep(21 * time.Second)
		owner := s.sdk()
		owner.do("resume", lobbymsg.Seat{Token: peers[0].token})
		s.takeCalls()

		thief := s.sdk()
		for _, token := range []string{"", owner.state.RoomID + ".WRONG", peers[1].token, peers[0].token} {
			thief.refused(room.BadToken, "resume", lobbymsg.Seat{Token: token})
		}
		owner.expect()
		owner.do("ping", nil)
		s.expectCalls()

		owner.conn.Close(transport.Lost)
		settle()
		thief.refused(room.BadToken, "resume", lobbymsg.Seat{Token: peers[0].token})
	})
}

func TestAClientThatNeverGotItsNewTokenCanUseTheOld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, dropIn, nil)
		first, unlucky := s.seated("a")[0], s.sdk()
		unlucky.request("resume", lobbymsg.Seat{Token: first.token})
		unlucky.conn.Close(transport.Lost)
		settle()
		s.resume(first)
		s.expectCalls("join a", "resume a", "drop a connection_lost", "resume a")
	})
}

func TestLeavingOrBreakingARuleGivesUpTheSeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, dropIn, nil)
		peers := s.seated("a", "b", "c")
		s.takeCalls()
		peers[0].conn.Close(room.Left)
		peers[1].send(`{"type":"leave_room"}`)
		peers[1].conn.Close("")
		peers[2].send(strings.Repeat(" ", 100_000))
		s.expectCalls("leave a left", "leave b left", "leave c message_too_large")
	})
}

func TestANegativeWindowTurnsResumeOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{AutoStart: true, ResumeWindow: -1}, nil)
		p := s.seated("a")[0]
		p.conn.Close(transport.Lost)
		s.expectCalls("join a", "leave a connection_lost")
		if p.token != "" {
			t.Errorf("got the token %q", p.token)
		}
	})
}

func TestAGameThatStartsWithoutAPlayerIsToldOfTheDrop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{}, nil)
		peers := s.seated("ada", "bo")
		ada, bo := peers[0], peers[1]
		ada.do("ready", nil)
		bo.do("ready", nil)
		bo.conn.Close(transport.Lost)
		settle()
		ada.do("start_game", nil)
		s.expectCalls("join ada", "join bo", "drop bo connection_lost")
		s.sdk().do("resume", lobbymsg.Seat{Token: bo.token})
		s.expectCalls("resume bo")
	})
}

func TestALinkThatGoesSilentDuringAResumeLocksNobodyOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, dropIn, nil)
		a := s.seated("a")[0]
		a.conn.Close(transport.Lost)
		settle()
		s.takeCalls()
		silent := s.sdk()
		silent.request("resume", lobbymsg.Seat{Token: a.token}) // the answer never arrives, and nothing closes
		time.Sleep(3 * time.Second)                             // the least that a client waits before it tries again
		s.resume(a)
		silent.expectEnd(room.Replaced)
		s.expectCalls("resume a", "resume a")
	})
}
