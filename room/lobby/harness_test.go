package lobby_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	json "github.com/goccy/go-json"
	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const period = time.Second / 30

// site is a lobby whose games write their callbacks down.
type site struct {
	t      *testing.T
	rooms  *room.Manager
	lobby  *lobby.Lobby
	tick   func(*room.Room) // set it before a game starts
	limits transport.Limits

	mu    sync.Mutex
	calls []string
	log   strings.Builder
}

func newSite(t *testing.T, kind room.Kind, opts *lobby.Options) *site {
	s := &site{t: t}
	if kind.NewGame == nil {
		kind.NewGame = func(r *room.Room) (room.Game, error) { return recorder{s, r}, nil }
	}
	logger := slog.New(slog.NewTextHandler(s, &slog.HandlerOptions{Level: slog.LevelDebug}))
	// Some tests run in real time, and must not depend on how busy the machine is.
	s.rooms = room.NewManager(&room.Options{Logger: logger, AllowOverload: true}, kind)
	s.lobby = lobby.Handler(s.rooms, opts)
	t.Cleanup(func() {
		if err := s.rooms.Shutdown(context.Background()); err != nil {
			t.Error(err)
		}
		if strings.Contains(s.logged(), "panicked") {
			t.Error(s.logged())
		}
	})
	return s
}

func (s *site) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(p)
}

func (s *site) logged() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.String()
}

func (s *site) note(words ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, strings.TrimSpace(fmt.Sprintln(words...)))
}

// takeCalls returns the games' callbacks since it was last called.
func (s *site) takeCalls() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	calls := s.calls
	s.calls = nil
	return calls
}

func (s *site) expectCalls(want ...string) {
	s.t.Helper()
	settle()
	if got := s.takeCalls(); !slices.Equal(got, want) {
		s.t.Fatalf("the game saw %q, want %q", got, want)
	}
}

type recorder struct {
	site *site
	room *room.Room
}

func (g recorder) Join(p *room.Player)                   { g.site.note("join", p.Name()) }
func (g recorder) Leave(p *room.Player, why room.Reason) { g.site.note("leave", p.Name(), why) }
func (g recorder) Drop(p *room.Player, why room.Reason)  { g.site.note("drop", p.Name(), why) }
func (g recorder) Resume(p *room.Player)                 { g.site.note("resume", p.Name()) }

func (g recorder) Tick() {
	if g.site.tick != nil {
		g.site.tick(g.room)
	}
}

func (g recorder) Receive(p *room.Player, m transport.Message) error {
	switch {
	case strings.Contains(string(m.Data), `"win"`):
		g.room.End(map[string]string{"winner": p.Name()})
	case !m.Text || strings.Contains(string(m.Data), `"player_input"`):
		g.site.note("input", p.Name())
	default:
		return room.UnknownType
	}
	return nil
}

// settle lets a playing room read, and answer.
func settle() {
	time.Sleep(2 * period)
	synctest.Wait()
}

// peer is a client that speaks raw JSON.
type peer struct {
	t      *testing.T
	conn   transport.Conn
	unread []lobbymsg.Envelope
	ended  room.Reason
	token  string
	state  lobbymsg.RoomState
}

func (s *site) connect(protocol string, identity room.Identity) *peer {
	server, client := transport.Pipe(&transport.PipeOptions{Protocol: protocol, Limits: s.limits})
	s.lobby.Serve(server, identity)
	p := &peer{t: s.t, conn: client}
	synctest.Wait()
	p.take()
	return p
}

func (s *site) plain() *peer { return s.connect("", room.Identity{}) }
func (s *site) sdk() *peer   { return s.connect(lobby.Protocol, room.Identity{}) }

// seated returns SDK clients with those names in one room, with nothing unread.
func (s *site) seated(names ...string) []*peer {
	var peers []*peer
	for _, name := range names {
		p := s.sdk()
		p.do("quick_match", lobbymsg.Enter{PlayerName: name})
		peers = append(peers, p)
	}
	for _, p := range peers {
		p.take()
	}
	return peers
}

func (p *peer) sendRaw(m transport.Message) {
	_ = p.conn.Send(m) // an ended connection shows in p.ended
	_ = p.conn.Flush()
}

func (p *peer) send(text string) { p.sendRaw(transport.Message{Text: true, Data: []byte(text)}) }

func (p *peer) request(messageType string, data any) {
	encoded, err := lobbymsg.Encode(messageType, 1, data)
	if err != nil {
		p.t.Error(err)
	}
	p.send(string(encoded))
}

func (p *peer) read() {
	err := p.conn.Poll(func(m transport.Message) bool {
		var e lobbymsg.Envelope
		if !m.Text {
			e.Type = "binary"
		} else if !utf8.Valid(m.Data) || json.Unmarshal(m.Data, &e) != nil {
			p.t.Errorf("the server sent %q", m.Data)
		}
		switch e.Type {
		case "seat":
			p.token = decode[lobbymsg.Seat](p.t, e).Token
		case "room_state":
			p.state = decode[lobbymsg.RoomState](p.t, e)
		}
		p.unread = append(p.unread, e)
		return true
	})
	p.ended = transport.ReasonOf(err)
	_ = p.conn.Flush()
}

func (p *peer) take() []lobbymsg.Envelope {
	p.read()
	unread := p.unread
	p.unread = nil
	return unread
}

// expect checks the types of all unread messages, an error's as "error:code",
// and returns the messages.
func (p *peer) expect(want ...string) []lobbymsg.Envelope {
	p.t.Helper()
	settle()
	messages := p.take()
	var got []string
	for _, e := range messages {
		if e.Type == "error" {
			e.Type += ":" + decode[lobbymsg.Error](p.t, e).Code
		}
		got = append(got, e.Type)
	}
	if !slices.Equal(got, want) {
		p.t.Fatalf("got %q, want %q", got, want)
	}
	return messages
}

// outcome makes a request, and returns "ok" or the error's code.
func (p *peer) outcome(messageType string, data any) string {
	p.request(messageType, data)
	settle()
	return p.answer()
}

func (p *peer) answer() string {
	for _, e := range p.take() {
		switch {
		case string(e.ID) != "1":
		case e.Type == "error":
			return decode[lobbymsg.Error](p.t, e).Code
		default:
			return e.Type
		}
	}
	return "no answer"
}

func (p *peer) do(messageType string, data any) {
	p.t.Helper()
	p.refused("ok", messageType, data)
}

func (p *peer) refused(want room.Reason, messageType string, data any) {
	p.t.Helper()
	if got := p.outcome(messageType, data); got != string(want) {
		p.t.Fatalf("%s: got %s, want %s", messageType, got, string(want))
	}
}

func (p *peer) expectEnd(want room.Reason) {
	p.t.Helper()
	settle()
	if p.read(); p.ended != want {
		p.t.Fatalf("the connection's end is %q, want %q", p.ended, want)
	}
}

func decode[T any](t *testing.T, e lobbymsg.Envelope) T {
	t.Helper()
	var value T
	if err := json.Unmarshal(e.Data, &value); err != nil {
		t.Errorf("%s: %v in %s", e.Type, err, e.Data)
	}
	return value
}
