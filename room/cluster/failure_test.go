package cluster

import (
	"bufio"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/transport"
)

const beNode = "GRIDTICK_TEST_NODE"

// serveAsProcess is a node with two games that cannot be saved, which lives until its input closes.
func serveAsProcess(natsURL string) {
	n, err := launch(natsURL, nodeOptions{Options: Options{pace: mortalPace}, rooms: room.Options{IdleTimeout: patience, Logger: slog.Default()}})
	if err != nil {
		panic(err)
	}
	for _, private := range []bool{false, true} {
		r, err := n.rooms.Create(room.Request{Kind: "world", Private: private})
		if err != nil {
			panic(err)
		}
		fmt.Print(r.ID(), " ")
	}
	fmt.Println(n.url)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

type process struct {
	public, private, url string
	kill                 func()
	pid                  int
	log                  *logBuffer
}

// startProcess returns once the observer has both its rooms in the directory.
func startProcess(t *testing.T, b *broker, observer *testNode) process {
	self, err := os.Executable()
	must(t, err)
	command := exec.Command(self)
	log := &logBuffer{}
	command.Env, command.Stderr = append(os.Environ(), beNode+"="+b.url), log
	_, err = command.StdinPipe()
	must(t, err)
	output, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	p := process{pid: command.Process.Pid, log: log, kill: func() {
		_ = command.Process.Kill() // both fail the second time
		_ = command.Wait()
	}}
	t.Cleanup(p.kill)
	_, err = fmt.Fscanln(bufio.NewReader(output), &p.public, &p.private, &p.url)
	must(t, err)
	for _, id := range []string{p.public, p.private} {
		until(t, "the directory has its rooms", func() bool { _, _, known := observer.view.owner(id); return known })
	}
	return p
}

func TestAKilledNodesRoomsLeaveEveryListAndItsPlayersAreTold(t *testing.T) {
	t.Parallel()
	nats := startNATS(t)
	nodes := startNodes(t, nats, 2, nodeOptions{Options: Options{pace: mortalPace}})
	doomed := startProcess(t, nats, nodes[0])
	survivor := nodes[1].open(t, room.Request{})
	watchers := []*sdk{dialSDK(t, nodes[0].url, ""), dialSDK(t, nodes[1].url, "")}
	for _, w := range watchers {
		w.lists(doomed.public, survivor)
	}
	redirected, relayed := dialSDK(t, nodes[0].url, ""), dialRaw(t, nodes[1].url, nil)
	redirected.do(redirected.Join(doomed.private, ""))
	relayed.join(doomed.public)
	relayed.next("tick")

	doomed.kill()

	relayed.refused(room.NotInRoom, "node_lost")
	relayed.next("room_list")
	relayed.join(survivor)
	watchers[0].do(watchers[0].QuickMatch(client.Request{})) // with no wait for the lease
	for _, w := range watchers {
		w.lists(survivor)
	}
	redirected.await(func() bool { return redirected.Room() == nil && redirected.Connected() })
	if !slices.Equal(redirected.left, []room.Reason{NodeLost}) {
		t.Errorf("the SDK client left for %v", redirected.left)
	}
	redirected.refused(redirected.Join(doomed.public, ""), NodeLost)
	redirected.do(redirected.Join(survivor, ""))
}

func TestANodeRestartedAtItsAddressTellsTheOldPlayers(t *testing.T) {
	t.Parallel()
	nats := startNATS(t)
	home := startNode(t, nats, nodeOptions{})
	doomed := startProcess(t, nats, home)
	c := dialSDK(t, home.url, "")
	c.do(c.Join(doomed.public, ""))
	doomed.kill()
	var reborn *testNode
	until(t, "the address is free", func() bool {
		reborn, _ = launch(nats.url, nodeOptions{addr: strings.Trim(strings.TrimPrefix(doomed.url, "ws:"), "/")})
		return reborn != nil
	})
	t.Cleanup(reborn.stop)

	c.await(func() bool { return c.Room() == nil && c.Connected() })
	if !slices.Equal(c.left, []room.Reason{NodeLost}) {
		t.Errorf("the client left for %v", c.left)
	}
	dialSDK(t, reborn.url, "").lists()
}

func TestTheDefaultsUnlistADeadNodeWithinTenSeconds(t *testing.T) {
	// The lapse shows at the next renewal after it, and is listed at the next look.
	if worst := defaultPace.lease + defaultPace.beat + defaultPace.poll; worst > 8*time.Second {
		t.Errorf("with the 2 s between a lobby's lists, it takes %v", worst+2*time.Second)
	}
}

func TestGamesGoOnWhileNATSIsDownAndTheDirectoryRepairsItself(t *testing.T) {
	t.Parallel()
	nats := startNATS(t)
	lasting := nodeOptions{Options: Options{pace: steadyPace}, rooms: room.Options{IdleTimeout: patience}}
	lasting.pace.answer = 5 * time.Second // for a request that was under way
	nodes := startNodes(t, nats, 2, lasting)
	a, b := nodes[0], nodes[1]
	played, waiting, closing := b.open(t, room.Request{}), b.open(t, room.Request{}), b.open(t, room.Request{})
	relayed, redirected, leaver := dialRaw(t, a.url, nil), dialSDK(t, a.url, ""), dialRaw(t, b.url, nil)
	relayed.join(played)
	relayed.play()
	redirected.do(redirected.Join(waiting, ""))
	leaver.join(closing)
	watcher := dialSDK(t, a.url, "")
	watcher.lists(played, waiting, closing)

	nats.stop()

	watcher.lists()
	relayed.echo()
	relayed.next("tick")
	redirected.cut()
	resumer := dialSDK(t, a.url, "")
	resumer.do(resumer.Resume(redirected.SeatToken()))
	leaver.send(leaveRoom)
	until(t, "its room has closed", func() bool { return b.rooms.Room(closing) == nil })
	creator, matcher := dialSDK(t, a.url, ""), dialSDK(t, a.url, "")
	creator.refused(creator.Join(waiting, ""), Unavailable)
	creator.refused(creator.Join("NOSUCHID", ""), Unavailable)
	creator.do(creator.Create(client.Request{}))
	matcher.do(matcher.QuickMatch(client.Request{Kind: "duel: 1 v 1"}))

	nats.start()

	for _, n := range nodes {
		dialSDK(t, n.url, "").lists(played, waiting, creator.Room().ID, matcher.Room().ID)
	}
	meet(t, 2, a, b)
	relayed.echo()
	rival := dialSDK(t, b.url, "")
	if rival.do(rival.QuickMatch(client.Request{Kind: "duel: 1 v 1"})); rival.Room().ID != matcher.Room().ID {
		t.Error("a room made during the outage was not matched")
	}
}

func TestAResumeOutlastsANodeThatCannotPlaceItYet(t *testing.T) {
	t.Parallel()
	nats := startNATS(t)
	blind := nodeOptions{Options: Options{pace: steadyPace}}
	blind.pace.answer = 5 * time.Second
	a := startNode(t, nats, blind)
	gate := &gate{}
	blind.lobby.Wrap = gate.wrap
	b := startNode(t, nats, blind)
	meet(t, 2, a, b)
	id := b.open(t, room.Request{})
	c := dialSDK(t, a.url, "")
	c.do(c.Join(id, ""))
	nats.stop()
	until(t, "the first node is on its own", func() bool { return a.session.Load() == nil })
	a.view.mu.Lock()
	clear(a.view.rooms) // as if the room were newer than the outage
	a.view.mu.Unlock()

	gate.refusals.Store(1) // so that the client tries its first node
	c.cut()
	if c.Room() == nil {
		t.Errorf("the client left for %v", c.left)
	}
	until(t, "the first node has seen it go twice", func() bool { return a.rooms.Stats().Disconnects[transport.Closed] >= 2 })
}

// gate drops the next few connections.
type gate struct{ refusals atomic.Int32 }

func (g *gate) wrap(conn transport.Conn) transport.Conn {
	if g.refusals.Add(-1) >= 0 {
		conn.Close(transport.Lost)
	}
	return conn
}
