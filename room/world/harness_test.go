package world_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/room/world"
	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/netsim"
)

const period = time.Second / 30

type save struct {
	Items []string `json:"items"`
	Level int      `json:"level"`
	Marks []int    `json:"marks,omitempty"`
}

// field is a game whose only state is the items on its ground.
type field struct {
	site   *site
	ground []string
}

func (f *field) Join(p *room.Player) {
	if f.site.onJoin != nil {
		f.site.onJoin(p)
	}
}

func (*field) Leave(*room.Player, room.Reason)               {}
func (*field) Receive(*room.Player, transport.Message) error { return nil }
func (*field) Tick()                                         {}

type savedField struct{ field }

func (f *savedField) Save() ([]byte, error)   { return json.Marshal(f.ground) }
func (f *savedField) Load(saved []byte) error { return json.Unmarshal(saved, &f.ground) }

func groundOf(r *room.Room) *[]string {
	if saved, ok := r.Game().(*savedField); ok {
		return &saved.ground
	}
	return &r.Game().(*field).ground
}

// site is servers that share a store, and their clients, on a fake clock.
type site struct {
	t    *testing.T
	disk *store.Memory

	// Each server that starts takes these as they are then.
	options     world.Options[save]
	zone, match room.Kind
	unsaveable  bool
	clustered   bool
	onNewGame   func(*room.Room)
	onJoin      func(*room.Player)

	world   *world.World[save]
	players []*player
	turn    chan struct{} // a cluster places one request at a time

	mu      sync.Mutex
	servers []*server
	log     strings.Builder
}

func run(t *testing.T, test func(t *testing.T, s *site)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &site{
			t:       t,
			turn:    make(chan struct{}, 1),
			disk:    &store.Memory{},
			options: world.Options[save]{Zones: []string{"town", "cave"}},
			zone:    room.Kind{Name: "zone"},
			match:   room.Kind{Name: "duel", AutoStart: true, MaxPlayers: 2},
		}
		defer s.stop()
		test(t, s)
	})
}

func (s *site) stop() {
	for _, p := range s.players {
		p.Close()
	}
	for _, v := range s.servers {
		v.terminate()
	}
	time.Sleep(time.Minute)
	if s.t.Failed() {
		s.t.Log(s.logged())
	}
}

func (s *site) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(line)
}

func (s *site) logged() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.String()
}

func (s *site) newGame(r *room.Room) (room.Game, error) {
	if s.onNewGame != nil {
		s.onNewGame(r)
	}
	if s.unsaveable {
		return &field{site: s}, nil
	}
	return &savedField{field{site: s}}, nil
}

// start runs a server. All that run at once share one World, as it keeps nothing between rooms.
func (s *site) start() *server {
	if s.world == nil || !s.clustered {
		s.world = world.New(s.options)
	}
	s.zone.NewGame = s.newGame
	s.match.NewGame = s.newGame
	v := &server{site: s, link: &link{Store: s.disk}, url: fmt.Sprintf("ws://n%d/", len(s.servers))}
	options := &room.Options{Store: v.link, Logger: slog.New(slog.NewTextHandler(s, nil)).With("node", v.url)}
	v.Manager = room.NewManager(options, s.world.Kind(s.zone), s.world.WithSaves(s.match))
	v.lobby = lobby.Handler(v.Manager, nil)
	if s.clustered {
		v.SetStore(nil, v.url)
		s.must(v.SetDirectory(directory{v}))
	}
	s.mu.Lock()
	s.servers = append(s.servers, v)
	s.mu.Unlock()
	s.must(v.Restore(s.t.Context()))
	return v
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) pass(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); {
		time.Sleep(min(d, period))
		synctest.Wait()
		for _, p := range s.players {
			_ = p.Update() // one that has closed says so in Err
		}
		synctest.Wait()
	}
}

func (s *site) until(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); s.pass(period / 4) {
		if time.Now().After(deadline) {
			s.t.Fatalf("still waiting for %s", what)
		}
	}
}

