package world_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
)

// A stall is a call of the store that times out. If it is a Put, it may happen all the same.
type stall struct {
	call    int // counted from 1
	happens bool
	lateBy  time.Duration // after it has timed out
}

// stalling is a store with one stall.
type stalling struct {
	room.Store
	stall
	armed atomic.Bool
	calls atomic.Int64
}

func (s *stalling) stalls() bool { return s.armed.Load() && s.calls.Add(1) == int64(s.call) }

func (s *stalling) Get(ctx context.Context, collection, name string) (value []byte, version uint64, err error) {
	if s.stalls() {
		<-ctx.Done()
	}
	return s.Store.Get(ctx, collection, name)
}

func (s *stalling) Put(ctx context.Context, collection, name string, value []byte, expected uint64) (uint64, bool, error) {
	if !s.stalls() {
		return s.Store.Put(ctx, collection, name, value, expected)
	}
	<-ctx.Done()
	put := func() { _, _, _ = s.Store.Put(context.Background(), collection, name, value, expected) }
	switch {
	case s.happens && s.lateBy > 0:
		time.AfterFunc(s.lateBy, put)
	case s.happens:
		put()
	}
	return 0, false, ctx.Err()
}

// withEachStall runs a test on a new server, once for each way in which one of the first calls can time out. The count
// begins when the test sets armed.
func withEachStall(t *testing.T, test func(t *testing.T, s *site, armed *atomic.Bool)) {
	for call := 1; call <= 14; call++ {
		for _, one := range []stall{{call, false, 0}, {call, true, 0}, {call, true, time.Second}} {
			t.Run(fmt.Sprint(one), func(t *testing.T) {
				run(t, func(t *testing.T, s *site) {
					s.zone.TickRate = 5
					s.zone.CloseAfter = time.Second
					disk := &stalling{Store: s.disk, stall: one}
					s.start().SetStore(disk, "")
					test(t, s, &disk.armed)
				})
			})
		}
	}
}

// expectSaveInUse checks that ann can log in with the level 7, and that the next one is written.
func (s *site) expectSaveInUse() {
	s.t.Helper()
	ann := s.loginPatiently("ann")
	expect(s.t, "level", ann.save().Level, 7)
	ann.change(level(8))
	s.pass(2 * time.Second)
	expect(s.t, "stored level", s.stored("ann").Save.Level, 8)
}

func TestALoginThatTimesOutAtAnyStepCostsNoSave(t *testing.T) {
	for name, leave := range map[string]func(ann *player){
		"she had left":                 func(ann *player) { ann.Leave() },
		"a sleeping zone has her save": func(ann *player) { ann.do(func(r *room.Room, _ *room.Player) { r.Sleep() }) },
	} {
		t.Run(name, func(t *testing.T) {
			withEachStall(t, func(t *testing.T, s *site, armed *atomic.Bool) {
				ann := s.login("ann")
				ann.change(level(7))
				leave(ann)
				ann.Close()
				s.pass(3 * time.Second)
				armed.Store(true)
				_ = s.wait(s.connect("ann").QuickMatch(client.Request{})) // it may be refused
				s.pass(2 * time.Second)
				armed.Store(false)
				s.pass(12 * time.Second)
				s.expectSaveInUse()
			})
		})
	}
}

func TestADoorThatTimesOutAtAnyStepCostsNoSave(t *testing.T) {
	withEachStall(t, func(t *testing.T, s *site, armed *atomic.Bool) {
		s.login("bob").move("cave") // who keeps it open
		ann := s.login("ann")
		ann.change(level(7))
		armed.Store(true)
		ann.do(func(_ *room.Room, me *room.Player) { s.world.Move("cave", nil, func(error) {}, me) })
		s.pass(time.Second)
		ann.Close() // or its resume would go through the door again
		s.pass(2 * time.Second)
		armed.Store(false)
		s.pass(12 * time.Second)
		s.expectSaveInUse()
	})
}

func TestASaveThatASlowStoreMissesAtShutdownIsWrittenByTheNextServer(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		v := s.start()
		ann := s.login("ann")
		s.pass(2 * time.Second)
		v.link.setFault(slow(2 * time.Second))
		ann.change(level(7))
		v.terminate()
		ann.Close()
		expect(t, "after the shutdown", s.stored("ann").Save.Level, 0)
		s.start()
		s.pass(2 * time.Second)
		expect(t, "after the start", s.stored("ann").Save.Level, 7)
	})
}

func TestTheLastToLeaveAMatchForAnotherNodeKeepsWhatItWon(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		s.clustered = true
		s.start()
		s.start()
		ann := s.login("ann")
		town := s.serverOf(ann.Room().ID)
		ann.do(func(r *room.Room, me *room.Player) { r.Transfer(room.Request{Kind: "duel"}, nil, nil, me) })
		s.pass(time.Second)
		duelID := ann.Room().ID
		duel := s.serverOf(duelID)
		expect(t, "on another node", duel != town, true)
		duel.link.setFault(slow(200 * time.Millisecond))
		ann.do(func(r *room.Room, me *room.Player) {
			s.world.Save(me).Level = 7
			r.Every(1, func() { expect(t, "players in a tick of the match", len(r.Members()), 1) })
		})
		ann.move("town")
		expect(t, "level", ann.save().Level, 7)
		s.pass(period)
		expect(t, "the match is open", duel.Room(duelID) != nil, false)
	})
}
