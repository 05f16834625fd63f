package room_test

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/transport"
)

func expectRefusal(t *testing.T, m *room.Manager, req room.Request, want room.Reason) {
	t.Helper()
	server, client := transport.Pipe(nil)
	if err := m.Join(server, req); !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
	expectEnd(t, client, want)
}

func TestEightQuickMatchesAtOnceMakeTwoRoomsOfFour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := newManager(t, room.Options{}, scripted(nil))
		var joins sync.WaitGroup
		for range 8 {
			joins.Go(func() {
				server, _ := transport.Pipe(nil)
				if err := m.Join(server, room.Request{QuickMatch: true}); err != nil {
					t.Error(err)
				}
			})
		}
		joins.Wait()
		pass(time.Minute)
		if rooms := m.Rooms(); len(rooms) != 2 || rooms[0].Players != 4 || rooms[1].Players != 4 {
			t.Errorf("got %+v", rooms)
		}
	})
}

func TestQuickMatchKeepsToKindAndPropertiesAndSkipsPrivateRooms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		race, duel := scripted(nil), scripted(nil)
		race.Choices = func() map[string][]string { return map[string][]string{"map": {"town", "cave"}} }
		duel.Name = "duel"
		m, _ := newManager(t, room.Options{}, race, duel)
		cave := map[string]string{"map": "cave"}
		join(t, m, room.Request{Private: true, Properties: cave})
		join(t, m, room.Request{QuickMatch: true})
		join(t, m, room.Request{QuickMatch: true, Kind: "duel", Properties: cave})
		join(t, m, room.Request{QuickMatch: true, Properties: cave})
		join(t, m, room.Request{QuickMatch: true, Properties: cave})
		join(t, m, room.Request{QuickMatch: true}) // any map will do, so the fullest room

		var got []string
		for _, r := range m.Rooms() {
			got = append(got, r.Kind+r.Properties["map"]+strings.Repeat("*", r.Players))
		}
		if want := "cave* town* duelcave* cave***"; strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
		for _, bad := range []map[string]string{{"map": "moon"}, {"mode": "x"}, {"map": "\x00"}} {
			expectRefusal(t, m, room.Request{Properties: bad}, room.BadMessage)
		}
		expectRefusal(t, m, room.Request{Kind: "chess"}, room.BadMessage)
	})
}

func TestRoomsThatNobodyEntersGoAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := newManager(t, room.Options{}, scripted(nil))
		before := goleak.IgnoreCurrent()
		for range 50 {
			_, created := m.Create(room.Request{})
			_, reserved := m.Reserve(room.Request{})
			if err := errors.Join(created, reserved); err != nil {
				t.Fatal(err)
			}
		}
		for _, step := range []struct {
			wait  time.Duration
			rooms int
		}{{9 * time.Second, 100}, {2 * time.Second, 50}, {20 * time.Second, 0}} {
			pass(step.wait)
			if n := len(m.Rooms()); n != step.rooms {
				t.Errorf("%d rooms, want %d", n, step.rooms)
			}
		}
		goleak.VerifyNone(t, before)
	})
}

func TestAnUnusedTicketFreesItsSeatAndLetsTheGameStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kind := scripted(nil)
		kind.LateJoin, kind.MaxPlayers = false, 2
		m, _ := newManager(t, room.Options{}, kind)
		if _, err := m.Reserve(room.Request{}); err != nil {
			t.Fatal(err)
		}
		id := m.Rooms()[0].ID
		join(t, m, room.Request{Room: " " + strings.ToLower(id) + "\n"})
		expectRefusal(t, m, room.Request{Room: id}, room.Full)
		pass(11 * time.Second)
		if r := m.Rooms()[0]; r.Players != 1 || !r.Playing {
			t.Errorf("got %+v", r)
		}
		expectRefusal(t, m, room.Request{Room: id}, room.Started)
	})
}

func TestARoomWithASlowCloseHookIsRefusedAndNotListed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hook journal
		kind := scripted(nil)
		kind.OnClose = func(_ *room.Room, why room.Reason) {
			hook.add(string(why))
			time.Sleep(5 * time.Second)
		}
		m, _ := newManager(t, room.Options{}, kind)
		conn := join(t, m, room.Request{})
		id := m.Rooms()[0].ID
		conn.Close("")
		pass(time.Second)
		hook.expect(t, "room_empty")
		for range 2 { // during the hook, and after it
			expectRefusal(t, m, room.Request{Room: id}, room.NotFound)
			if len(m.Rooms()) != 0 {
				t.Error("the room is listed")
			}
			pass(time.Minute)
		}
	})
}

