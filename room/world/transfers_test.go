package world_test

import (
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/world"
	"github.com/gridtick/gridtick/transport"
)

func TestATransferIsOneEventAndCarriesItsValue(t *testing.T) {
	onOneNodeAndOnTwo(t, func(t *testing.T, s *site, start func()) {
		var doors []string
		s.onJoin = func(p *room.Player) {
			door := "none"
			p.Arrival(&door)
			doors = append(doors, door)
		}
		start()
		ann := s.login("ann")
		kept := ann.Room()
		town := kept.ID
		s.must(s.wait(ann.Chat("in town")))
		ann.do(func(_ *room.Room, me *room.Player) {
			s.world.Move("cave", "stairs", nil, me)
			s.world.Move("cave", "again", nil, me)
		})
		s.pass(time.Second)
		s.must(s.wait(ann.Chat("in the cave")))
		ann.expect("chat in town", "moved zone cave", "chat in the cave")
		expect(t, "the same Room", ann.Room() == kept, true)
		expect(t, "doors", doors, "[none stairs]")
		expect(t, "seats in town", s.serverOf(town).Room(town).Info().Players, 0)
		expect(t, "on another node", s.serverOf(town) != s.serverOf(kept.ID), s.clustered)
	})
}

func TestADoorMayLeadIntoItsOwnZone(t *testing.T) {
	run(t, func(t *testing.T, s *site) {
		s.start()
		ann := s.login("ann")
		ann.change(level(1))
		ann.move("town")
		ann.expect("moved zone town")
		expect(t, "level", ann.save().Level, 1)
	})
}

func TestAPlayerWhoCannotBeMovedStaysAndTheGameIsTold(t *testing.T) {
	onOneNodeAndOnTwo(t, func(t *testing.T, s *site, start func()) {
		s.zone.MaxPlayers = 2
		s.zone.MaxInstances = 1
		start()
		s.login("eve").move("cave")
		ann, bob := s.login("ann"), s.login("bob")
		try := func(want room.Reason, move func(r *room.Room, me *room.Player, failed func(error))) {
			t.Helper()
			var told error
			ann.do(func(r *room.Room, me *room.Player) { move(r, me, func(err error) { told = err }) })
			s.pass(time.Second)
			expect(t, "the game was told", transport.ReasonOf(told), want)
			ann.do(func(_ *room.Room, me *room.Player) { expect(t, "moving", me.Moving(), false) })
		}
		try(room.Full, func(r *room.Room, me *room.Player, failed func(error)) {
			s.world.Move("cave", nil, failed, me, bob.in(r))
		})
		try(room.BadMessage, func(_ *room.Room, me *room.Player, failed func(error)) { s.world.Move("moon", nil, failed, me) })
		try(room.NotFound, func(r *room.Room, me *room.Player, failed func(error)) {
			r.Transfer(room.Request{Room: "AAAAAAAA"}, nil, failed, me)
		})
		try(transport.TooLarge, func(_ *room.Room, me *room.Player, failed func(error)) {
			s.world.Move("cave", strings.Repeat("x", 5000), failed, me)
		})
		link := s.serverOf(ann.Room().ID).link
		link.setFault(down)
		try(world.SaveUnavailable, func(_ *room.Room, me *room.Player, failed func(error)) { s.world.Move("cave", nil, failed, me) })
		link.setFault(nil)
		ann.expect()
		bob.expect()
	})
}

