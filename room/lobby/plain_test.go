package lobby_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

func joinMessage(roomID, name string) string {
	return fmt.Sprintf(`{"type":"join_room","data":{"roomId":%q,"playerName":%q}}`, roomID, name)
}

func TestPlainClientsMeetStartAndLeave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{MaxPlayers: 2}, nil)
		a, b, c := s.plain(), s.plain(), s.plain()
		a.send(`{"type":"create_room","data":{"playerName":"a"}}`)
		a.expect("room_state")
		b.send(joinMessage(a.state.RoomID, "b"))
		b.expect("room_state")
		a.expect("room_state")
		if len(a.state.RoomID) != 8 || !a.state.IsHost || b.state.IsHost || b.state.HostID != a.state.PlayerID {
			t.Fatalf("a has %+v and b has %+v", a.state, b.state)
		}
		c.send(joinMessage(a.state.RoomID, "c"))
		c.send(joinMessage("NOSUCHID", "c"))
		c.send(joinMessage("", "c"))
		c.send(`{"type":"ready"}`)
		c.send(`{"type":"player_input","data":{"seq":1}}`)
		c.expect("error:room_full", "error:room_not_found", "error:room_not_found", "error:not_in_room")

		a.send(`{"type":"create_room"}`)
		a.send(`{"type":"ready","data":null}`)
		a.send(`{"type":"start_game"}`)
		a.expect("error:already_in_room", "room_state", "error:not_ready")
		b.send(`{"type":"ready"}`)
		b.send(`{"type":"start_game"}`)
		b.expect("room_state", "room_state", "error:not_host")
		a.send(`{"type":"start_game"}`)
		a.send(`{"type":"player_input"}`)
		s.expectCalls("join a", "join b", "input a")

		a.send(`{"type":"ready"}`)
		a.send(`{"type":"dance"}`)
		a.send(`{"type":"leave_room"}`)
		a.send(joinMessage(a.state.RoomID, "a"))
		a.expect("room_state", "error:game_started", "error:unknown_type", "room_list", "error:game_started")
		if b.expect("room_state"); !b.state.IsHost || len(b.state.Players) != 1 {
			t.Fatalf("b has %+v", b.state)
		}
		b.conn.Close("")
		s.expectCalls("leave a left", "leave b closed")
		if len(s.rooms.Rooms()) != 0 {
			t.Error("the room outlived its last member")
		}
	})
}

func TestMessagesSentTogetherFollowTheClientInAndOutOfRooms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newSite(t, room.Kind{}, nil).plain()
		for _, kind := range []string{"create_room", "ready", "leave_room", "create_room", "ready", "leave_room"} {
			p.send(`{"type":"` + kind + `"}`)
		}
		got := p.expect("room_state", "room_state", "room_list", "room_state", "room_state", "room_list")
		if list := string(got[5].Data); list != `{"rooms":[],"total":0}` {
			t.Errorf("the leaver's list is %s", list)
		}
	})
}

func TestThePlainDialectHasNoneOfTheSDKsExtras(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{MaxSpectators: 1}, nil)
		p, member, watcher := s.plain(), s.sdk(), s.sdk()
		p.send(`{"type":"create_room","id":"x","data":{"private":true,"kind":7,"properties":[]}}`)
		p.send(`{"type":"chat","data":{"text":"hi"}}`)
		p.sendRaw(transport.Message{Data: []byte{1}})
		p.expect("room_state", "error:unknown_type", "error:bad_message")

		watcher.do("join_room", lobbymsg.Enter{RoomID: p.state.RoomID, Spectator: true})
		member.do("quick_match", nil)
		member.do("chat", lobbymsg.Chat{Text: "hi"})
		member.conn.Close("")
		if p.expect("room_state"); len(p.state.Players) != 2 || p.state.Private {
			t.Errorf("got %+v", p.state)
		}
	})
}

