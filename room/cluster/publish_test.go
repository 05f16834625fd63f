package cluster

import (
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/gridtick/gridtick/room"
)

// tap counts what the nodes send through NATS, but for acknowledgements and replies.
type tap struct{ leases, rooms, roomBytes, others atomic.Int64 }

func listen(t testing.TB, b *broker) *tap {
	conn, err := nats.Connect(b.url)
	must(t, err)
	t.Cleanup(conn.Close)
	counts := &tap{}
	_, err = conn.Subscribe(">", func(m *nats.Msg) {
		key, isWrite := strings.CutPrefix(m.Subject, "$KV.gridtick_directory.")
		switch {
		case strings.HasPrefix(m.Subject, nats.InboxPrefix) || strings.HasPrefix(m.Reply, "$JS.ACK") || strings.HasPrefix(m.Subject, "$JS.FC"):
		case isWrite && strings.HasPrefix(key, leasePrefix):
			counts.leases.Add(1)
		case isWrite:
			counts.rooms.Add(1)
			counts.roomBytes.Add(int64(m.Size()))
		default:
			counts.others.Add(1)
		}
	})
	must(t, err)
	must(t, conn.Flush())
	return counts
}

func (c *tap) awaitLeases(t testing.TB, more int64) {
	want := c.leases.Load() + more
	until(t, "leases are renewed", func() bool { return c.leases.Load() >= want })
}

func TestPlayersAndTicksCauseNoDirectoryTraffic(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	nodes := startNodes(t, broker, 2, nodeOptions{})
	a, b := nodes[0], nodes[1]
	id := b.open(t, room.Request{Kind: "world"})
	players := make([]*raw, 30)
	for i := range players {
		players[i] = dialRaw(t, nodes[i%2].url, nil)
		players[i].join(id)
	}
	until(t, "the directory has settled", func() bool {
		listed := a.rooms.Directory().RemoteRooms()
		return len(listed) == 1 && listed[0].Players == len(players)
	})

	counts, ticks := listen(t, broker), b.rooms.Stats().Ticks
	for _, p := range players {
		p.send(`{"type":"echo"}`, `{"type":"room_list"}`)
	}
	until(t, "the game has run", func() bool { return b.rooms.Stats().Ticks >= ticks+30 })
	counts.awaitLeases(t, 4)
	if rooms, others := counts.rooms.Load(), counts.others.Load(); rooms != 0 || others != 0 {
		t.Errorf("30 players and 30 ticks caused %d room writes and %d other messages", rooms, others)
	}

	players[len(players)-1].send(leaveRoom)
	until(t, "the change is written", func() bool { return counts.rooms.Load() > 0 })
	counts.awaitLeases(t, 4)
	if rooms, others := counts.rooms.Load(), counts.others.Load(); rooms != 1 || others != 0 {
		t.Errorf("one change caused %d room writes and %d other messages", rooms, others)
	}
}

func TestManyChangesToARoomMakeOneWrite(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	byHand := nodeOptions{Options: Options{pace: steadyPace}}
	byHand.pace.poll = time.Hour
	n := startNode(t, broker, byHand)
	counts := listen(t, broker)
	id := n.open(t, room.Request{Kind: "world"})
	for range 100 {
		_, err := n.rooms.Reserve(room.Request{Room: id})
		must(t, err)
	}
	must(t, n.publish(n.online()))
	until(t, "it is written", func() bool { return counts.rooms.Load() > 0 })
	counts.awaitLeases(t, 2)
	if got := counts.rooms.Load(); got != 1 {
		t.Errorf("%d writes", got)
	}
}

func TestTheDirectoryForgetsADeadNodesRoomsAndKeepsALiveOnes(t *testing.T) {
	t.Parallel()
	forgetful := nodeOptions{Options: Options{pace: mortalPace}, rooms: room.Options{IdleTimeout: patience}}
	forgetful.pace.keep = 2 * time.Second
	nodes := startNodes(t, startNATS(t), 3, forgetful)
	watcher := dialSDK(t, nodes[0].url, "")
	kept := nodes[1].open(t, room.Request{})
	watcher.lists(kept)
	dropped := nodes[2].open(t, room.Request{})
	watcher.lists(kept, dropped)
	nodes[2].Close()

	until(t, "the view has forgotten it", func() bool { _, _, known := nodes[0].view.owner(dropped); return !known })
	until(t, "the bucket has two leases and one room", func() bool {
		s := nodes[0].online()
		if s == nil {
			return false
		}
		status, err := s.directory.Status(t.Context())
		return err == nil && status.Values() == 3
	})
	watcher.lists(kept)
}

// BenchmarkDirectory has three nodes share 10,000 rooms, at the default pace.
// All of them and NATS are in this process.
func BenchmarkDirectory(b *testing.B) {
	const total = 10_000
	for range b.N {
		broker := startNATS(b)
		options := nodeOptions{Options: Options{pace: defaultPace}, rooms: room.Options{IdleTimeout: time.Hour}}
		nodes, counts := startNodes(b, broker, 3, options), listen(b, broker)
		timed := func(unit string, per time.Duration, work func()) {
			began := time.Now()
			work()
			b.ReportMetric(float64(time.Since(began))/float64(per), unit)
		}
		listing := func(want int) func() bool {
			return func() bool {
				listed := 0
				for _, n := range nodes {
					listed += len(n.rooms.Directory().RemoteRooms())
				}
				return listed == 2*want
			}
		}
		timed("ms-to-list-all", time.Millisecond, func() {
			for i := range total {
				nodes[i%3].open(b, room.Request{Properties: map[string]string{"map": "map" + strconv.Itoa(i%10)}})
			}
			until(b, "every node lists every room", listing(total))
		})
		counts.awaitLeases(b, 3)
		b.ReportMetric(float64(counts.roomBytes.Load())/float64(counts.rooms.Load()), "B/write")

		sent := func() int64 { return counts.leases.Load() + counts.rooms.Load() + counts.others.Load() }
		before, began := sent(), time.Now()
		counts.awaitLeases(b, 12)
		b.ReportMetric(float64(sent()-before)/time.Since(began).Seconds(), "idle-msg/s")

		heap := liveHeap()
		var late *testNode
		timed("ms-to-join", time.Millisecond, func() { late = startNode(b, broker, options) })
		b.ReportMetric(float64(liveHeap()-heap)/total, "B/room-in-a-view")
		timed("ms/list-rebuild", 20*time.Millisecond, func() {
			for range 20 {
				late.view.mu.Lock()
				late.view.changed = true
				late.view.mu.Unlock()
				late.view.refresh()
			}
		})
		late.stop()

		const matches = 300
		timed("ms/quick-match", matches*time.Millisecond, func() {
			for i := range matches {
				_, _, err := nodes[i%3].rooms.Directory().Reserve(b.Context(), room.Request{QuickMatch: true})
				must(b, err)
			}
		})

		broker.stop()
		until(b, "the lists are empty", listing(0))
		timed("ms-to-repair", time.Millisecond, func() {
			broker.start()
			until(b, "every node lists every room again", listing(total))
		})

		timed("ms-to-unlist-dead-node", time.Millisecond, func() {
			nodes[2].natsURL = "nats://%" // so that it cannot dial again
			nodes[2].link.Load().Close()
			until(b, "its rooms are unlisted", func() bool { return len(nodes[0].rooms.Directory().RemoteRooms()) <= total/3 })
		})
	}
	b.ReportMetric(0, "ns/op")
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // pools empty at the second
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
