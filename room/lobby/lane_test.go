package lobby_test

import (
	"bytes"
	"testing"
	"testing/synctest"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/lane"
)

// echoGame sends each message back.
type echoGame struct{}

func (echoGame) Join(*room.Player)               {}
func (echoGame) Leave(*room.Player, room.Reason) {}
func (echoGame) Tick()                           {}

func (echoGame) Receive(p *room.Player, m transport.Message) error {
	p.Send(m)
	return nil
}

func TestLanesLeaveAGamesOwnProtocolAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lanes, _ := lane.InMemory(&lane.Options{Always: true})
		kind := room.Kind{AutoStart: true, NewGame: func(*room.Room) (room.Game, error) { return echoGame{}, nil }}
		ada := newSite(t, kind, &lobby.Options{Lanes: lanes}).seated("Ada")[0]
		settle()
		ada.take()
		var sent, got []byte
		for first := range byte(64) {
			ada.sendRaw(transport.Message{Data: []byte{first}})
			sent = append(sent, first)
		}
		settle()
		err := ada.conn.Poll(func(m transport.Message) bool {
			got = append(got, m.Data...)
			return true
		})
		if err != nil || !bytes.Equal(got, sent) {
			t.Errorf("got %v and %v", got, err)
		}
	})
}
