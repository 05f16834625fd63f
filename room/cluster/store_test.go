package cluster

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/room/store/storetest"
)

func (b *broker) jetStream() jetstream.JetStream {
	conn, err := nats.Connect(b.url)
	must(b.t, err)
	b.t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	must(b.t, err)
	return js
}

func put(t *testing.T, s store.Store, name, value string, expected uint64) (version uint64, ok bool) {
	t.Helper()
	version, ok, err := s.Put(t.Context(), "things", name, []byte(value), expected)
	must(t, err)
	return version, ok
}

func TestTheStoreKeepsTheContract(t *testing.T) {
	t.Parallel()
	for name, b := range map[string]*broker{
		"any account":        startNATS(t),
		"max_bytes_required": startConfigured(t, "", "jetstream { max_mem: 65MB, max_file: 256MB, max_bytes_required: true }", ""),
	} {
		t.Run(name, func(t *testing.T) {
			var clusters atomic.Int32
			storetest.Run(t, func(t *testing.T) store.Store {
				name := fmt.Sprint("cluster", clusters.Add(1))
				t.Cleanup(func() { // the account has room for one cluster
					for _, stream := range []string{name + "_store", "KV_" + name + "_directory", "KV_" + name + "_locks"} {
						_ = b.jetStream().DeleteStream(patient(b.t), stream) // a later Join fails if it stays
					}
				})
				return startNode(t, b, nodeOptions{Options: Options{Name: name}}).store
			})
		})
	}
}

func TestTheStoreIsOnDiskAndKeepsNothingOfADeletedValue(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	s := startNode(t, broker, nodeOptions{}).store
	version, _ := put(t, s, "a", "first", 0)
	version, _ = put(t, s, "a", "second", version)
	_, err := s.Delete(t.Context(), "things", "a", version)
	must(t, err)
	stream, err := broker.jetStream().Stream(t.Context(), "gridtick_store")
	must(t, err)
	if info := stream.CachedInfo(); info.Config.Storage != jetstream.FileStorage || info.State.Msgs != 0 {
		t.Errorf("%v holds %d messages", info.Config.Storage, info.State.Msgs)
	}
}

func TestADeleteThatWasCutShortLeavesNoValue(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	s := startNode(t, broker, nodeOptions{}).store
	put(t, s, "a", "old", 0)
	_, err := broker.jetStream().PublishMsg(t.Context(), &nats.Msg{Subject: s.subject("things", "a"), Header: nats.Header{deletedHeader: {"true"}}})
	must(t, err)
	if _, ok := put(t, s, "a", "new", 0); !ok {
		t.Error("the name could not be used again")
	}
}

func TestAValueOverMaxPayloadIsAnErrorThatSaysSo(t *testing.T) {
	t.Parallel()
	n := startNode(t, startConfigured(t, "max_payload: 32KB", "jetstream: enabled", ""), nodeOptions{})
	largest := strings.Repeat("x", 31<<10)
	version, _ := put(t, n.store, "a", largest, 0)
	for _, size := range []int{32<<10 - 1, 1 << 20} { // the first fits but for its header
		_, _, err := n.store.Put(t.Context(), "things", "a", make([]byte, size), version)
		if err == nil || !strings.Contains(err.Error(), "max_payload of 32768") {
			t.Errorf("%d bytes gave %v", size, err)
		}
	}
	value, _, err := n.store.Get(t.Context(), "things", "a")
	if err != nil || string(value) != largest || n.link.Load().Stats().Reconnects > 0 {
		t.Errorf("afterwards the value has %d bytes, with %v", len(value), err)
	}
}

func TestTheStoreWorksOnceNATSHasStarted(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	broker.stop()
	n := startNode(t, broker, nodeOptions{})
	if _, _, err := n.store.Get(t.Context(), "things", "a"); !errors.Is(err, errNATSDown) {
		t.Errorf("got %v", err)
	}
	broker.start()
	meet(t, 1, n)
	if _, ok := put(t, n.store, "a", "value", 0); !ok {
		t.Error("the write was refused")
	}
}

func TestAfterNATSLosesItsDiskOneOldWriterMayWriteAgain(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	quick := nodeOptions{Options: Options{pace: mortalPace}}
	first, second := startNode(t, broker, quick).store, startNode(t, broker, quick).store
	old, _ := put(t, first, "a", "old", 0)
	put(t, second, "b", "old", 0)
	broker.stop()
	broker.start()
	for _, s := range []*natsStore{second, first} {
		until(t, "the store is back", func() bool { _, err := s.List(t.Context(), "things"); return err == nil })
	}
	if _, ok := put(t, first, "a", "again", old); !ok {
		t.Error("the value's writer was refused")
	}
	if _, ok := put(t, second, "a", "rival", old); ok {
		t.Error("a second writer was let in")
	}
}
