package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/store"
)

// saving gives a node the kinds that can be saved.
func saving(o nodeOptions) nodeOptions {
	realm := ledgerKind("realm", nil)
	realm.Persistent = true
	o.kinds = []room.Kind{ledgerKind("ledger", nil), realm}
	o.rooms.IdleTimeout = patience
	o.rooms.AllowOverload = true
	return o
}

// seat puts a client in a saved game on this very node, through the node at url.
func (n *testNode) seat(t *testing.T, url string) (c *sdk, roomID string) {
	t.Helper()
	roomID = n.open(t, room.Request{Kind: "ledger"})
	c = dialSDK(t, url, "ada")
	c.do(c.Join(roomID, ""))
	c.await(func() bool { return c.Room().Playing })
	return c, roomID
}

// drain returns at once. The node goes on answering, as one does whose other games have not ended.
func (n *testNode) drain(t *testing.T) {
	go n.rooms.Drain(t.Context()) //nolint:errcheck // it fails only with its context
	until(t, "it drains", n.rooms.Draining)
}

func (n *testNode) awaitRoom(t *testing.T, roomID string) {
	t.Helper()
	until(t, "the node has the room", func() bool { return n.rooms.Room(roomID) != nil })
}

func (n *testNode) awaitSaved(t *testing.T, roomID string) {
	t.Helper()
	r, saved := n.rooms.Room(roomID), make(chan error, 1)
	must(t, r.Post(func() { r.Checkpoint(func(err error) { saved <- err }) }))
	must(t, <-saved)
}

// resumes waits until the client, which must not have run since its room moved, is in its seat again.
func (c *sdk) resumes() {
	c.t.Helper()
	before := c.SeatToken()
	c.await(func() bool { return c.SeatToken() != before && c.Connected() })
	if len(c.left) > 0 {
		c.t.Fatalf("the client left for %v", c.left)
	}
}

func TestADrainingNodeSendsItsPlayersOnWhicheverURLTheyKnow(t *testing.T) {
	t.Parallel()
	nodes := startNodes(t, startNATS(t), 2, saving(nodeOptions{}))
	leaving, staying := nodes[0], nodes[1]
	native, id := leaving.seat(t, leaving.url)
	redirected := dialSDK(t, staying.url, "")
	redirected.do(redirected.Join(id, ""))
	native.do(native.Chat("hello"))
	staying.open(t, room.Request{Private: true})

	leaving.drain(t)

	native.resumes()
	redirected.resumes()
	if r := staying.rooms.Room(id); r == nil || r.Epoch() != 2 || !native.Room().IsHost() {
		t.Fatalf("the other node has %v, and the host is in %+v", r, native.Room())
	}
	dialSDK(t, staying.url, "").lists(id)
	dialSDK(t, leaving.url, "").lists(id)
}

func TestThePlayersOfAMovingRoomFollowItWithNoPause(t *testing.T) {
	t.Parallel()
	nodes := startNodes(t, startNATS(t), 2, saving(nodeOptions{}))
	leaving, staying := nodes[0], nodes[1]
	id := leaving.open(t, room.Request{Kind: "ledger"})
	bots := []*bot{startBot(t, leaving.url, "ledger", id), startBot(t, staying.url, "ledger", id)}

	leaving.drain(t)

	awaitBots(t, "the bots have moved", bots, func(b *bot) bool { return b.resumes.Load() > 0 })
	for _, b := range bots {
		if b.backOffs.Load() > 0 {
			t.Error("a bot waited before it reconnected")
		}
	}
}

func TestAWaitingRoomMovesAndAFinishedOneLeavesNothing(t *testing.T) {
	t.Parallel()
	a, b := startPair(t)
	id := a.open(t, room.Request{})
	c := dialSDK(t, a.url, "")
	c.do(c.Join(id, ""))
	a.drain(t)
	c.resumes()
	c.do(c.Leave())
	until(t, "the store is empty", func() bool {
		ids, err := b.rooms.Stored(t.Context())
		return err == nil && len(ids) == 0
	})
	c.refused(c.Join(id, ""), room.NotFound)
}

func TestANodeThatIsDrainingFullOrLacksTheKindIsPassedOver(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	leaving, busiest := startNode(t, broker, saving(nodeOptions{})), startNode(t, broker, saving(nodeOptions{}))
	draining := startNode(t, broker, saving(nodeOptions{}))
	full := startNode(t, broker, saving(nodeOptions{rooms: room.Options{MaxRooms: 1}}))
	startNode(t, broker, nodeOptions{})
	meet(t, 5, leaving)
	busiest.load(t)
	full.open(t, room.Request{})
	draining.drain(t)
	c, id := leaving.seat(t, leaving.url)

	leaving.drain(t)

	busiest.awaitRoom(t, id)
	c.resumes()
}

