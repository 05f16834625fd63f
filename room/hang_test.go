package room_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/transport"
)

// blockUntilTheEnd is what the log's stack must show.
func blockUntilTheEnd(t *testing.T) { <-t.Context().Done() }

// callbacks puts f into each sort of game code that runs while a room has members.
func callbacks(f func()) map[string]func(*room.Room, *script) {
	return map[string]func(*room.Room, *script){
		"Join": func(_ *room.Room, s *script) { s.join = func(*room.Player) { f() } },
		"Tick": func(_ *room.Room, s *script) { s.tick = f },
		"Receive": func(_ *room.Room, s *script) {
			s.receive = func(*room.Player, transport.Message) error {
				f()
				return nil
			}
		},
		"Leave": func(r *room.Room, s *script) {
			s.leave = func(*room.Player, room.Reason) { f() }
			r.After(2, func() { r.End(nil) })
		},
		"Leave while closing": func(r *room.Room, s *script) {
			s.leave = func(*room.Player, room.Reason) { f() }
			r.After(2, func() { r.Close(room.GamePanic) })
		},
		"timer": func(r *room.Room, _ *script) { r.After(2, f) },
		"Post":  func(r *room.Room, _ *script) { _ = r.Post(f) },
	}
}

func TestAHungRoomIsUnlistedLoggedAndLetsItsMembersGo(t *testing.T) {
	for name := range callbacks(nil) {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var first sync.Once
				m, log := newManager(t, room.Options{}, scripted(func(r *room.Room, s *script) {
					first.Do(func() { callbacks(func() { blockUntilTheEnd(t) })[name](r, s) })
				}))
				member := join(t, m, room.Request{})
				id := m.Rooms()[0].ID
				say(t, member, "hello")
				pass(3 * time.Second)

				expectEnd(t, member, room.Hung)
				if s := m.Stats(); len(m.Rooms()) != 0 || s.Hung != 1 || s.Connections != 0 || s.Players != 0 {
					t.Errorf("the list is %v, and the stats %+v", m.Rooms(), s)
				}
				got := log.all()
				if len(got) != 1 || !strings.Contains(got[0], "room="+id) || !strings.Contains(got[0], "blockUntilTheEnd") {
					t.Errorf("the log is %q", got)
				}
				newcomer := join(t, m, room.Request{QuickMatch: true})
				pass(10 * time.Second)
				expectEnd(t, newcomer, "")
			})
		})
	}
}

func hangingKind(t *testing.T) room.Kind {
	return scripted(func(_ *room.Room, s *script) { s.tick = func() { blockUntilTheEnd(t) } })
}

func TestThoseWhoWaitToEnterAHungRoomAreLetGoToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := newManager(t, room.Options{}, hangingKind(t))
		ada := room.Identity{ID: "ada"}
		join(t, m, room.Request{Identity: ada})
		id := m.Rooms()[0].ID
		pass(time.Second)
		late := join(t, m, room.Request{QuickMatch: true})
		pass(2 * time.Second)
		expectEnd(t, late, room.Hung)
		expectRefusal(t, m, room.Request{Room: id}, room.Hung)
		expectRefusal(t, m, room.Request{Room: id, Identity: ada}, room.Hung)
	})
}

func TestManyRoomsThatHangTogetherAreAllFoundAndAreNoOverload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := newManager(t, room.Options{}, hangingKind(t))
		for range 200 {
			join(t, m, room.Request{})
		}
		pass(3 * time.Second)
		if s := m.Stats(); s.Hung != 200 || s.Overloaded {
			t.Errorf("got %+v", s)
		}
	})
}

func TestDrainSkipsAHungRoomAndShutdownNamesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := newManager(t, room.Options{}, hangingKind(t))
		join(t, m, room.Request{})
		id := m.Rooms()[0].ID
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := m.Drain(ctx); err != nil {
			t.Error(err)
		}
		err := m.Shutdown(ctx)
		if !errors.Is(err, context.DeadlineExceeded) || !errors.Is(err, room.Hung) || !strings.Contains(err.Error(), id) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAHungRoomThatWakesSeesItsMembersLeaveAndAWorldGoesOn(t *testing.T) {
	for _, persistent := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			var calls journal
			kind := scripted(func(r *room.Room, s *script) {
				s.leave = func(_ *room.Player, why room.Reason) { calls.add(string(why)) }
				r.After(2, func() {
					for range 500 { // it goes on using the connection that is closed under it
						r.Members()[0].Send(transport.Message{Data: []byte("x")})
						time.Sleep(10 * time.Millisecond)
					}
				})
			})
			kind.Persistent = persistent
			m, _ := newManager(t, room.Options{}, kind)
			r, err := m.Create(room.Request{})
			if err != nil {
				t.Fatal(err)
			}
			member := join(t, m, room.Request{Room: r.ID()})
			pass(6 * time.Second)

			expectEnd(t, member, room.Hung)
			calls.expect(t, "room_hung")
			s := m.Stats()
			if s.Hung != 0 || s.Connections != 0 || s.Disconnects[room.Hung] != 1 || (len(m.Rooms()) == 1) != persistent {
				t.Errorf("the list is %v, and the stats %+v", m.Rooms(), s)
			}
			if persistent {
				expectEnd(t, join(t, m, room.Request{QuickMatch: true}), "")
			}
		})
	}
}

