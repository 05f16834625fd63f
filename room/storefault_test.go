package room_test

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/transport"
)

func TestGamesOutlastAStoreThatFails(t *testing.T) {
	faults := map[string]func(l *link, on bool){
		"down":         func(l *link, on bool) { l.down.Store(on) },
		"answers lost": func(l *link, on bool) { l.dropAcks.Store(on) },
		"slow":         func(l *link, on bool) { l.delay.Store(map[bool]int64{true: int64(4 * time.Second)}[on]) },
		"silent":       func(l *link, on bool) { l.delay.Store(map[bool]int64{true: int64(time.Hour)}[on]) },
	}
	for name, set := range faults {
		t.Run(name, func(t *testing.T) {
			kept(t, func(t *testing.T, disk room.Store) {
				old := boot(t, disk, tallied(nil))
				ann := old.enter(room.Request{})
				leaver := old.enter(room.Request{})
				pass(time.Second)
				set(old.link, true)
				tick := old.tick(ann.room())
				pass(900 * period)
				same(t, "ticks", old.tick(ann.room())-tick, 900)
				ann.say(t, "x")
				leaver.say(t, "leave")
				stats := old.Stats()
				if stats.CheckpointFailures+stats.SlowCheckpoints == 0 || stats.Overruns > 0 {
					t.Errorf("stats: %+v", stats)
				}
				old.expectLog("level=WARN msg=\"the store")

				set(old.link, false)
				pass(12 * time.Second)
				old.kill()
				same(t, "records", len(names(t, disk, "rooms")), 1)
				same(t, "count", reboot(t, disk, tallied(nil)).count(ann.room()), 1)
			})
		})
	}
}

func TestARoomWhoseLastCheckpointFailsGoesOnAndMovesLater(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		old := boot(t, disk, tallied(nil))
		ann := old.enter(room.Request{})
		pass(time.Second)
		old.link.down.Store(true)
		go func() { _ = old.Drain(t.Context()) }()
		pass(time.Second)
		same(t, "a resume during the write", old.present(ann.token).refusal, room.Unavailable)
		pass(3 * time.Second)
		ann = old.resume(ann)
		ann.say(t, "x")
		old.link.down.Store(false)
		pass(2 * time.Second)
		same(t, "a resume after the move", old.present(ann.token).refusal, room.Unavailable)
		same(t, "count", reboot(t, disk, tallied(nil)).count(ann.room()), 1)
	})
}

func TestADrainKeepsAWaitingRoomUntilTheStoreIsBack(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		kind := tallied(nil)
		kind.AutoStart = false
		old := boot(t, disk, kind)
		ann := old.enter(room.Request{})
		old.link.down.Store(true)
		ann.say(t, "chat hello")
		pass(2 * time.Second)
		time.AfterFunc(2*time.Second, func() { old.link.down.Store(false) })
		old.terminate()
		reboot(t, disk, kind).resume(ann)
	})
}

func TestADrainLetsAGameGoOnWhileTheStoreIsTooSlowToHandItOff(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		old := boot(t, disk, tallied(nil))
		ann := old.enter(room.Request{})
		old.link.delay.Store(int64(4 * time.Second))
		pass(10 * time.Second)
		tick := old.tick(ann.room())
		go func() { _ = old.Drain(t.Context()) }()
		pass(300 * period)
		same(t, "ticks", old.tick(ann.room())-tick, 300)
		ann.say(t, "x")

		old.link.delay.Store(0)
		pass(5 * time.Second)
		same(t, "rooms", len(old.Rooms()), 0)
		same(t, "count", reboot(t, disk, tallied(nil)).count(ann.room()), 1)
	})
}

// straggler is a store whose first write times out, and happens only when land is called.
type straggler struct {
	room.Store
	first sync.Once
	land  func()
}

func (s *straggler) Put(ctx context.Context, collection, name string, value []byte, expected uint64) (uint64, bool, error) {
	var err error
	s.first.Do(func() {
		s.land = func() { _, _, _ = s.Store.Put(context.Background(), collection, name, value, expected) }
		err = context.DeadlineExceeded
	})
	if err != nil {
		return 0, false, err
	}
	return s.Store.Put(ctx, collection, name, value, expected)
}

func TestAFirstWriteThatHappensLateRevivesNoFinishedRoom(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		slow := &straggler{Store: disk}
		old := boot(t, slow, tallied(nil))
		ann := old.enter(room.Request{})
		pass(time.Second)
		ann.say(t, "leave")
		old.terminate()
		slow.land()
		same(t, "rooms", len(reboot(t, disk, tallied(nil)).Rooms()), 0)
		same(t, "records", len(names(t, disk, "rooms")), 0)
	})
}