func TestWithNoOtherNodeUpTheNextToStartTakesTheRooms(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	first := startNode(t, broker, saving(nodeOptions{}))
	c, id := first.seat(t, first.url)
	must(t, first.rooms.Drain(patient(t)))
	asker := dialSDK(t, first.url, "")
	asker.refused(asker.Resume(c.SeatToken()), Unavailable)
	first.stop()

	next := restartNode(t, broker, first, saving(nodeOptions{}))
	next.awaitRoom(t, id)
	c.resumes()
}

func restartNode(t *testing.T, b *broker, old *testNode, o nodeOptions) (n *testNode) {
	o.addr = strings.Trim(strings.TrimPrefix(old.url, "ws:"), "/")
	until(t, "the address is free", func() bool {
		n, _ = launch(b.url, o)
		return n != nil
	})
	t.Cleanup(n.stop)
	return n
}

func TestAGameWithAPlainClientMovesOnlyOnceThatHasGone(t *testing.T) {
	t.Parallel()
	nodes := startNodes(t, startNATS(t), 2, saving(nodeOptions{}))
	c, id := nodes[0].seat(t, nodes[0].url)
	plain := dialRaw(t, nodes[0].url, nil)
	plain.join(id)
	other, otherID := nodes[0].seat(t, nodes[0].url)

	nodes[0].drain(t)

	nodes[1].awaitRoom(t, otherID)
	other.resumes()
	plain.echo()
	plain.send(leaveRoom)
	nodes[1].awaitRoom(t, id)
	c.resumes()
}

func TestOnlyAGoodSeatTokenIsSentOnAndItKeepsItsIdentity(t *testing.T) {
	t.Parallel()
	guarded := saving(nodeOptions{lobby: lobby.Options{Auth: func(r *http.Request) (room.Identity, error) {
		if lobby.Token(r) == "" {
			return room.Identity{}, errors.New("no token")
		}
		return room.Identity{ID: lobby.Token(r)}, nil
	}}})
	nodes := startNodes(t, startNATS(t), 2, guarded)
	c, id := nodes[0].seat(t, nodes[0].url)
	token := c.SeatToken()
	nodes[0].drain(t)
	nodes[1].awaitRoom(t, id)

	for _, bad := range []string{token + "0", id + ".x", "NOSUCHID.x", ".", "x"} {
		dialRaw(t, nodes[0].url, nil, lobbymsg.Protocol, lobbymsg.SeatPrefix+bad).closedWith(room.BadToken)
	}
	nosy := dialRaw(t, nodes[0].url, nil, lobbymsg.Protocol, lobbymsg.SeatPrefix+token)
	nosy.send(createRoom)
	nosy.closedWith(room.BadToken)
	sent := dialRaw(t, nodes[0].url, nil, lobbymsg.Protocol, lobbymsg.SeatPrefix+token)
	sent.next("draining")
	sent.send(`{"type":"resume","id":1,"data":{"token":"` + token + `"}}`)
	if got := sent.next("redirect").Data.URL; got != nodes[1].url {
		t.Errorf("it is sent to %s", got)
	}
	c.resumes()
	if got := nodes[1].identities(t, id); len(got) != 1 || got[0].ID != "ada" {
		t.Errorf("the room has %v", got)
	}
}

func TestAStoreThatTheGameNamesIsUsedInPlaceOfJetStream(t *testing.T) {
	t.Parallel()
	broker, named := startNATS(t), &store.Memory{}
	nodes := startNodes(t, broker, 2, saving(nodeOptions{rooms: room.Options{Store: named}}))
	c, id := nodes[0].seat(t, nodes[0].url)
	nodes[0].drain(t)
	c.resumes()
	if names, _ := named.List(t.Context(), "rooms"); len(names) != 1 || nodes[1].rooms.Room(id) == nil {
		t.Errorf("the store has %v", names)
	}
	if _, err := broker.jetStream().Stream(t.Context(), "gridtick_store"); err == nil {
		t.Error("a stream was made all the same")
	}
}

