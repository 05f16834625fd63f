package room_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/transport"
)

func TestAStoppedServerHandsItsRoomsOffAtOnceAndLosesNothing(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		calls := &journal{}
		kind := tallied(func(_ *room.Room, g *tally) {
			g.join = func(p *room.Player) { calls.add("join " + p.Name()) }
			g.leave = func(p *room.Player, _ room.Reason) { calls.add("leave " + p.Name()) }
		})
		old := boot(t, disk, kind)
		ann := old.enter(room.Request{Name: "Ann", Private: true, Properties: map[string]string{"map": "cave"}})
		id := ann.room()
		bob := old.enter(room.Request{Room: id, Identity: room.Identity{ID: "b", Name: "Bob", Claims: map[string]string{"rank": "7"}}})
		bob.say(t, "chat hello", "x", "x", "x")
		began := time.Now()
		old.terminate()
		if took := time.Since(began); took > 2*period {
			t.Errorf("stopping took %v", took)
		}
		expectEnd(t, ann.conn, transport.Lost)

		next := reboot(t, disk, kind)
		bob = next.resume(bob)
		ann = next.resume(ann)
		same(t, "count", next.count(id), 3)
		same(t, "chat", fmt.Sprint(ann.heard), "[1 Bob: hello]")
		same(t, "info", fmt.Sprintf("%+v", next.Room(id).Info()), fmt.Sprintf("%+v", room.Info{
			ID: id, Kind: "tally", HostName: "Ann", Players: 2, MaxPlayers: 4, Playing: true, Private: true, Joinable: true,
			Properties: map[string]string{"map": "cave"},
		}))
		var rank string
		next.in(id, func(r *room.Room) { rank = r.Members()[1].Identity().Claims["rank"] })
		same(t, "claim", rank, "7")
		same(t, "epoch", next.Room(id).Epoch(), 2)
		calls.expect(t, "join Ann", "join Bob")

		if cat := next.enter(room.Request{Room: id}); cat.id == ann.id || cat.id == bob.id {
			t.Errorf("a newcomer got the id %s", cat.id)
		}
	})
}

func TestAKilledServerLosesAtMostTwoSeconds(t *testing.T) {
	for played := 200 * time.Millisecond; played < 6*time.Second; played += 170 * time.Millisecond {
		kept(t, func(t *testing.T, disk room.Store) {
			old := boot(t, disk, tallied(nil))
			ann := old.enter(room.Request{})
			pass(played)
			tick := old.tick(ann.room())
			old.kill()
			next := reboot(t, disk, tallied(nil))
			if lost := tick - next.tick(ann.room()); lost > 60 {
				t.Errorf("after %v, %d ticks were lost", played, lost)
			}
			next.resume(ann)
		})
	}
}

func TestChatIsNotNumberedTwiceAfterCrashes(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		p := boot(t, disk, tallied(nil))
		ann := p.enter(room.Request{})
		var seen uint64
		for _, saves := range []bool{true, false, false, true, false} {
			if saves {
				pass(10 * time.Second)
			}
			p.link.down.Store(true)
			ann.say(t, "chat hello")
			var number uint64
			_, _ = fmt.Sscan(ann.heard[len(ann.heard)-1], &number)
			if number <= seen {
				t.Fatalf("a line has the number %d, and the client has seen %d", number, seen)
			}
			seen = number
			p.kill()
			p = reboot(t, disk, tallied(nil))
			ann = p.resume(ann)
		}
	})
}

func TestATokenNewerThanTheCheckpointResumes(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		old := boot(t, disk, tallied(nil))
		first := old.enter(room.Request{})
		first.say(t, "x")
		pass(2 * time.Second)
		old.link.down.Store(true)
		second := old.resume(first)
		second.say(t, "x")
		third := old.resume(second)
		old.kill()

		next := reboot(t, disk, tallied(nil))
		parts := strings.Split(third.token, ".")
		parts[2] = "ffffffffff"
		same(t, "a raised generation", next.present(strings.Join(parts, ".")).refusal, room.BadToken)
		fourth := next.resume(third)
		fourth.say(t, "x")
		for _, spent := range []*resumer{first, second, third} {
			same(t, "a spent token", next.present(spent.token).refusal, room.BadToken)
		}
	})
}

