package world_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/world"
	"github.com/gridtick/gridtick/transport"
)

// onOneNodeAndOnTwo starts the servers of a test, which has set the site up by then.
func onOneNodeAndOnTwo(t *testing.T, test func(t *testing.T, s *site, start func())) {
	t.Run("one node", func(t *testing.T) {
		run(t, func(t *testing.T, s *site) { test(t, s, func() { s.start() }) })
	})
	t.Run("two nodes", func(t *testing.T) {
		run(t, func(t *testing.T, s *site) {
			s.clustered = true
			test(t, s, func() {
				s.start()
				s.start()
			})
		})
	})
}

func (p *player) ground() (items []string) {
	p.do(func(r *room.Room, _ *room.Player) { items = *groundOf(r) })
	return items
}

func (p *player) drop(item string) {
	p.do(func(r *room.Room, _ *room.Player) { *groundOf(r) = append(*groundOf(r), item) })
}

func TestAZoneOpensOnEntryClosesWhenEmptyAndComesBackAsItWas(t *testing.T) {
	onOneNodeAndOnTwo(t, func(t *testing.T, s *site, start func()) {
		s.zone.CloseAfter = 5 * time.Second
		start()
		expect(t, "rooms at the start", len(s.servers[0].Rooms()), 0)
		ann := s.login("ann")
		town := ann.Room().ID
		ann.drop("coin")
		ann.move("cave")
		s.pass(4 * time.Second)
		expect(t, "open after 4 s", s.serverOf(town) != nil, true)
		s.pass(2 * time.Second)
		expect(t, "open after 6 s", s.serverOf(town) != nil, false)
		ann.move("town")
		expect(t, "room", ann.Room().ID, town)
		expect(t, "ground", ann.ground(), "[coin]")
	})
}

func TestADoorWorksAtEachMomentOfItsZonesClosing(t *testing.T) {
	for wait := 950 * time.Millisecond; wait < 1100*time.Millisecond; wait += 5 * time.Millisecond {
		run(t, func(t *testing.T, s *site) {
			s.zone.CloseAfter = time.Second
			s.start().link.setFault(slow(10 * time.Millisecond))
			ann := s.login("ann")
			ann.drop("coin")
			ann.move("cave")
			time.Sleep(wait - 100*time.Millisecond)
			ann.move("town")
			ann.expect("moved zone cave", "moved zone town")
			expect(t, "ground", ann.ground(), "[coin]")
		})
	}
}

func TestAFullZoneOpensAFurtherInstance(t *testing.T) {
	onOneNodeAndOnTwo(t, func(t *testing.T, s *site, start func()) {
		s.zone.MaxPlayers = 2
		s.zone.MaxInstances = 3
		start()
		var calls []*client.Call
		for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
			calls = append(calls, s.connect(name).QuickMatch(client.Request{}))
		}
		players := map[string]int{}
		for i, call := range calls {
			s.must(s.wait(call))
			players[s.players[i].Room().ID]++
			expect(t, "zone", s.players[i].zone(), "town")
		}
		expect(t, "instances", len(players), 3)
		expect(t, "one more", s.refusal("g"), room.Full)
	})
}

func TestAZoneRestartsFromItsCheckpointAfterAPanic(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		s.start()
		ann := s.login("ann")
		ann.drop("coin")
		ann.change(level(1))
		s.pass(2 * time.Second)
		ann.change(func(mine *save) {
			mine.Level = 2
			panic("a bug")
		})
		s.pass(time.Second)
		ann.expect("reconnecting", "connected")
		expect(t, "ground", ann.ground(), "[coin]")
		expect(t, "level", ann.save().Level, 1)
	})
}

