package roomtest

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing/synctest"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/transport"
)

// CheckRestore finds state that the game forgot to save. It restores a copy of the
// server from a checkpoint, and runs both for that many ticks, with each client
// holding its last [SetInput]. The error names the first thing that a client would
// see differently: an entity, the room-wide state, an event, a cell, or the game's
// end. Of a game that is no match, it compares what Save returns.
//
// The game must not draw on the clock or on unsaved randomness. Call it last in a
// test: the clients give their seats to stand-ins, and are paused.
func (s *Server) CheckRestore(ticks int) error {
	s.t.Helper()
	original := s.withStore()
	for _, c := range s.clients {
		c.Paused = true
		c.Link().Cut()
	}
	s.Step(2) // so that in both copies every player drops, and then resumes

	// The copy starts on a beat, and takes its checkpoint before the next.
	copied := &disk{}
	s.sleepToBeat()
	restored := newProcess(s.t, s.kind, copied)
	defer func() { s.check(restored.shutDown()) }()
	time.Sleep(s.period / 8)
	err := s.checkpointAll(original)
	if err != nil {
		return err
	}
	s.check(original.plug.copyTo(s.t.Context(), copied))
	s.check(restored.rooms.Restore(s.t.Context()))

	var pairs [][2]*standIn
	for _, c := range s.clients {
		if c.Room() != nil {
			pairs = append(pairs, [2]*standIn{newStandIn(c, original), newStandIn(c, restored)})
		}
	}
	for tick := 1; tick <= ticks; tick++ {
		time.Sleep(s.period)
		synctest.Wait()
		for _, pair := range pairs {
			difference := firstDifference(pair[0].observe(), pair[1].observe())
			if difference != "" {
				return fmt.Errorf("roomtest: %d ticks after the restore, %s", tick, difference)
			}
		}
	}
	return nil
}

func (s *Server) checkpointAll(from *process) error {
	for _, info := range from.rooms.Rooms() {
		r := from.rooms.Room(info.ID)
		outcome := make(chan error, 1)
		s.check(r.Post(func() { r.Checkpoint(func(err error) { outcome <- err }) }))
		synctest.Wait()
		if len(outcome) == 0 {
			return fmt.Errorf("roomtest: room %s closed while it was being saved", info.ID)
		}
		if err := <-outcome; err != nil {
			return fmt.Errorf("roomtest: room %s cannot be saved: %w", info.ID, err)
		}
	}
	return nil
}

// A standIn plays in a client's seat, and notes all that it is sent.
type standIn struct {
	client *Client
	rooms  *room.Manager
	conn   transport.Conn
	game   *netcode.Client
	began  time.Time
	seen   map[string]string // in this tick, by what it is
}

func newStandIn(c *Client, p *process) *standIn {
	far, near := transport.Pipe(&transport.PipeOptions{Protocol: lobby.Protocol})
	in := &standIn{client: c, rooms: p.rooms, conn: near, began: time.Now()}
	in.game = netcode.NewClient(&netcode.ClientOptions{
		Send: func(message []byte) { _ = near.Send(transport.Message{Data: message}) }, // observe meets any error
		OnMap: func(_ uint64, data []byte) error {
			in.seen["the map"] = describeMap(data)
			return nil
		},
		OnCells: func(_ uint64, changes []netcode.CellChange) { in.seen["the changed cells"] += fmt.Sprint(changes) },
		OnEvent: func(_ uint64, name string, v netcode.Value) { in.seen["the event "+name] += fmt.Sprint(v.Map()) },
	})
	if c.script.setInput != nil {
		c.server.check(c.script.setInput(in.game))
	}
	p.lobby.Serve(far, c.script.identity)
	resume, err := lobbymsg.Encode("resume", 0, lobbymsg.Seat{Token: *c.script.seatToken.Load()})
	c.server.check(err)
	c.server.check(near.Send(transport.Message{Text: true, Data: resume}))
	c.server.check(near.Flush())
	synctest.Wait()
	return in
}

// observe runs one frame.
func (in *standIn) observe() map[string]string {
	in.seen = map[string]string{}
	now := time.Since(in.began)
	isMatch := in.observeServer()
	err := in.conn.Poll(func(m transport.Message) bool {
		if m.Text {
			in.observeText(m.Data)
		} else if isMatch {
			in.client.server.check(in.game.Receive(now, m.Data))
		}
		return true
	})
	in.game.Update(now)
	_ = in.conn.Flush() // the next Poll meets the same error
	synctest.Wait()
	if err != nil {
		in.seen["the connection's end"] = err.Error()
	}
	if in.game.Playing() {
		in.seen["the room-wide state"] = fmt.Sprint(in.game.State().Map())
		for e := range in.game.Known() {
			in.seen[fmt.Sprintf("the %s %d", e.Kind(), e.ID())] = fmt.Sprint(e.Latest().Map())
		}
	}
	return in.seen
}

func (in *standIn) observeText(text []byte) {
	kind, data := parseMessage(text)
	switch kind {
	case "game_ended": // its number differs on purpose, so that clients do not take it for a repeat
		var end struct{ Result json.RawMessage }
		in.client.server.check(json.Unmarshal(data, &end))
		in.seen["the game's end"] += "the result " + string(end.Result)
	case "left", "error":
		in.seen["the message "+kind] += string(data)
	}
}

// observeServer looks at a game whose messages this package cannot read.
func (in *standIn) observeServer() (isMatch bool) {
	r := in.rooms.Room(in.client.Room().ID)
	if r == nil {
		return false
	}
	_ = r.Post(func() { // a room that has closed tells its clients
		isMatch = match.Of(r) != nil
		if saver, saves := r.Game().(room.Saver); saves && !isMatch {
			saved, err := saver.Save()
			in.seen["the saved game"] = fmt.Sprintf("%q %v", saved, err)
		}
	})
	synctest.Wait()
	return isMatch
}

// describeMap starts with what a person can read, and ends with the bytes, which hold the rest.
func describeMap(data []byte) string {
	var grid gridmap.Map
	if grid.UnmarshalBinary(data) != nil {
		return fmt.Sprintf("%x", data)
	}
	return fmt.Sprintf("%d x %d\n%s\n%x", grid.Width(), grid.Height(), &grid, data)
}

func firstDifference(original, restored map[string]string) string {
	both := maps.Clone(original)
	maps.Copy(both, restored)
	for _, what := range slices.Sorted(maps.Keys(both)) {
		if original[what] != restored[what] {
			return fmt.Sprintf("%s is\n\t%s\nand with no restore it is\n\t%s", what, brief(restored[what]), brief(original[what]))
		}
	}
	return ""
}

func brief(seen string) string {
	if seen == "" {
		return "missing"
	}
	return fmt.Sprintf("%.500s", strings.TrimPrefix(seen, "map"))
}

func parseMessage(text []byte) (kind string, data []byte) {
	var message struct {
		Type string          `json:"type"`
		Data json.RawMessage `json:"data"`
	}
	_ = json.Unmarshal(text, &message) // a game's own text has no type
	return message.Type, message.Data
}

// tokenTap is the server's end of a client's connection. It notes each seat token.
type tokenTap struct {
	transport.Conn
	client *Client
}

func (t tokenTap) Send(m transport.Message) error {
	if m.Text && bytes.Contains(m.Data, []byte(`"seat"`)) {
		var seat struct{ Token string }
		if kind, data := parseMessage(m.Data); kind == "seat" && json.Unmarshal(data, &seat) == nil {
			t.client.script.seatToken.Store(&seat.Token)
		}
	}
	return t.Conn.Send(m)
}
