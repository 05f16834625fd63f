package cluster

import (
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

// startConfigured starts NATS with one account, given the settings of the server, the account and its user.
func startConfigured(t *testing.T, forServer, forAccount, forUser string) *broker {
	dir := t.TempDir()
	file := filepath.Join(dir, "nats.conf")
	must(t, os.WriteFile(file, fmt.Appendf(nil, `
		listen: "127.0.0.1:-1"
		jetstream { store_dir: %q }
		no_auth_user: game
		%s
		accounts { GAME { %s
			users: [{ user: game, password: game
				%s }] } }`, dir, forServer, forAccount, forUser), 0o600))
	options, err := server.ProcessConfigFile(file)
	must(t, err)
	options.NoLog, options.NoSigs = true, true
	s, err := server.NewServer(options)
	must(t, err)
	s.Start()
	t.Cleanup(func() {
		s.Shutdown()
		s.WaitForShutdown()
	})
	until(t, "NATS starts", func() bool { return s.ReadyForConnections(time.Second) })
	return &broker{Server: s, t: t, url: s.ClientURL()}
}

func (b *broker) makeBucket(name string, ttl time.Duration) jetstream.KeyValue {
	conn, err := nats.Connect(b.url)
	must(b.t, err)
	b.t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	must(b.t, err)
	bucket, err := js.CreateKeyValue(patient(b.t), jetstream.KeyValueConfig{Bucket: name, TTL: ttl})
	must(b.t, err)
	return bucket
}

func (l *logBuffer) options() room.Options {
	return room.Options{Logger: slog.New(slog.NewTextHandler(l, nil)), IdleTimeout: patience}
}

func TestNoInputIsTooLargeForNATS(t *testing.T) {
	t.Parallel()
	huge := strings.Repeat("x", 40<<10)
	for name, b := range map[string]*broker{
		"server":  startConfigured(t, "max_payload: 32KB", "jetstream: enabled", ""),
		"account": startConfigured(t, "", "jetstream: enabled, limits { max_payload: 32KB }", ""),
	} {
		t.Run(name, func(t *testing.T) {
			nodes := startNodes(t, b, 2, nodeOptions{lobby: lobby.Options{Auth: func(r *http.Request) (room.Identity, error) {
				if lobby.Token(r) == "decorated" {
					return room.Identity{Claims: map[string]string{"medals": huge}}, nil
				}
				return room.Identity{}, nil
			}}})
			first := nodes[0].link.Load()
			id := nodes[1].open(t, room.Request{})
			c := dialSDK(t, nodes[0].url, "")
			c.refused(c.Join(huge, ""), room.NotFound)
			c.refused(c.Resume(huge+".token"), room.BadToken)
			c.refused(c.QuickMatch(client.Request{Kind: huge}), room.BadMessage)
			c.refused(c.Create(client.Request{Properties: map[string]string{"map": huge}}), room.BadMessage)
			c.do(c.Join(id, huge))
			if got := c.Room().Members[0].Name; got != huge[:32] {
				t.Errorf("the name is %q", got)
			}
			dialRaw(t, nodes[0].url, nil).join(id)
			padded := dialSDK(t, nodes[0].url, "")
			padded.do(padded.Join(strings.Repeat(" ", 40<<10)+id, ""))
			decorated := dialSDK(t, nodes[0].url, "decorated")
			decorated.refused(decorated.Join(id, ""), transport.TooLarge)
			decorated.refused(decorated.QuickMatch(client.Request{}), transport.TooLarge)
			if !first.IsConnected() || first.Stats().Reconnects > 0 {
				t.Error("the connection to NATS broke")
			}
		})
	}
}

func TestAClosedConnectionIsDialledAgain(t *testing.T) {
	t.Parallel()
	a, b := startPair(t)
	a.link.Load().Close()
	id := a.open(t, room.Request{})
	c := dialSDK(t, b.url, "")
	c.lists(id)
	c.do(c.Join(id, ""))
}

func TestANodeStartsWhileNATSIsDownAndJoinsLater(t *testing.T) {
	t.Parallel()
	broker, log := startNATS(t), &logBuffer{}
	broker.stop()
	early := startNode(t, broker, nodeOptions{rooms: log.options()})
	startNode(t, broker, nodeOptions{}).stop()
	host := dialSDK(t, early.url, "")
	host.do(host.QuickMatch(client.Request{}))
	if !log.has("NATS cannot be reached") {
		t.Error("nothing was logged")
	}
	broker.start()
	guest := dialSDK(t, startNode(t, broker, nodeOptions{}).url, "")
	guest.lists(host.Room().ID)
	guest.do(guest.Join(host.Room().ID, ""))
}

func TestTheAccountThatTheManualDescribesIsEnough(t *testing.T) {
	t.Parallel()
	b := startConfigured(t, "", "jetstream { max_mem: 65MB, max_file: 256MB, max_streams: 3, max_bytes_required: true }", `permissions {
		subscribe: ["_INBOX.>", "gridtick.node.*"]
		publish: ["_INBOX.>", "gridtick.node.*", "$JS.API.>", "$JS.FC.>", "$KV.gridtick_directory.>", "$KV.gridtick_locks.>",
			"gridtick.store.>"] }`)
	nodes := startNodes(t, b, 2, nodeOptions{})
	put(t, nodes[0].store, "a", "value", 0)
	first, second := dialSDK(t, nodes[0].url, ""), dialSDK(t, nodes[1].url, "")
	first.do(first.QuickMatch(client.Request{}))
	second.lists(first.Room().ID)
	second.do(second.QuickMatch(client.Request{}))
	if first.Room().ID != second.Room().ID {
		t.Error("the players were not matched")
	}
}

func TestJoinSaysWhatTheAccountLacks(t *testing.T) {
	t.Parallel()
	wantAdvice := func(t *testing.T, b *broker, advice string) {
		options := &Options{PublicURL: "ws://127.0.0.1:1/", pace: steadyPace}
		options.pace.answer = time.Second
		node, err := Join(t.Context(), b.url, newManager(room.Options{}), options)
		if err == nil {
			node.Close()
		}
		if err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("got %v, want %q", err, advice)
		}
	}
	for _, denied := range [][2]string{
		{"subscribe", "_INBOX.>"}, {"publish", "_INBOX.>"}, {"subscribe", "gridtick.node.*"}, {"publish", "gridtick.node.*"},
		{"publish", "$JS.API.>"}, {"publish", "$KV.gridtick_directory.>"}, {"publish", "$KV.gridtick_locks.>"},
	} {
		t.Run(denied[0]+" "+denied[1], func(t *testing.T) {
			t.Parallel()
			user := fmt.Sprintf("permissions { %s { deny: [%q] } }", denied[0], denied[1])
			wantAdvice(t, startConfigured(t, "", "jetstream: enabled", user), "let this NATS user")
		})
	}
	wantAdvice(t, startConfigured(t, "", "jetstream { max_mem: 1MB, max_bytes_required: true }", ""), "64 MiB in memory")
	forgetful := startNATS(t)
	forgetful.makeBucket("gridtick_directory", time.Minute)
	wantAdvice(t, forgetful, "set its TTL")
}

func TestADeadNodesLockLapsesInABucketWithNoTTL(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	_, err := broker.makeBucket("gridtick_locks", 0).PutString(patient(t), lockKey("four"), "a dead node")
	must(t, err)
	c := dialSDK(t, startNode(t, broker, nodeOptions{Options: Options{pace: mortalPace}}).url, "")
	c.do(c.QuickMatch(client.Request{}))
}