func TestAHungZoneRestartsFromItsCheckpointTwiceAndThenAfresh(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		v := s.start()
		ann := s.login("ann")
		// So that only the checkpoint has her level.
		v.link.setFault(refusesSaves)
		town := ann.Room().ID
		ann.drop("coin")
		ann.change(level(1))
		wake := make(chan struct{})
		defer close(wake)
		for hangs, ground := range []string{"[coin]", "[coin]", "[]", "[]"} {
			s.pass(6 * time.Second)
			ann.change(func(mine *save) {
				mine.Level = 2
				<-wake
			})
			if hangs == 2 {
				v.link.setFault(nil)
			}
			s.pass(10 * time.Second)
			ann = s.login("ann")
			expect(t, "room", ann.Room().ID, town)
			expect(t, "ground", ann.ground(), ground)
			expect(t, "level", ann.save().Level, 1)
		}
		expect(t, "checkpoints set aside", v.Stats().CheckpointsSetAside, 2)
	})
}

func TestAZoneThatHangsByItselfIsNotRestartedWithoutEnd(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		wake := make(chan struct{})
		defer close(wake)
		s.onNewGame = func(r *room.Room) { r.After(10*r.TickRate(), func() { <-wake }) }
		v := s.start()
		s.login("ann").change(level(1))
		s.pass(2 * time.Minute)
		expect(t, "stuck goroutines", v.Stats().Hung, 4)
		expect(t, "level", s.login("ann").save().Level, 1)
	})
}

func TestAMatchEndsAtItsThirdHang(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		s.start()
		wake := make(chan struct{})
		defer close(wake)
		ann := s.connect("ann")
		s.must(s.wait(ann.QuickMatch(client.Request{Kind: "duel"})))
		ann.change(level(1))
		for _, kind := range []string{"duel", "duel", "zone"} {
			s.pass(2 * time.Second)
			ann.change(func(*save) { <-wake })
			s.pass(5 * time.Second)
			ann = s.login("ann")
			expect(t, "kind", ann.Room().Kind, kind)
			expect(t, "level", ann.save().Level, 1)
		}
	})
}

func TestAHungMatchThatHasNoCheckpointLetsItsPlayersLogIn(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		s.unsaveable = true
		s.start()
		wake := make(chan struct{})
		defer close(wake)
		// Only the first shows the server that this kind cannot be saved.
		for round := 1; round <= 2; round++ {
			ann := s.connect("ann")
			s.must(s.wait(ann.QuickMatch(client.Request{Kind: "duel"})))
			ann.change(level(round))
			s.pass(2 * time.Second)
			ann.change(func(*save) { <-wake })
			s.pass(10 * time.Second)
			ann = s.login("ann")
			expect(t, "level", ann.save().Level, round)
			s.must(s.wait(ann.Leave()))
		}
	})
}

func TestAHungZoneThatWakesAfterItsRestartWritesNothing(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		v := s.start()
		ann := s.login("ann")
		s.pass(2 * time.Second)
		ann.change(func(mine *save) {
			mine.Level = 2
			time.Sleep(20 * time.Second)
		})
		s.pass(10 * time.Second)
		ann = s.login("ann")
		ann.change(level(3))
		s.pass(20 * time.Second)
		ann.expect()
		expect(t, "level", s.stored("ann").Save.Level, 3)
		expect(t, "hung rooms", v.Stats().Hung, 0)
		ann.move("cave")
		expect(t, "level in the next zone", ann.save().Level, 3)
	})
}

func TestAZoneThatKeepsPanickingStartsAfreshAndWritesItsCheckpointsSaves(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		v := s.start()
		ann := s.login("ann")
		v.link.setFault(refusesSaves)
		ann.drop("coin")
		ann.change(level(1))
		s.pass(2 * time.Second)
		for range 4 {
			ann.change(func(*save) { panic("a bug") })
			s.pass(time.Second)
		}
		expect(t, "she has a seat", ann.Room() != nil, false)
		setAside, err := s.disk.List(t.Context(), "rooms-set-aside")
		s.must(err)
		expect(t, "checkpoints set aside", len(setAside), 1)

		v.kill()
		s.start()
		ann = s.login("ann")
		expect(t, "ground", ann.ground(), "[]")
		expect(t, "level", ann.save().Level, 1)
	})
}

