package cluster

import (
	"bytes"
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
)

func startWithoutJetStream(t *testing.T) *server.Server {
	bare, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true})
	must(t, err)
	bare.Start()
	t.Cleanup(bare.Shutdown)
	until(t, "NATS starts", func() bool { return bare.ReadyForConnections(time.Second) })
	return bare
}

func TestJoinWaitsForAJetStreamThatDoesNotAnswerYet(t *testing.T) {
	t.Parallel()
	dir, bare := t.TempDir(), startWithoutJetStream(t)
	conn, err := nats.Connect(bare.ClientURL())
	must(t, err)
	defer conn.Close()
	unanswered, err := conn.SubscribeSync("$JS.API.STREAM.INFO.*")
	must(t, err)
	must(t, conn.Flush())
	options := &Options{PublicURL: "ws://127.0.0.1:1/", pace: steadyPace}
	options.pace.answer = time.Second
	joined := make(chan error, 1)
	go func() {
		node, err := Join(t.Context(), bare.ClientURL(), newManager(room.Options{}), options)
		if err == nil {
			node.Close()
		}
		joined <- err
	}()
	_, err = unanswered.NextMsg(patience)
	must(t, err)
	must(t, bare.EnableJetStream(&server.JetStreamConfig{StoreDir: dir}))
	must(t, <-joined)
}

func TestJoinSaysWhatIsWrongAndLeavesTheManagerAlone(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	bare := startWithoutJetStream(t)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()

	const url = "ws://127.0.0.1:1/"
	rooms := newManager(room.Options{})
	wantError := func(ctx context.Context, natsURL string, opts *Options, text string) {
		t.Helper()
		if _, err := Join(ctx, natsURL, rooms, opts); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want an error with %q", err, text)
		}
	}
	wantError(t.Context(), broker.url, nil, "public URL")
	for _, bad := range []string{"127.0.0.1:1", "http://127.0.0.1:1/", "ws://:1/", "ws://%"} {
		wantError(t.Context(), broker.url, &Options{PublicURL: bad}, "public URL")
	}
	wantError(t.Context(), broker.url, &Options{PublicURL: url, Name: "a.b"}, "name")
	wantError(t.Context(), broker.url, &Options{PublicURL: url, Replicas: 3}, "replicas")
	wantError(t.Context(), bare.ClientURL(), &Options{PublicURL: url}, "needs JetStream")
	wantError(cancelled, broker.url, &Options{PublicURL: url}, "canceled")
	wantError(cancelled, "nats://%", &Options{PublicURL: url}, "canceled") // before NATS is tried at all

	node, err := Join(t.Context(), broker.url, rooms, &Options{PublicURL: url})
	must(t, err)
	wantError(t.Context(), broker.url, &Options{PublicURL: url}, "already")
	node.Close()
	node.Close()
}

func TestClustersWithDifferentNamesShareNothing(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	id := startNode(t, broker, nodeOptions{Options: Options{Name: "staging"}}).open(t, room.Request{})
	dialSDK(t, startNode(t, broker, nodeOptions{Options: Options{Name: "staging"}}).url, "").lists(id)
	c := dialSDK(t, startNode(t, broker, nodeOptions{}).url, "")
	c.lists()
	c.refused(c.Join(id, ""), room.NotFound)
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) has(text string) bool { return l.count(text) > 0 }

func (l *logBuffer) count(text string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Count(l.text.String(), text)
}

func TestTwoNodesWithOneURLAreReported(t *testing.T) {
	t.Parallel()
	broker, log := startNATS(t), &logBuffer{}
	first := startNode(t, broker, nodeOptions{rooms: room.Options{Logger: slog.New(slog.NewTextHandler(log, nil))}})
	startNode(t, broker, nodeOptions{Options: Options{PublicURL: first.url}})
	until(t, "it is logged", func() bool { return log.has("same public URL") })
}

func TestAWrongPublicURLEndsInAnErrorAndNotALoop(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	a := startNode(t, broker, nodeOptions{})
	b := startNode(t, broker, nodeOptions{Options: Options{PublicURL: a.url + "?meant=b"}})
	meet(t, 2, a, b)
	id := b.open(t, room.Request{})
	c := dialSDK(t, a.url, "")
	c.refused(c.Join(id, ""), room.BadToken)
	c.await(c.Connected)
	plain := dialRaw(t, a.url, nil)
	plain.send(joinRoom(id))
	plain.refused(room.NotFound, "")
}

func TestDeletedBucketsAreMadeAgain(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	quick := nodeOptions{Options: Options{pace: mortalPace}, rooms: room.Options{IdleTimeout: patience}}
	quick.pace.answer = time.Second // a write that meets the deletion gets no answer
	nodes := startNodes(t, broker, 2, quick)
	id := nodes[1].open(t, room.Request{})
	dialSDK(t, nodes[0].url, "").lists(id)
	conn, err := nats.Connect(broker.url)
	must(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	must(t, err)

	must(t, js.DeleteKeyValue(patient(t), "gridtick_locks"))
	c := dialSDK(t, nodes[0].url, "")
	c.do(c.QuickMatch(client.Request{Kind: "duel: 1 v 1"}))
	until(t, "the locks are back", func() bool { _, err := js.KeyValue(patient(t), "gridtick_locks"); return err == nil })

	must(t, js.DeleteKeyValue(patient(t), "gridtick_directory"))
	dialSDK(t, startNode(t, broker, quick).url, "").lists(id, c.Room().ID)
}

func TestANodeThatDoesNotAnswerDelaysOneRequest(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	impatient := nodeOptions{Options: Options{pace: steadyPace}}
	impatient.pace.answer = time.Second
	n := startNode(t, broker, impatient)
	conn, err := nats.Connect(broker.url)
	must(t, err)
	defer conn.Close()
	questions, err := conn.SubscribeSync(n.subject("frozen"))
	must(t, err)
	js, err := jetstream.New(conn)
	must(t, err)
	directory, err := js.KeyValue(patient(t), "gridtick_directory")
	must(t, err)
	for _, entry := range [][2]string{
		{"node.garbled", "{"}, {"room.frozen.X", "[]"}, {"room", ""}, {"node.frozen", `{"URL":"ws://127.0.0.1:1/"}`},
	} {
		_, err = directory.PutString(patient(t), entry[0], entry[1])
		must(t, err)
	}
	meet(t, 2, n)

	for range 3 {
		c := dialSDK(t, n.url, "")
		c.do(c.Create(client.Request{}))
	}
	must(t, conn.Flush())
	if asked, _, _ := questions.Pending(); asked != 1 {
		t.Errorf("it was asked %d times", asked)
	}
}
