package lobby_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// The flood is within the transport's limits, but each request of it is news for the whole room.
func TestAFloodOfRequestsDoesNotDropTheRoomsOtherMembers(t *testing.T) {
	const join = `{"type":"join_room","data":{"roomId":"%s"}}`
	for name, round := range map[string]func(p *peer, id string){
		"ready": func(p *peer, _ string) { p.send(`{"type":"ready"}`) },
		"leave and join": func(p *peer, id string) {
			p.send(`{"type":"leave_room"}`)
			p.send(fmt.Sprintf(join, id))
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newSite(t, room.Kind{}, nil)
				s.limits = transport.Limits{MaxBacklog: 256 << 10}
				slow, flooder := s.plain(), s.plain()
				slow.send(`{"type":"create_room"}`)
				slow.expect("room_state")
				flooder.send(fmt.Sprintf(join, slow.state.RoomID))
				var last []lobbymsg.Envelope
				for range 1500 {
					round(flooder, slow.state.RoomID)
					synctest.Wait()
					last = flooder.take()
				}
				if slow.read(); slow.ended != "" {
					t.Fatalf("the other member was dropped with %q", slow.ended)
				}
				if code := decode[lobbymsg.Error](t, last[len(last)-1]).Code; code != string(transport.RateLimited) {
					t.Errorf("the flooder's last answer is %q", code)
				}

				time.Sleep(time.Second)
				round(flooder, slow.state.RoomID)
				settle()
				if last = flooder.take(); last[len(last)-1].Type != "room_state" {
					t.Errorf("after a pause it got %s", last[len(last)-1].Data)
				}
			})
		})
	}
}