func TestAZoneWhoseCheckpointIsDamagedStartsAfreshAndKeepsItsSaves(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		v := s.start()
		ann := s.login("ann")
		ann.drop("coin")
		ann.change(level(1))
		v.terminate()
		names, err := s.disk.List(t.Context(), "rooms")
		s.must(err)
		_, version, err := s.disk.Get(t.Context(), "rooms", names[0])
		s.must(err)
		_, _, err = s.disk.Put(t.Context(), "rooms", names[0], []byte("damaged"), version)
		s.must(err)
		s.start()
		ann = s.login("ann")
		expect(t, "ground", ann.ground(), "[]")
		expect(t, "level", ann.save().Level, 1)
	})
}

func TestAZoneThatTheNextBuildLacksIsSetAsideAndItsPlayersStartInTheFirst(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		v := s.start()
		ann := s.login("ann")
		ann.move("cave")
		ann.change(level(1))
		v.terminate()
		ann.Close()
		s.options.Zones = []string{"town"}
		s.start()
		ann = s.login("ann")
		expect(t, "zone", ann.zone(), "town")
		expect(t, "level", ann.save().Level, 1)
		expect(t, "the log names the cause", strings.Contains(s.logged(), "no longer has the zone"), true)
	})
}

func TestADrainDoesNotWaitForZones(t *testing.T) {
	withAndWithoutCheckpoints(t, func(t *testing.T, s *site) {
		v := s.start()
		s.login("ann")
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		s.must(v.Drain(ctx))
	})
}

func TestASecondLoginTakesTheSeatOverWhereverItIs(t *testing.T) {
	onOneNodeAndOnTwo(t, func(t *testing.T, s *site, start func()) {
		s.options.AnyZone = true
		start()
		town := s.login("bob").Room().ID
		first := s.login("ann")
		first.move("cave")
		first.change(level(1))
		seat := first.Room().PlayerID
		for _, enter := range []func(*player) *client.Call{
			func(p *player) *client.Call { return p.QuickMatch(client.Request{}) },
			func(p *player) *client.Call {
				return p.QuickMatch(client.Request{Properties: map[string]string{"map": "town"}})
			},
			func(p *player) *client.Call { return p.QuickMatch(client.Request{Kind: "duel"}) },
			func(p *player) *client.Call { return p.Join(town, "ann") },
		} {
			second := s.connect("ann")
			s.must(s.wait(enter(second)))
			s.pass(period)
			expect(t, "the first login", transport.ReasonOf(first.Err()), room.Replaced)
			expect(t, "seat", second.Room().PlayerID, seat)
			expect(t, "level", second.save().Level, 1)
			first = second
		}
	})
}

func TestAQuickMatchPutsAPlayerWhereItLastWas(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		v := s.start()
		ann := s.login("ann")
		ann.move("cave")
		s.must(s.wait(ann.Leave()))
		v.terminate()
		v = s.start()
		ann = s.login("ann")
		expect(t, "zone", ann.zone(), "cave")

		s.must(s.wait(ann.Leave()))
		v.terminate()
		s.options.Zones = []string{"town"}
		s.start()
		expect(t, "once the cave is gone", s.login("ann").zone(), "town")
	})
}

func TestAClientChoosesItsZoneOnlyIfTheWorldAllowsIt(t *testing.T) {
	for anyZone, want := range map[bool]string{false: "town", true: "cave"} {
		run(t, func(t *testing.T, s *site) {
			s.options.AnyZone = anyZone
			s.start()
			bob := s.login("bob")
			bob.move("cave")

			ann := s.connect("ann")
			s.must(s.wait(ann.QuickMatch(client.Request{Properties: map[string]string{"map": "cave"}})))
			expect(t, "zone", ann.zone(), want)
			err := s.wait(s.connect("eve").Join(bob.Room().ID, "eve"))
			if anyZone && err != nil || !anyZone && transport.ReasonOf(err) != world.WrongZone {
				t.Errorf("joining by id gave %v", err)
			}
		})
	}
}
