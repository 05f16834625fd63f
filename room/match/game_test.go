package match_test

import (
	"reflect"
	"testing"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/transport"
)

func (c rawClient) feed(game *netcode.Client) error {
	return c.conn.Poll(func(m transport.Message) bool {
		if !m.Text {
			must(c.t, game.Receive(0, m.Data))
		}
		return true
	})
}

func TestClientThatStopsReadingGetsThePresentOrIsDropped(t *testing.T) {
	var a arena
	play(t, &a, maze, match.Options{MaxQueuedBytes: 4096}, func(t *testing.T, s session) {
		reader, stalled := s.join("a", nil), s.joinRaw(lobby.Protocol)
		game, heard := netcode.NewClient(nil), 0
		must(t, noises.On(game, func(uint64, number) { heard++ }))
		s.do(func() {
			for range 500 {
				a.addZombie(0, 0)
			}
			a.onTick = func() {
				for i := range a.zombies {
					a.zombies[i].X += 0.01
				}
				match.Emit(a.Match, noises, number{})
			}
		})
		before := reader.Game().Stats().Snapshots
		s.Step(198)
		for range 3 { // to read the old snapshots, empty the backlog and get the present
			s.Step(1)
			must(t, stalled.feed(game))
		}
		if got := game.Stats().Snapshots; got > 50 || heard != 201 || reader.Game().Stats().Snapshots != before+201 ||
			!reflect.DeepEqual(contents(game), contents(reader.Game())) {
			t.Errorf("%d snapshots and %d events led to tick %d of %d", got, heard, game.Tick(), reader.Game().Tick())
		}
		s.do(func() { a.zombies = a.zombies[:100] })
		s.Step(1000)
		if why := transport.ReasonOf(stalled.feed(game)); why != transport.SlowConsumer {
			t.Errorf("it ended with %q", why)
		}
		if members := reader.Room().Members; len(members) != 2 || members[0].Connected == members[1].Connected {
			t.Errorf("its seat does not wait for a resume: %+v", members)
		}
		s.Step(20 * 30)
		if len(reader.Room().Members) != 1 {
			t.Error("its seat has outlasted the resume window")
		}
	})
}

func TestMalformedBinaryMessageIsRefusedAndTheGameGoesOn(t *testing.T) {
	var a arena
	play(t, &a, maze, match.Options{}, func(t *testing.T, s session) {
		s.join("a", nil)
		raw := s.joinRaw(lobby.Protocol)
		for _, message := range []string{"", "\x00", "\x10\x01", "\x13\x01\x01"} {
			must(t, raw.conn.Send(transport.Message{Data: []byte(message)}))
			must(t, raw.conn.Flush())
			raw.expect("bad_message")
		}
	})
}

func TestLastEventsArriveBeforeTheGameEnds(t *testing.T) {
	for name, end := range map[string]func(*match.Match){
		"ended":  func(m *match.Match) { m.Room().End(nil) },
		"closed": func(m *match.Match) { m.Room().Close("over") },
	} {
		t.Run(name, func(t *testing.T) {
			var a arena
			play(t, &a, maze, match.Options{}, func(t *testing.T, s session) {
				reader, stalled := s.join("a", nil), s.joinRaw(lobby.Protocol)
				game := netcode.NewClient(nil)
				var heard [2]int
				must(t, noises.On(reader.Game(), func(uint64, number) { heard[0]++ }))
				must(t, noises.On(game, func(uint64, number) { heard[1]++ }))
				s.do(func() {
					for range 500 {
						a.addZombie(0, 0)
					}
					a.onTick = func() {
						for i := range a.zombies {
							a.zombies[i].X += 0.01
						}
						match.Emit(a.Match, noises, number{})
					}
				})
				s.Step(60)
				s.do(func() {
					match.Emit(a.Match, noises, number{})
					end(a.Match)
				})
				for range 3 {
					s.Step(1)
					must(t, stalled.feed(game))
				}
				if heard != [2]int{61, 61} {
					t.Errorf("of 61 events, the reader and the stalled client heard %v", heard)
				}
			})
		})
	}
}