func TestAPartyGoesFromAHubIntoAMatchAndBack(t *testing.T) {
	onOneNodeAndOnTwo(t, func(t *testing.T, s *site, start func()) {
		s.zone.MaxPlayers = 3
		start()
		ann, bob := s.login("ann"), s.login("bob")
		for round := 1; round <= 2; round++ {
			ann.do(func(r *room.Room, me *room.Player) {
				r.Transfer(room.Request{Kind: "duel", Private: true}, nil, nil, me, bob.in(r))
			})
			s.pass(time.Second)
			if round == 1 { // so that the first instance has space for only one of them
				s.login("eve")
				s.login("fay")
			}
			ann.do(func(r *room.Room, me *room.Player) {
				s.world.Save(me).Level++
				r.End("ann")
				s.world.Move("", nil, nil, r.Members()...)
			})
			s.pass(time.Second)
			ann.expect("moved duel", `end "ann"`, "moved zone town")
			bob.expect("moved duel", `end "ann"`, "moved zone town")
			expect(t, "together", ann.Room().ID, bob.Room().ID)
			expect(t, "level", ann.save().Level, round)
		}
	})
}

func TestALinkThatDropsInMidTransferResumesInTheNextRoom(t *testing.T) {
	for name, breakLink := range map[string]func(p *player, move func()){
		"before": func(p *player, move func()) {
			p.link.Cut()
			time.Sleep(2 * period)
			move()
			time.Sleep(15 * time.Second)
		},
		"with the news on its way": func(p *player, move func()) {
			move()
			time.Sleep(2 * period)
			// This was sent before the client had its next token, so it must not retire the last.
			_ = p.link.Send(transport.Message{Text: true, Data: []byte(`{"type":"ping"}`)})
			_ = p.link.Flush()
			time.Sleep(2 * period)
			_ = p.link.Poll(func(transport.Message) bool { return true })
			p.link.Cut()
		},
	} {
		t.Run(name, func(t *testing.T) {
			onOneNodeAndOnTwo(t, func(t *testing.T, s *site, start func()) {
				start()
				ann := s.login("ann")
				ann.change(level(1))
				breakLink(ann, func() {
					ann.do(func(_ *room.Room, me *room.Player) { s.world.Move("cave", nil, nil, me) })
				})
				s.pass(2 * time.Second)
				ann.expect("reconnecting", "moved zone cave", "connected")
				expect(t, "level", ann.save().Level, 1)
			})
		})
	}
}

func TestARestartAtAnyMomentOfATransferLosesNoSeat(t *testing.T) {
	for wait := time.Duration(0); wait < 150*time.Millisecond; wait += 5 * time.Millisecond {
		run(t, func(t *testing.T, s *site) {
			v := s.start()
			s.login("bob").move("cave")
			ann := s.login("ann")
			v.link.setFault(slow(10 * time.Millisecond))
			ann.change(level(1))
			ann.do(func(_ *room.Room, me *room.Player) { s.world.Move("cave", nil, func(error) {}, me) })
			time.Sleep(wait)
			v.terminate()
			s.start()
			s.pass(5 * time.Second)
			if ann.Room() == nil {
				t.Fatalf("after %v: %v", wait, ann.heard)
			}
			expect(t, "level", ann.save().Level, 1)
		})
	}
}

func TestAPlainClientIsMovedWithinItsNode(t *testing.T) {
	onOneNodeAndOnTwo(t, func(t *testing.T, s *site, start func()) {
		s.options.AnyZone = true
		start()
		bob := s.login("bob")
		conn, err := s.dial("home", "ann", "")
		s.must(err)
		defer conn.Close(room.Left)
		s.must(conn.Send(transport.Message{Text: true, Data: []byte(`{"type":"join_room","data":{"roomId":"` + bob.Room().ID + `"}}`)}))
		s.must(conn.Flush())
		s.pass(time.Second)
		bob.do(func(r *room.Room, _ *room.Player) { s.world.Move("cave", nil, nil, r.Members()[1]) })
		s.pass(time.Second)

		var heard []string
		s.must(conn.Poll(func(m transport.Message) bool {
			var message struct {
				Type string
				Data struct{ Properties map[string]string }
			}
			s.must(json.Unmarshal(m.Data, &message))
			heard = append(heard, message.Type+" "+message.Data.Properties["map"])
			return true
		}))
		expect(t, "messages", heard, "[room_state town room_state cave]")
	})
}
