package cluster

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

// patience is how long a test waits for what must happen. Only a failing test waits it out.
const patience = time.Minute

// steadyPace is quick, but no stall of a loaded machine makes a lease lapse.
var steadyPace = pace{
	poll: 10 * time.Millisecond, beat: 50 * time.Millisecond, lease: patience, keep: time.Hour,
	answer: patience, request: patience, knock: patience, sweep: time.Hour, linger: 2 * time.Second,
}

// mortalPace is for the tests that wait for a lease to lapse.
var mortalPace = pace{
	poll: 10 * time.Millisecond, beat: 50 * time.Millisecond, lease: 1500 * time.Millisecond, keep: time.Hour,
	answer: 5 * time.Second, request: patience, knock: time.Second, sweep: time.Hour, linger: 2 * time.Second,
}

func TestMain(m *testing.M) {
	if url := os.Getenv(beNode); url != "" {
		serveAsProcess(url)
		return
	}
	if settings := os.Getenv(beServer); settings != "" {
		serveUntilSignal(settings)
		return
	}
	goleak.VerifyTestMain(m)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func until(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

func patient(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

// broker is a real NATS server that can be restarted on its port.
type broker struct {
	*server.Server
	t    testing.TB
	port int
	url  string
}

func startNATS(t testing.TB) *broker {
	b := &broker{t: t, port: server.RANDOM_PORT}
	b.start()
	b.port, b.url = b.Addr().(*net.TCPAddr).Port, b.ClientURL()
	t.Cleanup(b.stop)
	return b
}

// start begins with no data, as after the loss of a machine.
func (b *broker) start() {
	dir, err := os.MkdirTemp("", "nats") // t.TempDir would go before a restarted server stops
	must(b.t, err)
	until(b.t, "NATS starts", func() bool { // after a restart, another socket may have the port for a moment
		b.Server, err = server.NewServer(&server.Options{
			Host: "127.0.0.1", Port: b.port, JetStream: true, StoreDir: dir, NoSigs: true, NoLog: true,
		})
		must(b.t, err)
		if b.Start(); b.ReadyForConnections(10 * time.Second) {
			return true
		}
		b.Shutdown()
		return false
	})
}

func (b *broker) stop() {
	config := b.JetStreamConfig()
	b.Shutdown()
	b.WaitForShutdown()
	if config != nil {
		must(b.t, os.RemoveAll(strings.TrimSuffix(config.StoreDir, server.JetStreamStoreDir)))
	}
}

// chatter is a game for plain clients: it sends a tick message each tick, and
// obeys the types "echo", "end" and "expel". SDK clients get nothing from it.
type chatter struct{ r *room.Room }

func (chatter) Join(*room.Player)               {}
func (chatter) Leave(*room.Player, room.Reason) {}

func (g chatter) Tick() {
	for _, p := range g.r.Members() {
		if p.Protocol() == "" {
			p.Send(transport.Message{Text: true, Data: []byte(`{"type":"tick"}`)})
		}
	}
}

func (g chatter) Receive(p *room.Player, m transport.Message) error {
	switch text := string(m.Data); {
	case strings.Contains(text, `"echo"`):
		p.Send(m)
	case strings.Contains(text, `"end"`):
		g.r.End(nil)
	case strings.Contains(text, `"expel"`):
		p.Disconnect("cheating")
	default:
		return room.UnknownType
	}
	return nil
}

func newManager(opts room.Options, more ...room.Kind) *room.Manager {
	if opts.Logger == nil {
		opts.Logger = slog.New(slog.DiscardHandler)
	}
	newGame := func(r *room.Room) (room.Game, error) { return chatter{r}, nil }
	return room.NewManager(&opts, append([]room.Kind{
		{Name: "four", NewGame: newGame, MaxSpectators: 1, ResumeWindow: patience},
		{Name: "duel: 1 v 1", NewGame: newGame, MaxPlayers: 2, MinPlayers: 2, AutoStart: true},
		{Name: "world", NewGame: newGame, MaxPlayers: 100, Persistent: true},
		{Name: "bots", NewGame: newGame, MaxPlayers: 2, Persistent: true, Bots: 2},
	}, more...)...)
}

// testNode is a whole server on a loopback port.
type testNode struct {
	*Node
	url  string
	stop func()
}

type nodeOptions struct {
	Options
	rooms room.Options
	lobby lobby.Options
	addr  string
	kinds []room.Kind // beside those of newManager
}

func launch(natsURL string, o nodeOptions) (*testNode, error) {
	if o.addr == "" {
		o.addr = "127.0.0.1:0"
	}
	listener, err := net.Listen("tcp", o.addr)
	if err != nil {
		return nil, err
	}
	if o.PublicURL == "" {
		o.PublicURL = "ws://" + listener.Addr().String() + "/"
	}
	if o.pace == (pace{}) {
		o.pace = steadyPace
	}
	rooms := newManager(o.rooms, o.kinds...)
	node, err := Join(context.Background(), natsURL, rooms, &o.Options)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	web := &http.Server{Handler: lobby.Handler(rooms, &o.lobby), ReadHeaderTimeout: patience}
	go web.Serve(listener) //nolint:errcheck // it ends with Close
	return &testNode{node, "ws://" + listener.Addr().String() + "/", sync.OnceFunc(func() {
		_ = web.Close()
		_ = rooms.Shutdown(context.Background()) // it fails only with its context
		node.Close()
	})}, nil
}

func startNode(t testing.TB, b *broker, o nodeOptions) *testNode {
	t.Helper()
	n, err := launch(b.url, o)
	must(t, err)
	t.Cleanup(n.stop)
	return n
}

// startNodes returns once the nodes know each other.
func startNodes(t testing.TB, b *broker, count int, o nodeOptions) []*testNode {
	t.Helper()
	nodes := make([]*testNode, count)
	for i := range nodes {
		nodes[i] = startNode(t, b, o)
	}
	meet(t, count, nodes...)
	return nodes
}

func startPair(t testing.TB) (a, b *testNode) {
	t.Helper()
	nodes := startNodes(t, startNATS(t), 2, nodeOptions{})
	return nodes[0], nodes[1]
}

func meet(t testing.TB, size int, nodes ...*testNode) {
	t.Helper()
	for _, n := range nodes {
		until(t, "the nodes know each other", func() bool {
			peers, _ := n.view.peers()
			return n.online() != nil && len(peers) == size-1
		})
	}
}

// open makes a room on this very node.
func (n *testNode) open(t testing.TB, req room.Request) string {
	t.Helper()
	r, err := n.rooms.Create(req)
	must(t, err)
	return r.ID()
}

// load makes the node busier than any other in a test.
func (n *testNode) load(t testing.TB) {
	for range 50 {
		n.open(t, room.Request{Private: true})
	}
}

// identities returns who is in one of the node's rooms.
func (n *testNode) identities(t testing.TB, roomID string) []room.Identity {
	t.Helper()
	r := n.rooms.Room(roomID)
	if r == nil {
		t.Fatalf("the node has no room %s", roomID)
	}
	result := make(chan []room.Identity, 1)
	must(t, r.Post(func() {
		var all []room.Identity
		for _, p := range r.Members() {
			all = append(all, p.Identity())
		}
		result <- all
	}))
	return <-result
}
