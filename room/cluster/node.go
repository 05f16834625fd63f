package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/cluster/relay"
)

const (
	// NodeLost is the reason when a room's node has died or cannot be reached.
	NodeLost room.Reason = room.NodeLost
	// Unavailable refuses a request that needs another node while NATS is down.
	Unavailable room.Reason = room.Unavailable
)

// Options configures a [Node]. Only PublicURL is required.
type Options struct {
	// PublicURL is where clients and the other nodes reach this node's lobby,
	// and no other node's: "wss://node1.example.com/ws".
	PublicURL string
	// Name keeps apart clusters that share a NATS account: up to 64 letters,
	// digits, - and _. Default "gridtick".
	Name string
	// Replicas is how many NATS servers hold the directory and the store, if this
	// node is the one to create them. Default 1.
	Replicas int
	// NATS holds credentials, TLS settings and the like. The node reconnects
	// for ever, whatever they say.
	NATS []nats.Option

	pace pace
}

// pace holds every interval, so that tests can shorten them.
type pace struct {
	poll    time.Duration // between looks at the manager's rooms
	beat    time.Duration // between renewals of the lease
	lease   time.Duration // without a renewal, until a node counts as dead
	keep    time.Duration // until the directory forgets an entry that is not rewritten
	answer  time.Duration // for NATS or another node to answer
	request time.Duration // for a client's whole request
	knock   time.Duration // for a node with no lease to answer at its public URL
	sweep   time.Duration // at most, between looks for stored rooms that no node runs
	move    time.Duration // at most, between two rooms that leave a draining node
	linger  time.Duration // after a room has left, for its players to ask where it went
}

var defaultPace = pace{
	poll: 200 * time.Millisecond, beat: time.Second, lease: 5 * time.Second, keep: 10 * time.Minute,
	answer: 2 * time.Second, request: 10 * time.Second,
	knock: time.Second, sweep: time.Minute, move: 25 * time.Millisecond, linger: 2 * time.Second,
}

var validName = regexp.MustCompile(`^[\w-]{1,64}$`)

// Node is one process's membership of a cluster. It is safe for concurrent use.
type Node struct {
	id      string
	started time.Time
	options Options
	rooms   *room.Manager
	logger  *slog.Logger

	natsURL string
	link    atomic.Pointer[link] // nil until NATS has been reached

	store   *natsStore
	view    *view
	session atomic.Pointer[session]  // nil while the directory is out of reach
	written map[string]written       // by room id; the session's publisher owns it
	turns   map[string]chan struct{} // by kind; see place

	departures departures
	knocks     knocks
	sweepDue   chan struct{} // see keepSweeping
	checkDue   chan struct{} // see keepCheckingOwnership
	admitting  chan struct{} // has an element for each seat token that other nodes are being asked about

	ctx     context.Context // ends at Close
	cancel  context.CancelFunc
	workers sync.WaitGroup
	closed  sync.Once

	twinLogged sync.Once
}

// Join connects to NATS and makes the manager's rooms part of the cluster there.
// natsURL may hold credentials, and several URLs between commas. Call Join
// before serving clients or creating rooms. The context bounds only this call.
//
// Rooms are saved in JetStream, unless room.Options.Store names a store that the
// nodes share. So they move when their node drains, and are taken over when it
// dies. If NATS does not allow that, Join logs a warning and rooms stay as they are.
//
// If NATS cannot be reached, Join logs a warning and succeeds: the node serves
// its own rooms, and joins when it can. It fails, saying what to change, if NATS
// refuses the node, has no JetStream, or elects no leader within 20 s.
func Join(ctx context.Context, natsURL string, rooms *room.Manager, opts *Options) (*Node, error) {
	n := &Node{
		id: rand.Text(), started: time.Now(), options: *cmp.Or(opts, &Options{}),
		rooms: rooms, logger: rooms.Logger(), natsURL: natsURL,
		written: map[string]written{}, turns: map[string]chan struct{}{},
		departures: departures{underWay: map[string]chan struct{}{}}, knocks: knocks{latest: map[peer]*knock{}},
		sweepDue: make(chan struct{}, 1), checkDue: make(chan struct{}, 1), admitting: make(chan struct{}, maxAdmitting),
	}
	if err := n.options.complete(); err != nil {
		return nil, fmt.Errorf("cluster: %w", err)
	}
	for _, kind := range rooms.Kinds() {
		n.turns[kind.Name] = make(chan struct{}, 1)
	}
	n.store = &natsStore{node: n}
	n.view = newView(n.id, n.options.PublicURL, n.options.pace)
	n.ctx, n.cancel = context.WithCancel(context.Background())
	if err := rooms.SetDirectory(router{n, relay.Relayer{Rooms: rooms}}); err != nil {
		n.cancel()
		return nil, fmt.Errorf("cluster: %w", err)
	}
	if err := n.start(ctx); err != nil {
		n.Close()
		return nil, fmt.Errorf("cluster: %w", err)
	}
	return n, nil
}