func TestRoomsThatEndWhileTheStoreFailsDoNotPileUp(t *testing.T) {
	for _, delay := range []time.Duration{0, time.Hour} {
		kept(t, func(t *testing.T, disk room.Store) {
			p := boot(t, disk, tallied(nil))
			early := p.enter(room.Request{})
			pass(time.Second)
			p.link.down.Store(true)
			p.link.delay.Store(int64(delay))
			before := runtime.NumGoroutine()
			for range 1000 {
				g := p.enter(room.Request{})
				g.say(t, "leave")
				g.conn.Close(room.Left)
			}
			early.say(t, "leave")
			pass(30 * time.Second)
			if more := runtime.NumGoroutine() - before; more > 300 {
				t.Errorf("with a delay of %v, there are %d more goroutines", delay, more)
			}

			p.link.down.Store(false)
			p.link.delay.Store(0)
			pass(30 * time.Second)
			same(t, "records", len(names(t, disk, "rooms")), 0)
		})
	}
}

func TestRoomsThatWaitForTheStoreAreNoOverload(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		p := boot(t, disk, tallied(nil))
		var ids []string
		for range runtime.GOMAXPROCS(0) + 2 {
			ids = append(ids, p.enter(room.Request{}).room())
		}
		pass(time.Second)
		p.link.down.Store(true)
		for _, id := range ids {
			p.in(id, (*room.Room).Sleep)
		}
		pass(2900 * time.Millisecond)
		same(t, "overloaded", p.Stats().Overloaded, false)
	})
}

func TestAServerStartsWhileItsStoreIsDown(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		old := boot(t, disk, tallied(nil))
		ann := old.enter(room.Request{})
		old.terminate()
		next := boot(t, disk, tallied(nil))
		next.link.down.Store(true)
		_, err := next.Directory().Locate(t.Context(), ann.room())
		same[error](t, "a resume", err, room.Unavailable)
		next.link.down.Store(false)
		pass(time.Second)
		next.resume(ann)
	})
}

func TestARoomThatHasLostItsRecordStopsWithoutWriting(t *testing.T) {
	for _, playing := range []bool{true, false} {
		kept(t, func(t *testing.T, disk room.Store) {
			closed := &journal{}
			kind := tallied(nil)
			kind.AutoStart = playing
			kind.OnClose = func(_ *room.Room, why room.Reason) { closed.add(string(why)) }
			old := boot(t, disk, kind)
			ann := old.enter(room.Request{})
			id := ann.room()
			pass(3 * time.Second)

			next := boot(t, disk, kind)
			next.SetStore(nil, "next")
			_, err := next.Adopt(t.Context(), id, func(room.Record) bool { return false })
			same[error](t, "a refused Adopt", err, room.Moved)
			_, err = next.Adopt(t.Context(), id, nil)
			same(t, "Adopt", err, nil)
			written := old.Stats().Checkpoints
			if !playing { // it has nothing to write
				same(t, "CheckOwnership", old.CheckOwnership(t.Context()), nil)
			}
			pass(2 * time.Second)

			closed.expect(t, "room_moved")
			expectEnd(t, ann.conn, transport.Lost)
			same(t, "checkpoints", old.Stats().Checkpoints, written)
			record, _ := next.Record(t.Context(), id)
			same(t, "record", record, room.Record{Room: id, Kind: "tally", Owner: "next", Epoch: 2})
			next.resume(ann)
		})
	}
}

func TestCheckpointCallsBackOnceItIsDurable(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		old := boot(t, disk, tallied(nil))
		ann := old.enter(room.Request{})
		ann.say(t, "x")
		old.link.down.Store(true)
		calls := &journal{}
		old.in(ann.room(), func(r *room.Room) {
			r.Checkpoint(func(err error) {
				calls.add(string(transport.ReasonOf(err)) + "done")
				old.link.down.Store(true)
			})
		})
		pass(time.Second)
		calls.expect(t)
		old.link.down.Store(false)
		pass(time.Second)
		calls.expect(t, "done")
		same(t, "count", reboot(t, disk, tallied(nil)).count(ann.room()), 1)
	})
}

func rewrite(t *testing.T, disk room.Store, id string, change func([]byte) []byte) {
	t.Helper()
	name := strings.ToLower(id)
	value, version, _ := disk.Get(t.Context(), "rooms", name)
	_, ok, err := disk.Put(t.Context(), "rooms", name, change(value), version)
	if !ok {
		t.Fatal(err)
	}
}