func TestAWaitingRoomKeepsItsReadinessBansReservationsAndResult(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		old := boot(t, disk, tallied(nil))
		ann := old.enter(room.Request{})
		id := ann.room()
		old.enter(room.Request{Room: id})
		pest := old.enter(room.Request{Room: id, BrowserKey: "pest"})
		old.in(id, func(r *room.Room) { r.End(map[string]int{"score": 3}) })
		ann.say(t, "kick "+pest.id, "ready")
		reserved, _ := old.Reserve(room.Request{Room: id, Resumable: true})
		old.terminate()

		next := reboot(t, disk, tallied(nil))
		same(t, "news", fmt.Sprint(next.resume(ann).heard), `[ended {"score":3}]`)
		var state string
		next.in(id, func(r *room.Room) { state = fmt.Sprint(r.Game(), r.Members()[0].Ready(), r.Members()[1].Ready()) })
		same(t, "game and readiness", state, "<nil> true false")
		_, err := next.Reserve(room.Request{Room: id, BrowserKey: "pest"})
		same[error](t, "the kicked", err, room.Kicked)
		same(t, "the reservation", next.present(reserved).room(), id)
	})
}

func TestARestoredGameWaitsBrieflyForItsPlayers(t *testing.T) {
	for _, bothReturn := range []bool{true, false} {
		kept(t, func(t *testing.T, disk room.Store) {
			old := boot(t, disk, tallied(nil))
			ann := old.enter(room.Request{})
			id := ann.room()
			bob := old.enter(room.Request{Room: id})
			old.enter(room.Request{Room: id}).conn.Close(transport.Lost) // nobody waits for this one
			pass(time.Second)
			old.terminate()

			next := reboot(t, disk, tallied(nil))
			tick := next.tick(id)
			next.resume(ann)
			pass(2 * time.Second)
			same(t, "tick while Bob is away", next.tick(id), tick)
			if bothReturn {
				next.resume(bob)
			} else {
				pass(2 * time.Second)
			}
			same(t, "tick as the wait ends", next.tick(id), tick+1)
			pass(period)
			same(t, "tick on the next beat", next.tick(id), tick+2)
		})
	}
}

func TestTheTimersOfNewGameGoOnWhereTheyWere(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		rang := &journal{}
		kind := tallied(func(r *room.Room, g *tally) {
			note := func(name string) func() { return func() { rang.add(fmt.Sprint(name, r.Tick())) } }
			r.After(10, note("early"))
			r.After(50, note("late"))
			r.Every(20, note("every"))
			g.join = func(*room.Player) { r.After(1000, note("never")) }
		})
		old := boot(t, disk, kind)
		ann := old.enter(room.Request{})
		pass(30 * period)
		old.terminate()
		next := reboot(t, disk, kind)
		next.resume(ann)
		pass(35 * period)
		rang.expect(t, "early10", "every20", "every40", "late50", "every60")
		next.expectLog("has not set again")
	})
}

func TestBotsKeepTheirSeats(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		kind := tallied(nil)
		kind.Bots = 2
		roster := func(p *process, id string) (text string) {
			p.in(id, func(r *room.Room) {
				for _, member := range r.Members() {
					text += fmt.Sprintln(member.ID(), member.Name(), member.Bot())
				}
			})
			return text
		}
		old := boot(t, disk, kind)
		ann := old.enter(room.Request{})
		before := roster(old, ann.room())
		old.terminate()
		next := reboot(t, disk, kind)
		same(t, "members", roster(next, ann.room()), before)
		same(t, "bots", next.Room(ann.room()).Info().Bots, 2)
	})
}