func TestListsArePushedJoinableFirstAndCapped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{MaxPlayers: 1}, nil)
		s.sdk().do("create_room", lobbymsg.Enter{PlayerName: "full"})
		s.sdk().do("create_room", lobbymsg.Enter{Private: true})
		running := s.sdk()
		for _, step := range []string{"create_room", "ready", "start_game"} {
			running.do(step, nil)
		}
		create := func(rooms int) {
			for range rooms {
				if _, err := s.rooms.Create(room.Request{}); err != nil {
					t.Fatal(err)
				}
			}
		}
		create(1)
		plain, sdk := s.plain(), s.sdk()
		time.Sleep(2 * time.Second)
		list := decode[lobbymsg.RoomList](t, plain.expect("room_list")[0])
		if len(list.Rooms) != 2 || list.Rooms[0].PlayerCount != 0 || list.Rooms[1].HostName != "full" {
			t.Errorf("a plain client got %+v", list)
		}
		if list = decode[lobbymsg.RoomList](t, sdk.expect("room_list")[0]); list.Total != 3 || list.Rooms[2].Phase != "playing" {
			t.Errorf("an SDK client got %+v", list)
		}
		running.expect()

		create(120)
		plain.send(`{"type":"room_list"}`)
		if list = decode[lobbymsg.RoomList](t, plain.expect("room_list")[0]); len(list.Rooms) != 100 || list.Total != 122 {
			t.Errorf("%d rooms of %d", len(list.Rooms), list.Total)
		}
	})
}

func TestMalformedMessagesGetAnErrorAndChangeNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{}, nil)
		for _, bad := range []string{
			``, `null`, `[]`, `7`, `{}`, `{"type":7}`, `{"type":"create_room"} x`, `{"type":"create_room","data":7}`,
			`{"type":"create_room","data":[]}`, `{"type":"create_room","data":{"playerName":7}}`,
			`{"type":"create_room","data":{"playerName":"a",}}`, `{"type":"room_list","data":"x"}`,
			`{"type":"create_room","data":{"x":` + strings.Repeat("[", 20_000) + `}}`,
		} {
			for _, p := range []*peer{s.plain(), s.sdk()} {
				p.send(bad)
				if e := p.expect("error:bad_message")[0]; decode[lobbymsg.Error](t, e).Message == "" || p.ended != "" {
					t.Errorf("%.50s: got %s and the end %q", bad, e.Data, p.ended)
				}
			}
		}
		if len(s.rooms.Rooms()) != 0 {
			t.Error("a room was made")
		}
	})
}

var validMessages = []string{
	`{"type":"create_room","id":1,"data":{"playerName":"é","kind":"","private":true,"properties":{"a":"b"}}}`,
	`{"type":"join_room","data":{"roomId":"ABCDEFGH","playerName":"x","spectator":true}}`,
	`{"type":"quick_match","data":{"playerName":"x"}}`, `{"type":"resume","data":{"token":"A.B"}}`,
	`{"type":"ready","data":{"ready":true}}`, `{"type":"start_game"}`, `{"type":"leave_room"}`,
	`{"type":"room_list"}`, `{"type":"kick","data":{"playerId":"p1"}}`, `{"type":"ping"}`,
	`{"type":"chat","data":{"text":"h\u00e9 日本"}}`, `{"type":"set_properties","data":{"properties":{"a":"b"}}}`,
	`{"type":"player_input","data":{"dx":1,"dy":0,"aimX":1.5,"aimY":2,"seq":1}}`,
}

func TestCutMessagesAndInvalidTextReachNobodyElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{}, nil)
		peers := s.seated("witness", "sender")
		witness, sender := peers[0], peers[1]
		for _, message := range validMessages {
			for n := range len(message) {
				sender.send(strings.ToValidUTF8(message[:n], ""))
				sender.expect("error:bad_message")
			}
		}
		witness.expect()

		// An escape can spell text that is not valid, though the frame is.
		sender.send(`{"type":"chat","data":{"text":"a\ud800b\u0007"}}`)
		if chat := decode[lobbymsg.Chat](t, witness.expect("chat")[0]); chat.Text != "a\uFFFDb" {
			t.Errorf("the chat is %q", chat.Text)
		}
		sender.send("{\"type\":\"chat\",\"data\":{\"text\":\"\xff\"}}")
		sender.expectEnd(transport.InvalidText)
		named := s.sdk()
		named.send("{\"type\":\"quick_match\",\"data\":{\"playerName\":\"\xc3\"}}")
		named.expectEnd(transport.InvalidText)
		witness.expect("member_left")
	})
}

func FuzzMessages(f *testing.F) {
	for _, message := range validMessages {
		f.Add(message, true)
		f.Add(message, false)
	}
	f.Fuzz(func(t *testing.T, message string, seated bool) {
		synctest.Test(t, func(t *testing.T) {
			s := newSite(t, room.Kind{}, nil)
			witness, sender := s.seated("witness")[0], s.sdk()
			if seated {
				sender.do("quick_match", nil)
			}
			sender.send(message)
			settle()
			sender.read()
			witness.do("ping", nil)
		})
	})
}