func TestACheckpointThatCannotBeUsedIsSetAside(t *testing.T) {
	replace := func(old, with string) func([]byte) []byte {
		return func(b []byte) []byte { return bytes.Replace(b, []byte(old), []byte(with), 1) }
	}
	cases := []struct {
		name, logged string
		change       func([]byte) []byte
		game         func(*tally)
		kind         string
	}{
		{name: "empty", logged: "damaged", change: func([]byte) []byte { return nil }},
		{name: "cut short", logged: "checksum", change: func(b []byte) []byte { return b[:len(b)-1] }},
		{name: "one byte changed", logged: "checksum", change: replace("Ann", "Anm")},
		{name: "newer", logged: "format 2", change: replace("checkpoint 1", "checkpoint 2")},
		{name: "refused", logged: "too old", game: func(g *tally) { g.load = func() error { return errors.New("too old") } }},
		{name: "Load panics", logged: "boom", game: func(g *tally) { g.load = func() error { panic("boom") } }},
		{name: "kind removed", logged: "no kind of game", kind: "renamed"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			kept(t, func(t *testing.T, disk room.Store) {
				other := tallied(nil)
				other.Name = "other"
				old := boot(t, disk, tallied(nil), other)
				ann := old.enter(room.Request{Name: "Ann"})
				bob := old.enter(room.Request{Kind: "other"})
				old.terminate()
				if c.change != nil {
					rewrite(t, disk, ann.room(), c.change)
				}
				kind := tallied(func(_ *room.Room, g *tally) {
					if c.game != nil {
						c.game(g)
					}
				})
				kind.Name += c.kind

				next := reboot(t, disk, kind, other)
				next.expectLog(c.logged)
				same(t, "reason", next.WhySeatLost(ann.token), room.BadCheckpoint)
				same(t, "copies", len(names(t, disk, "rooms-set-aside")), 1)
				same(t, "counted", next.Stats().CheckpointsSetAside, 1)
				same(t, "records", len(names(t, disk, "rooms")), 1)
				next.resume(bob)
			})
		})
	}
}

func TestAGameThatPanicsAfterItsRestoreIsSetAside(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		old := boot(t, disk, tallied(nil))
		ann := old.enter(room.Request{})
		old.terminate()
		next := reboot(t, disk, tallied(func(_ *room.Room, g *tally) { g.tick = func() { panic("boom") } }))
		ann = next.resume(ann)
		pass(time.Second)
		same(t, "reason", ann.refusal, room.GamePanic)
		same(t, "copies", len(names(t, disk, "rooms-set-aside")), 1)
		same(t, "records", len(names(t, disk, "rooms")), 0)
	})
}

func TestAWorldRestartsAfterAPanicUnlessThatKeepsHappening(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		p := boot(t, disk, world(func(_ *room.Room, g *tally) {
			g.receive = func(_ *room.Player, m transport.Message) error {
				if string(m.Data) == "panic" {
					panic("boom")
				}
				return nil
			}
		}))
		id := create(t, p)
		ann := p.enter(room.Request{Room: id})
		ann.say(t, "x")
		for _, seconds := range []int{8, 8, 8, 8, 8, 0, 0} {
			pass(time.Duration(seconds) * time.Second)
			ann.say(t, "panic")
			expectEnd(t, ann.conn, transport.Lost)
			ann = p.resume(ann)
			same(t, "count", p.count(id), 1)
		}
		ann.say(t, "panic")
		same(t, "reason", ann.refusal, room.GamePanic)
		same(t, "copies", len(names(t, disk, "rooms-set-aside")), 1)
	})
}

func TestACheckpointThatKeepsKillingTheServerIsSetAside(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		p := boot(t, disk, tallied(nil))
		p.enter(room.Request{})
		p.terminate()
		for range 8 {
			p = reboot(t, disk, tallied(nil))
			same(t, "rooms", len(p.Rooms()), 1)
			p.kill()
		}
		reboot(t, disk, tallied(nil)).expectLog("8 times in a row")
		same(t, "copies", len(names(t, disk, "rooms-set-aside")), 1)
	})
}

// pacer is a directory that lets rooms go one second after it is asked.
type pacer struct {
	room.Directory
	outcomes *journal
}

func (pacer) Recall(context.Context, room.Request) {}

func (p pacer) Move(_ context.Context, _ string, release func() error) {
	time.Sleep(time.Second)
	p.outcomes.add(string(transport.ReasonOf(release())) + "released")
}

func TestAMoverChoosesWhenARoomLeaves(t *testing.T) {
	kept(t, func(t *testing.T, disk room.Store) {
		old := boot(t, disk, tallied(nil))
		mover := pacer{old.Directory(), &journal{}}
		same(t, "SetDirectory", old.SetDirectory(mover), nil)
		ann := old.enter(room.Request{})
		old.terminate()
		mover.outcomes.expect(t, "released")
		record, _ := old.Record(t.Context(), ann.room())
		same(t, "owner", record.Owner, "")
		same(t, "tick", reboot(t, disk, tallied(nil)).tick(ann.room()), 31)
	})
}