func TestClientsThatCannotResume(t *testing.T) {
	t.Run("get the drain's time, and the rest then move", func(t *testing.T) {
		kept(t, func(t *testing.T, disk room.Store) {
			old := boot(t, disk, tallied(nil))
			ann := old.enter(room.Request{})
			plain := join(t, old.Manager, room.Request{Room: ann.room()})
			old.terminate()
			expectEnd(t, plain, room.Shutdown)
			next := reboot(t, disk, tallied(nil))
			if tick := next.tick(ann.room()); tick < 300 {
				t.Errorf("the game got to tick %d", tick)
			}
			next.resume(ann)
			same(t, "players", next.Room(ann.room()).Info().Players, 1)
		})
	})
	t.Run("leave the game after a crash", func(t *testing.T) {
		kept(t, func(t *testing.T, disk room.Store) {
			left := &journal{}
			old := boot(t, disk, tallied(nil))
			ann := old.enter(room.Request{})
			join(t, old.Manager, room.Request{Room: ann.room(), Name: "Plain"})
			pass(time.Second)
			old.kill()
			reboot(t, disk, tallied(func(_ *room.Room, g *tally) {
				g.leave = func(p *room.Player, why room.Reason) { left.add(p.Name() + " " + string(why)) }
			}))
			left.expect(t, "Plain server_restarted")
		})
	})
	t.Run("are not saved on their own", func(t *testing.T) {
		kept(t, func(t *testing.T, disk room.Store) {
			old := boot(t, disk, tallied(nil))
			plain := join(t, old.Manager, room.Request{})
			old.terminate()
			expectEnd(t, plain, room.Shutdown)
			same(t, "writes", old.link.puts.Load(), 0)
		})
	})
	t.Run("are not revived once the others have left", func(t *testing.T) {
		kept(t, func(t *testing.T, disk room.Store) {
			old := boot(t, disk, tallied(nil))
			ann := old.enter(room.Request{})
			join(t, old.Manager, room.Request{Room: ann.room()})
			pass(time.Second)
			ann.say(t, "leave")
			pass(time.Second)
			old.kill()
			same(t, "rooms", len(reboot(t, disk, tallied(nil)).Rooms()), 0)
			same(t, "records", len(names(t, disk, "rooms")), 0)
		})
	})
}

func TestAGameThatCannotBeSavedDrainsAndEndsWithShutdown(t *testing.T) {
	failing := tallied(func(_ *room.Room, g *tally) { g.save = func() error { return errors.New("no") } })
	for _, kind := range []room.Kind{scripted(nil), failing} {
		kept(t, func(t *testing.T, disk room.Store) {
			old := boot(t, disk, kind)
			ann := old.enter(room.Request{})
			began := time.Now()
			old.terminate()
			same(t, "drain", time.Since(began), 10*time.Second)
			same(t, "reason", ann.refusal, room.Shutdown)
			same(t, "records", len(names(t, disk, "rooms")), 0)
			if kind.Name == "tally" {
				old.expectLog("could not be saved")
			}
		})
	}
}

func TestRoomsThatEndLeaveNothingInTheStore(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		old := boot(t, disk, tallied(nil))
		leaver := old.enter(room.Request{})
		closed := old.enter(room.Request{})
		old.enter(room.Request{})
		pass(time.Second)
		same(t, "records", len(names(t, disk, "rooms")), 3)
		leaver.say(t, "leave")
		old.in(closed.room(), func(r *room.Room) { r.Close(room.GameOver) })
		same(t, "records", len(names(t, disk, "rooms")), 1)
		old.terminate()

		reboot(t, disk, tallied(nil))
		pass(21 * time.Second) // nobody comes back
		same(t, "records", len(names(t, disk, "rooms"))+len(names(t, disk, "rooms-set-aside")), 0)
	})
}

func TestARoomThatDoesNotChangeIsNotWritten(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		waiting := tallied(nil)
		waiting.AutoStart = false
		p := boot(t, disk, waiting, world(nil))
		ann := p.enter(room.Request{})
		create(t, p)
		pass(3 * time.Second)
		before := p.link.puts.Load()
		pass(time.Minute)
		same(t, "writes", p.link.puts.Load(), before)
		ann.say(t, "chat hello")
		pass(2 * time.Second)
		same(t, "writes", p.link.puts.Load(), before+1)
	})
}

func world(write func(*room.Room, *tally)) room.Kind {
	kind := tallied(write)
	kind.Name = "world"
	kind.Persistent = true
	return kind
}

func create(t *testing.T, p *process) (id string) {
	t.Helper()
	r, err := p.Create(room.Request{Kind: "world"})
	if err != nil {
		t.Fatal(err)
	}
	return r.ID()
}

func TestCreateReturnsEachRestoredWorldOnce(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		old := boot(t, disk, world(nil))
		id := create(t, old)
		old.terminate()
		next := boot(t, disk, world(nil))
		same(t, "first world", create(t, next), id)
		if create(t, next) == id {
			t.Error("the second world is the first")
		}
	})
}

func TestARoomAsleepComesBackOnlyWhenAskedFor(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		old := boot(t, disk, world(nil))
		id := create(t, old)
		old.enter(room.Request{Room: id}).say(t, "x", "leave")
		old.in(id, (*room.Room).Sleep)
		pass(period)
		next := reboot(t, disk, world(nil))
		same(t, "rooms", len(old.Rooms())+len(next.Rooms()), 0)
		_, err := old.Adopt(t.Context(), id, nil)
		same(t, "error", err, nil)
		same(t, "count", old.count(id), 1)
	})
}