func (s *site) wait(call *client.Call) error {
	s.t.Helper()
	s.until("an answer", call.Done)
	return call.Err()
}

// storedRecord is what an operator sees.
type storedRecord struct {
	Identity string
	Version  int
	Zone     string
	Save     save
	Holder   *struct{ Room string }
}

func nameOf(identity string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(identity))) }

func (s *site) raw(identity string) string {
	value, _, err := s.disk.Get(context.Background(), "saves", nameOf(identity))
	s.must(err)
	return string(value)
}

func (s *site) stored(identity string) (r storedRecord) {
	s.t.Helper()
	s.must(json.Unmarshal([]byte(s.raw(identity)), &r))
	return r
}

func (s *site) put(identity, value string) {
	s.t.Helper()
	ctx := context.Background()
	_, version, err := s.disk.Get(ctx, "saves", nameOf(identity))
	s.must(err)
	_, _, err = s.disk.Put(ctx, "saves", nameOf(identity), []byte(value), version)
	s.must(err)
}

// player is a real client.
type player struct {
	*client.Client
	site *site

	link  *netsim.Conn
	heard []string
}

func (s *site) connect(identity string) *player {
	s.t.Helper()
	p := &player{site: s}
	hear := func(words ...any) { p.heard = append(p.heard, strings.TrimSpace(fmt.Sprintln(words...))) }
	options := &client.Options{
		OnMoved:      func(r *client.Room) { hear("moved", r.Kind, r.Properties["map"]) },
		OnLeft:       func(why transport.Reason) { hear("left", string(why)) },
		OnChat:       func(_ client.Member, text string) { hear("chat", text) },
		OnEnd:        func(result []byte) { hear("end", string(result)) },
		OnConnection: func(state client.State, _ transport.Reason) { hear(state) },
	}
	options.Dial = func(_ context.Context, url string, _ *transport.DialOptions) (transport.Conn, error) {
		conn, err := s.dial(url, identity, lobby.Protocol)
		if err != nil {
			return nil, err
		}
		p.link = netsim.Wrap(conn, netsim.Options{})
		return p.link, nil
	}
	var err error
	p.Client, err = client.Dial(s.t.Context(), "home", options)
	s.must(err)
	s.players = append(s.players, p)
	return p
}

func (s *site) login(identity string) *player {
	s.t.Helper()
	p := s.connect(identity)
	s.must(s.wait(p.QuickMatch(client.Request{})))
	return p
}

func (p *player) zone() string { return p.Room().Properties["map"] }

func (p *player) expect(want ...string) {
	p.site.t.Helper()
	expect(p.site.t, "what the client heard", p.heard, want)
	p.heard = nil
}

// do runs f on the goroutine of the player's room.
func (p *player) do(f func(r *room.Room, me *room.Player)) {
	s := p.site
	s.t.Helper()
	v := s.serverOf(p.Room().ID)
	if v == nil {
		s.t.Fatal("no server has the player's room")
	}
	r := v.Room(p.Room().ID)
	s.must(r.Post(func() { f(r, p.in(r)) }))
	synctest.Wait()
}

func (p *player) in(r *room.Room) *room.Player {
	for _, member := range r.Members() {
		if member.ID() == p.Room().PlayerID {
			return member
		}
	}
	return nil
}

func (p *player) change(f func(*save)) {
	p.do(func(_ *room.Room, me *room.Player) { f(p.site.world.Save(me)) })
}

func (p *player) save() (now save) {
	p.change(func(s *save) { now = *s })
	return now
}

func (p *player) move(zone string) {
	s := p.site
	s.t.Helper()
	was := p.Room().PlayerID
	p.do(func(_ *room.Room, me *room.Player) {
		s.world.Move(zone, nil, func(err error) { s.t.Errorf("the move failed: %v", err) }, me)
	})
	s.until("the move", func() bool { return p.Room() == nil || p.Room().PlayerID != was })
}

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