func TestAnAccountThatAllowsNoStoreWorksWithoutOneAndIsWarned(t *testing.T) {
	t.Parallel()
	const directoryOnly = `permissions { publish: ["_INBOX.>", "gridtick.node.*", "$JS.API.>", "$JS.FC.>", "$KV.>"] }`
	for advice, b := range map[string]*broker{
		"publish to gridtick.store.>": startConfigured(t, "", "jetstream: enabled", directoryOnly),
		"maximum number of streams":   startConfigured(t, "", "jetstream { max_streams: 2 }", ""),
		"256 MiB on disk":             startConfigured(t, "", "jetstream { max_file: 1MB, max_bytes_required: true }", ""),
	} {
		t.Run(advice, func(t *testing.T) {
			log := &logBuffer{}
			nodes := startNodes(t, b, 2, saving(nodeOptions{rooms: log.options()}))
			if log.count("rooms are not saved") != 2 || !log.has(advice) {
				t.Errorf("the log has %s", &log.text)
			}
			c, _ := nodes[0].seat(t, nodes[1].url)
			stranger := dialSDK(t, nodes[1].url, "")
			stranger.refused(stranger.Join("NOSUCHID", ""), room.NotFound)
			nodes[0].drain(t)
			c.do(c.Chat("the game goes on"))
			must(t, nodes[0].rooms.Shutdown(context.Background()))
			c.await(func() bool { return c.LeftReason() == room.Shutdown })
		})
	}
}

func TestNoRoomChangesNodeOrEndsWhileNATSIsDownAndLosesItsDisk(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	options := saving(nodeOptions{Options: Options{pace: mortalPace}})
	options.pace.knock = patience
	nodes := startNodes(t, broker, 2, options)
	_, first := nodes[0].seat(t, nodes[0].url)
	c, second := nodes[1].seat(t, nodes[1].url)
	nodes[0].awaitSaved(t, first)
	nodes[1].awaitSaved(t, second)

	broker.stop()
	sleep(t.Context(), mortalPace.lease)
	broker.start()

	meet(t, 2, nodes...)
	for i, id := range []string{first, second} {
		until(t, "the room is saved again, by its first owner", func() bool {
			record, err := nodes[1-i].rooms.Record(t.Context(), id)
			return err == nil && record.Owner == nodes[i].name() && record.Epoch == 1
		})
	}
	nodes[1].drain(t)
	c.resumes()
}

// cutOff is a NATS option that keeps a node from dialling while down holds.
func cutOff(down func() bool) nats.Option {
	return nats.SetCustomDialer(dialFunc(func(network, address string) (net.Conn, error) {
		if down() {
			return nil, nats.ErrNoServers
		}
		return net.Dial(network, address)
	}))
}

type dialFunc func(network, address string) (net.Conn, error)

func (d dialFunc) Dial(network, address string) (net.Conn, error) { return d(network, address) }

func TestANodeThatLosesOnlyNATSKeepsItsRoomsAndOneOutOfReachStopsThemLater(t *testing.T) {
	t.Parallel()
	for _, reachable := range []bool{true, false} {
		t.Run(fmt.Sprint("reachable ", reachable), func(t *testing.T) {
			t.Parallel()
			broker := startNATS(t)
			options := saving(nodeOptions{Options: Options{pace: mortalPace}})
			options.pace.knock = patience
			other := startNode(t, broker, options)
			var down atomic.Bool
			options.NATS = []nats.Option{cutOff(down.Load)}
			if !reachable {
				options.PublicURL = other.url + "?elsewhere"
			}
			lonely := startNode(t, broker, options)
			id := lonely.open(t, room.Request{}) // a waiting room, which writes nothing by itself
			c := dialSDK(t, lonely.url, "")
			c.do(c.Join(id, ""))
			lonely.awaitSaved(t, id)

			down.Store(true)
			lonely.link.Load().Close()
			until(t, "its lease has lapsed", func() bool { _, lapsed := other.view.leaseOf(lonely.id); return lapsed })

			if reachable {
				if url, err := other.rooms.Directory().Locate(t.Context(), id); url != lonely.url || other.rooms.Room(id) != nil {
					t.Errorf("the room is at %q, %v", url, err)
				}
				down.Store(false) // so that it need not wait for the store when it stops
				return
			}
			other.awaitRoom(t, id)
			down.Store(false)
			c.resumes()
			dialSDK(t, lonely.url, "").lists(id)
		})
	}
}

func TestWorldsDoNotMultiplyInARollingRestart(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	nodes := startNodes(t, broker, 2, saving(nodeOptions{}))
	realm := room.Request{Kind: "realm"}
	ids := []string{nodes[0].open(t, realm), nodes[1].open(t, realm)}
	c := dialSDK(t, nodes[1].url, "")
	c.do(c.Join(ids[0], ""))
	for i, old := range nodes {
		meet(t, 2, nodes...)
		must(t, old.rooms.Drain(patient(t)))
		old.stop()
		nodes[i] = restartNode(t, broker, old, saving(nodeOptions{}))
		if got := nodes[i].open(t, realm); got != ids[i] {
			t.Errorf("node %d has the world %s, not %s", i, got, ids[i])
		}
	}
	c.resumes()
	dialSDK(t, nodes[0].url, "").lists(ids...)
}
