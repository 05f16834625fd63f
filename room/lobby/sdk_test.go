package lobby_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

func TestHelloOffersChoicesAndTheHostPicks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{Name: "race", Choices: func() map[string][]string {
			return map[string][]string{"map": {"town", "cave"}}
		}}, nil)
		server, client := transport.Pipe(&transport.PipeOptions{Protocol: lobby.Protocol})
		s.lobby.Serve(server, room.Identity{})
		hello := (&peer{t: t, conn: client}).expect("hello")[0]
		if want := `{"kinds":[{"name":"race","maxPlayers":4,"choices":{"map":["town","cave"]}}]}`; string(hello.Data) != want {
			t.Errorf("hello is %s", hello.Data)
		}

		peers := s.seated("host", "guest")
		pick := func(name string) lobbymsg.SetProperties {
			return lobbymsg.SetProperties{Properties: map[string]string{"map": name}}
		}
		peers[1].refused(room.NotHost, "set_properties", pick("cave"))
		peers[0].refused(room.BadMessage, "set_properties", pick("moon"))
		peers[0].do("set_properties", pick("cave"))
		if peers[1].expect("room_state"); peers[1].state.Properties["map"] != "cave" {
			t.Errorf("got %+v", peers[1].state)
		}
	})
}

func TestASpectatorTakesNoSeatAndHoldsNothingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{MaxPlayers: 1, MaxSpectators: 1}, nil)
		host, watcher := s.seated("host")[0], s.sdk()
		watch := lobbymsg.Enter{RoomID: host.state.RoomID, PlayerName: "watcher", Spectator: true}
		watcher.do("join_room", watch)
		s.sdk().refused(room.Full, "join_room", watch)
		watcher.refused(room.BadMessage, "ready", nil)
		host.do("ready", nil)
		host.do("start_game", nil)
		s.expectCalls("join host", "join watcher")
		host.do("leave_room", nil)
		s.expectCalls("leave host left", "leave watcher room_empty")
	})
}

func TestAKickedIdentityStaysOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{}, nil)
		host, pest := s.seated("host")[0], s.connect(lobby.Protocol, room.Identity{ID: "pest"})
		pest.do("quick_match", nil)
		pest.refused(room.NotHost, "kick", lobbymsg.Kick{PlayerID: host.state.PlayerID})
		host.refused(room.BadMessage, "kick", lobbymsg.Kick{PlayerID: host.state.PlayerID})
		host.do("kick", lobbymsg.Kick{PlayerID: pest.state.PlayerID})
		if left := decode[lobbymsg.Left](t, pest.expect("left", "room_list")[0]); left.Reason != "kicked" {
			t.Errorf("got %+v", left)
		}
		pest.refused(room.BadToken, "resume", lobbymsg.Seat{Token: pest.token})
		pest.refused(room.Kicked, "join_room", lobbymsg.Enter{RoomID: host.state.RoomID})
		if pest.do("quick_match", nil); pest.state.RoomID == host.state.RoomID {
			t.Error("quick match put the kicked player back")
		}

		plain := s.plain()
		plain.send(joinMessage(host.state.RoomID, "plain"))
		plain.expect("room_state")
		host.do("kick", lobbymsg.Kick{PlayerID: plain.state.PlayerID})
		plain.expect("error:not_in_room", "room_list")
	})
}

func TestChatIsLimitedInLengthAndRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		peers := newSite(t, room.Kind{}, nil).seated("a", "b")
		a, b := peers[0], peers[1]
		a.refused(room.BadMessage, "chat", lobbymsg.Chat{Text: strings.Repeat("é", 501)})
		a.refused(room.BadMessage, "chat", lobbymsg.Chat{Text: " \n"})
		for range 5 {
			a.do("chat", lobbymsg.Chat{Text: strings.Repeat("é", 500), Name: "forged"})
		}
		a.refused(transport.RateLimited, "chat", lobbymsg.Chat{Text: "more"})
		time.Sleep(time.Second)
		a.do("chat", lobbymsg.Chat{Text: "<b>hi</b>"})
		chats := b.expect("chat", "chat", "chat", "chat", "chat", "chat")
		if got := decode[lobbymsg.Chat](t, chats[5]); got != (lobbymsg.Chat{PlayerID: a.state.PlayerID, Name: "a", Text: "<b>hi</b>", Number: 6}) {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAGameEndsWithAResultAndIsRematched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{AutoStart: true, MinPlayers: 2}, nil)
		peers := s.seated("a", "b")
		a, b := peers[0], peers[1]
		s.expectCalls("join a", "join b")
		b.send(`{"type":"win"}`)
		if ended := a.expect("game_ended", "room_state")[0]; string(ended.Data) != `{"result":{"winner":"b"},"number":1}` {
			t.Errorf("got %s", ended.Data)
		}
		a.do("ready", nil)
		s.expectCalls("leave a game_over", "leave b game_over")
		b.do("ready", nil)
		s.expectCalls("join a", "join b")
		if a.read(); a.state.Phase != "playing" {
			t.Errorf("got %+v", a.state)
		}
	})
}

func TestAPlayerWhoStopsReadingIsDroppedAndOthersKeepTheirPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{MaxPlayers: 8, AutoStart: true, MinPlayers: 8}, nil)
		s.limits.MaxBacklog = 100_000
		update := transport.Message{Data: make([]byte, 1000)}
		s.tick = func(r *room.Room) {
			for _, p := range r.Members() {
				if p.Backlog() > s.limits.MaxBacklog {
					t.Errorf("%d bytes are queued", p.Backlog())
				}
				p.Send(update)
			}
		}
		peers := s.seated("stalled", "b", "c", "d", "e", "f", "g", "h")
		s.takeCalls()
		for tick := range 150 {
			time.Sleep(period)
			synctest.Wait()
			for _, p := range peers[1:] {
				updates := 0
				for _, e := range p.take() {
					if e.Type == "binary" {
						updates++
					}
				}
				if updates != 1 && tick > 2 {
					t.Fatalf("%d updates in tick %d", updates, tick)
				}
			}
		}
		s.expectCalls("drop stalled slow_consumer")
	})
}