func TestTheRoomLimitRefusesWithItsReason(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := newManager(t, room.Options{MaxRooms: 1}, scripted(nil))
		join(t, m, room.Request{})
		expectRefusal(t, m, room.Request{}, room.TooManyRooms)
		expectEnd(t, join(t, m, room.Request{QuickMatch: true}), "")
	})
}

func TestTheSameIdentityTakesItsSeatOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls journal
		kind := scripted(func(_ *room.Room, s *script) {
			s.join = func(p *room.Player) { calls.add("join " + p.Name()) }
			s.leave = func(p *room.Player, _ room.Reason) { calls.add("leave " + p.Name()) }
		})
		kind.MaxPlayers = 1
		m, _ := newManager(t, room.Options{}, kind)
		req := room.Request{QuickMatch: true, Name: "ignored", Identity: room.Identity{ID: "7", Name: "Ada"}}
		first, second := join(t, m, req), join(t, m, req)
		pass(time.Second)
		expectEnd(t, first, room.Replaced)
		expectEnd(t, second, "")
		calls.expect(t, "join Ada")
	})
}

func TestAPersistentRoomRunsEmptyAndOnlyTheServerMakesOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kind := scripted(nil)
		kind.Persistent = true
		m, _ := newManager(t, room.Options{}, kind)
		expectRefusal(t, m, room.Request{QuickMatch: true}, room.NotFound)
		r, err := m.Create(room.Request{})
		if err != nil {
			t.Fatal(err)
		}
		join(t, m, room.Request{QuickMatch: true}).Close("")
		pass(time.Minute)
		if info := r.Info(); !info.Playing || !info.Joinable || info.Players != 0 || m.Stats().Ticks != 1800 {
			t.Errorf("%+v after %d ticks", info, m.Stats().Ticks)
		}
	})
}

func TestNamesAreCleaned(t *testing.T) {
	for name, want := range map[string]string{
		"  Ada\t":                      "Ada",
		"a\x00b\nc\u202ed\xff":         "abcd",
		"<b>Ada</b>":                   "<b>Ada</b>",
		strings.Repeat("é", 40):        strings.Repeat("é", 32),
		strings.Repeat("a", 31) + " b": strings.Repeat("a", 31),
		" \x01 ":                       "Player 1",
	} {
		synctest.Test(t, func(t *testing.T) {
			m, _ := newManager(t, room.Options{}, scripted(nil))
			join(t, m, room.Request{Name: name})
			if got := m.Rooms()[0].HostName; got != want {
				t.Errorf("%q became %q, want %q", name, got, want)
			}
		})
	}
}

func TestABadKindPanicsAtStartUp(t *testing.T) {
	good := scripted(nil)
	fast, crowded := good, good
	fast.TickRate, crowded.MinPlayers = 5000, 5
	for want, kinds := range map[string][]room.Kind{
		"needs a kind": {}, "NewGame": {{}}, "TickRate": {fast}, "MinPlayers": {crowded}, "two kinds": {good, good},
	} {
		func() {
			defer func() {
				if got, _ := recover().(string); !strings.Contains(got, want) {
					t.Errorf("panic %q does not mention %q", got, want)
				}
			}()
			room.NewManager(nil, kinds...)
		}()
	}
}

func TestANegativeRoomLimitIsNone(t *testing.T) {
	m, _ := newManager(t, room.Options{MaxRooms: -1}, scripted(nil))
	if _, err := m.Create(room.Request{}); err != nil {
		t.Error(err)
	}
}

func TestQuickMatchIntoAFullWorldSaysThatItIsFull(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kind := scripted(nil)
		kind.Persistent = true
		kind.MaxPlayers = 1
		m, _ := newManager(t, room.Options{}, kind)
		town := room.Request{QuickMatch: true, Properties: map[string]string{"map": "town"}}
		expectRefusal(t, m, town, room.NotFound)
		if _, err := m.Create(town); err != nil {
			t.Fatal(err)
		}
		join(t, m, town)
		expectRefusal(t, m, town, room.Full)
		expectRefusal(t, m, room.Request{QuickMatch: true, Properties: map[string]string{"map": "cave"}}, room.NotFound)
	})
}