func (o *Options) complete() error {
	o.Name = cmp.Or(o.Name, "gridtick")
	o.pace = cmp.Or(o.pace, defaultPace)
	public, err := url.Parse(o.PublicURL)
	switch {
	case err != nil || public.Scheme != "ws" && public.Scheme != "wss" || public.Hostname() == "":
		return fmt.Errorf("the public URL must be like ws://HOST:PORT/ or wss://HOST/, not %q", o.PublicURL)
	case !validName.MatchString(o.Name):
		return fmt.Errorf("the name %q is not 1 to 64 letters, digits, - and _", o.Name)
	}
	return nil
}

func (n *Node) start(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx) // openSession hears of it on another goroutine, perhaps too late
	}
	first, err := n.openFirstSession(ctx)
	if errors.Is(err, errNATSDown) {
		n.logger.Warn(onItsOwn, "reason", Unavailable, "error", err)
	} else if err != nil {
		return err
	}
	n.chooseStore(ctx)
	n.workers.Go(func() { n.maintain(first) })
	n.workers.Go(n.reportFreezes)
	n.workers.Go(n.keepCheckingOwnership)
	n.workers.Go(n.keepSweeping)
	return nil
}

// chooseStore gives the manager the store in NATS, unless it has its own or NATS refuses.
func (n *Node) chooseStore(ctx context.Context) {
	if n.rooms.Store() != nil {
		n.rooms.SetStore(nil, n.name())
		return
	}
	ctx, cancel := context.WithTimeout(ctx, n.options.pace.answer)
	defer cancel()
	_, err := n.store.streams.current(ctx, n)
	if errors.Is(err, errNoStore) {
		n.logger.Warn("rooms are not saved, so they end with this node", "error", err)
		return
	}
	n.rooms.SetStore(n.store, n.name())
}

// reportFreezes says why the others gave this node up, which only it can know.
func (n *Node) reportFreezes() {
	for n.ctx.Err() == nil {
		before := time.Now()
		sleep(n.ctx, n.options.pace.poll)
		frozen := time.Since(before) - n.options.pace.poll
		if frozen > n.options.pace.lease {
			n.logger.Warn("this node was frozen, so the others took it for dead", "for", frozen.Round(time.Millisecond))
			signal(n.checkDue)
		}
	}
}

// Close leaves the cluster, which unlists this node's rooms on the others, and
// disconnects from NATS. It closes no room: call it after room.Manager.Shutdown.
func (n *Node) Close() {
	n.closed.Do(func() {
		_ = n.rooms.SetDirectory(nil) // nil cannot fail
		n.cancel()
		n.workers.Wait()
		if l := n.link.Load(); l != nil {
			l.close(n.options.pace.answer)
		}
	})
}

// online returns the current session, or nil while the node is on its own.
func (n *Node) online() *session {
	if s := n.session.Load(); s != nil && s.link.IsConnected() {
		return s
	}
	return nil
}

// sleep reports whether the time passed before the context ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