func TestARoomThatWakesFromAHangInAPostClosesAsHung(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls journal
		kind := scripted(func(r *room.Room, s *script) {
			s.leave = func(_ *room.Player, why room.Reason) { calls.add("leave " + string(why)) }
			_ = r.Post(func() { time.Sleep(5 * time.Second) })
		})
		kind.OnClose = func(_ *room.Room, why room.Reason) { calls.add("close " + string(why)) }
		m, _ := newManager(t, room.Options{}, kind)
		join(t, m, room.Request{})
		pass(6 * time.Second)
		calls.expect(t, "leave room_hung", "close room_hung")
	})
}

func TestACallForEachOfManyMembersIsNoHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kind := scripted(func(r *room.Room, s *script) {
			s.join = func(*room.Player) { time.Sleep(time.Second) }
			s.leave = func(*room.Player, room.Reason) { time.Sleep(time.Second) }
			r.After(2, func() { r.End(nil) })
		})
		kind.MinPlayers = 12
		kind.MaxPlayers = 12
		m, _ := newManager(t, room.Options{}, kind)
		var members []transport.Conn
		for range kind.MaxPlayers {
			members = append(members, join(t, m, room.Request{QuickMatch: true}))
		}
		pass(30 * time.Second)
		for _, member := range members {
			expectEnd(t, member, "")
		}
	})
}

func TestSlowCodeWithinItsTimeCostsNobodyASeat(t *testing.T) {
	sleep := func(d time.Duration) func() { return func() { time.Sleep(d) } }
	cases := map[string]struct {
		limit time.Duration
		write func(*room.Room, *script)
	}{
		"a tick of 2 s":    {0, func(r *room.Room, _ *script) { r.After(1, sleep(2*time.Second)) }},
		"a NewGame of 9 s": {0, func(*room.Room, *script) { time.Sleep(9 * time.Second) }},
		"a longer limit":   {time.Minute, func(r *room.Room, _ *script) { r.After(1, sleep(15*time.Second)) }},
		"no limit":         {-1, func(r *room.Room, _ *script) { r.After(1, sleep(15*time.Second)) }},
		"many short posts": {0, func(r *room.Room, _ *script) {
			for range 100 {
				_ = r.Post(sleep(100 * time.Millisecond))
			}
		}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				m, _ := newManager(t, room.Options{HangTimeout: c.limit}, scripted(c.write))
				member := join(t, m, room.Request{})
				pass(20 * time.Second)
				expectEnd(t, member, "")
				if len(m.Rooms()) != 1 {
					t.Error("the room is not listed")
				}
			})
		})
	}
}

func TestANewGameThatHangsIsUnlistedAtOnceAndLetsGoLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := newManager(t, room.Options{}, scripted(func(*room.Room, *script) { blockUntilTheEnd(t) }))
		member := join(t, m, room.Request{})
		pass(3 * time.Second)
		if len(m.Rooms()) != 0 {
			t.Error("the room is listed")
		}
		pass(8 * time.Second)
		expectEnd(t, member, room.Hung)
	})
}

func TestSteppingThroughATickInADebuggerIsNoHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := newManager(t, room.Options{}, scripted(func(_ *room.Room, s *script) {
			s.tick = func() { blockUntilTheEnd(t) }
		}))
		member := join(t, m, room.Request{})
		pass(time.Second)
		for range 50 {
			m.DelayWatchdog(2 * time.Second)
			pass(2 * time.Second)
		}
		expectEnd(t, member, "")

		pass(3 * time.Second) // the process runs on, and the tick does not
		expectEnd(t, member, room.Hung)
	})
}

// slowCloser is a game that stores its result in Close.
type slowCloser struct{ script }

func (*slowCloser) Close(room.Reason) { time.Sleep(9 * time.Second) }

func TestASlowCloseBetweenTwoGamesCostsNobodyASeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kind := scripted(nil)
		kind.NewGame = func(r *room.Room) (room.Game, error) {
			r.After(1, func() { r.End(nil) })
			return &slowCloser{}, nil
		}
		m, _ := newManager(t, room.Options{}, kind)
		member := join(t, m, room.Request{})
		pass(12 * time.Second)
		expectEnd(t, member, "")
		rooms := m.Rooms()
		if len(rooms) != 1 || rooms[0].Playing {
			t.Errorf("the list is %v, want one room that waits for a rematch", rooms)
		}
	})
}
