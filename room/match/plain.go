package match

import (
	"fmt"

	"github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// Plain serves the clients that asked for no subprotocol, in the same match as the others. Each function that is nil has
// a default, so any game can be played in JSON: the client gets game_started and then game_state each tick, and sends
// player_input, as docs/lobby.md shows. Set the functions to give those messages a shape of your own; they send with
// [room.Player.Send], and honour the view by ranging over [Player.Visible].
type Plain[I any] struct {
	// Start sends the first message, at the end of the tick in which the client joined or resumed.
	Start func(p *Player)
	// State sends one tick's state, also straight after Start. It is skipped while the client is backed up.
	State func(p *Player)
	// Receive gets each text message that the lobby does not know, from any client, as the whole envelope. It calls push
	// for an input. The input is clamped, quantised and queued like any other, unless its sequence number is not above
	// the last. An error goes to the client, and should be or wrap [room.BadMessage] or [room.UnknownType].
	Receive func(p *Player, message []byte, push func(seq uint64, input I)) error
}

func (h *Plain[I]) fillIn(m *Match) {
	if h.Start == nil {
		h.Start = sendStart
	}
	if h.State == nil {
		var encoder *jsonEncoder
		h.State = func(p *Player) {
			if encoder == nil {
				encoder = newJSONEncoder(m.server)
			}
			snapshot, err := encoder.snapshot(p.peer)
			sendJSON(p, "game_state", json.RawMessage(snapshot), err)
		}
	}
	if h.Receive == nil {
		h.Receive = receiveInput[I]
	}
}

func (h *Plain[I]) update(p *Player) {
	if !p.greeted {
		p.greeted = true
		h.Start(p)
	}
	h.State(p)
}

func sendStart(p *Player) {
	rows := [][]int{}
	if grid := p.match.Map(); grid != nil {
		for y := range grid.Height() {
			rows = append(rows, make([]int, grid.Width()))
			for x := range grid.Width() {
				rows[y][x] = int(grid.At(x, y))
			}
		}
	}
	sendJSON(p, "game_started", map[string]any{"playerId": p.ID(), "tickRate": p.Room().TickRate(), "mapData": rows}, nil)
}

func sendJSON(p *Player, messageType string, data any, err error) {
	var message []byte
	if err == nil {
		message, err = lobbymsg.Encode(messageType, 0, data)
	}
	if err != nil {
		p.Room().Logger().Error("message not encoded", "type", messageType, "error", err)
		return
	}
	p.Send(transport.Message{Text: true, Data: message})
}

func receiveInput[I any](_ *Player, message []byte, push func(uint64, I)) error {
	var envelope lobbymsg.Envelope
	if err := json.Unmarshal(message, &envelope); err != nil {
		return room.BadMessage
	}
	if envelope.Type != "player_input" {
		return room.UnknownType
	}
	seq, input, err := parseInput[I](envelope.Data)
	if err != nil {
		return fmt.Errorf("%w: %w", room.BadMessage, err)
	}
	push(seq, input)
	return nil
}
