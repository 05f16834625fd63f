package room_test

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/transport"
)

func exitGoroutine() { runtime.Goexit() }

func expectGoexitLogged(t *testing.T, log *journal) {
	t.Helper()
	got := log.all()
	if len(got) == 0 || !strings.Contains(got[0], "called runtime.Goexit") || !strings.Contains(got[0], "exitGoroutine") {
		t.Errorf("the log is %q", got)
	}
}

func TestGoexitInAnyCallbackIsLoggedAndTheRoomClosesInFull(t *testing.T) {
	faults := callbacks(exitGoroutine)
	faults["NewGame"] = func(*room.Room, *script) { exitGoroutine() }
	faults["Go"] = func(r *room.Room, _ *script) {
		room.Go(r, func(context.Context) (int, error) {
			exitGoroutine()
			return 0, nil
		}, func(int, error) {})
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var closes journal
				kind := scripted(fault)
				kind.MinPlayers = 2
				kind.OnClose = func(_ *room.Room, why room.Reason) {
					closes.add(string(why))
					exitGoroutine()
				}
				m, log := newManager(t, room.Options{}, kind)
				a := join(t, m, room.Request{})
				b := join(t, m, room.Request{QuickMatch: true})
				say(t, a, "hello")
				pass(time.Second)

				expectEnd(t, a, room.GamePanic)
				expectEnd(t, b, room.GamePanic)
				closes.expect(t, "game_panic")
				expectGoexitLogged(t, log)
			})
		})
	}
}

type exitingCodec struct{}

func (exitingCodec) Receive(*room.Client, transport.Message) {}
func (exitingCodec) Notify(*room.Client, room.Event)         { exitGoroutine() }

func TestGoexitOutsideARoomEndsThatConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, log := newManager(t, room.Options{}, scripted(nil))
		server, client := transport.Pipe(nil)
		m.Serve(server, exitingCodec{})
		expectEnd(t, client, room.GamePanic)
		expectGoexitLogged(t, log)
	})
}
