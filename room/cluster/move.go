package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gridtick/gridtick/room"
)

// How a room gets to another node:
//
//	move.go      its node is stopping, and hands it to the least loaded
//	takeover.go  its node has died, or left it in the store
//	recall.go    it is a world, and its node has started again
//	fence.go     its old node, if it lives, finds out and stops it
//
// Only the store's compare-and-swap decides who has a room. Leases and the
// directory merely say when to try, so they may be wrong.

// spreadMoves is how many of the longest intervals a node takes to let all its rooms go.
const spreadMoves = 100

// departures are the rooms that are leaving this node. It is safe for concurrent use.
type departures struct {
	mu       sync.Mutex
	interval time.Duration
	next     time.Time                // the next room's turn
	underWay map[string]chan struct{} // by room id; closed once the room has arrived, or cannot
}

// Move implements room.MovingDirectory.
func (r router) Move(ctx context.Context, roomID string, release func() error) {
	draining := r.rooms.Context() // a shutdown waits for nothing, and redirects nobody
	if peers, _ := r.view.peers(); len(peers) > 0 {
		sleep(draining, r.turnToMove())
	}
	// The players are cut off from the release on, so whatever can be done before is.
	limited, cancel := r.requestContext(ctx)
	defer cancel()
	candidates := r.candidates(limited)
	arrived := r.departures.begin(roomID)
	err := release()
	if err != nil {
		arrived()
		return
	}
	_, err = r.offerRoom(limited, adoption{Room: roomID}, candidates)
	arrived()
	if err != nil {
		r.logger.Info("no other node took the room, so it waits in the store for one", "room", roomID, "error", err)
		return
	}
	// Some clients know no other URL than this node's.
	sleep(draining, r.options.pace.linger)
}

// PublicURL is where package room sends the players of a moving room; departures.await holds them there.
func (r router) PublicURL() string { return r.options.PublicURL }

// turnToMove returns how long a room waits, so that the players of all do not reconnect at once.
func (n *Node) turnToMove() time.Duration {
	d := &n.departures
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	if d.next.IsZero() {
		d.interval = n.options.pace.move * spreadMoves / time.Duration(max(spreadMoves, n.rooms.Stats().Rooms))
	}
	wait := max(0, d.next.Sub(now))
	d.next = now.Add(wait + d.interval)
	return wait
}

func (d *departures) begin(roomID string) (end func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	done := make(chan struct{})
	d.underWay[roomID] = done
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.underWay, roomID)
		close(done)
	}
}

// await keeps a player who asks during a move until there is an answer, which is sooner than its next try.
func (d *departures) await(ctx context.Context, roomID string) {
	d.mu.Lock()
	done := d.underWay[roomID]
	d.mu.Unlock()
	if done == nil {
		return
	}
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// adoption asks a node to take a room, if its record is still as the asker saw it.
type adoption struct {
	Room string
	// Owner is "" for a room that was handed off, and Epoch then does not matter.
	Owner string `json:",omitempty"`
	Epoch uint64 `json:",omitempty"`
}

func (a adoption) allows(record room.Record) bool {
	return !record.Asleep && record.Owner == a.Owner && (a.Owner == "" || record.Epoch == a.Epoch)
}

// candidates returns the nodes that answer, from the least loaded on.
func (n *Node) candidates(ctx context.Context) []offer {
	offers, _ := n.survey(ctx, room.Request{})
	offers = slices.DeleteFunc(offers, func(o offer) bool { return o.Refusal != "" })
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(a.Load, b.Load) })
	return offers
}

// offerRoom asks one node after another, since one may be draining or overloaded, or lack the room's kind.
// The error is room.NotFound if the room is over, and else wraps Unavailable.
func (n *Node) offerRoom(ctx context.Context, a adoption, candidates []offer) (peer, error) {
	last := errors.New("none is up")
	for _, c := range candidates {
		answer := n.ask(ctx, c.from, question{Adopt: &a})
		switch {
		case answer.Room == a.Room:
			return c.from, nil
		case answer.Refusal == room.BadCheckpoint:
			return peer{}, room.NotFound
		case answer.Refusal == room.Moved:
			return peer{}, fmt.Errorf("%w: the room is moving", Unavailable)
		case answer.Refusal != "": // a node that is too old to move rooms just tells its load
			last = answer.err()
		}
	}
	if _, err := n.rooms.Record(ctx, a.Room); errors.Is(err, room.NotFound) {
		return peer{}, room.NotFound
	}
	return peer{}, fmt.Errorf("%w: no node can take the room: %s", Unavailable, last.Error())
}

// adopt answers an adoption.
func (n *Node) adopt(a adoption) answer {
	ctx, cancel := n.requestContext(n.ctx)
	defer cancel()
	var taking uint64 // the epoch that this node is about to write
	_, err := n.rooms.Adopt(ctx, a.Room, func(record room.Record) bool {
		if a.allows(record) {
			taking = record.Epoch + 1
		}
		return taking != 0
	})
	if errors.Is(err, Unavailable) && taking != 0 {
		go n.finishAdopting(a.Room, taking)
	}
	if errors.Is(err, errors.ErrUnsupported) {
		return refuse(fmt.Errorf("%w: %s", room.BadMessage, err.Error()))
	}
	if err != nil {
		return refuse(err)
	}
	n.view.forget(a.Room)
	return answer{Offer: room.Offer{Room: a.Room}}
}

// finishAdopting is for a write that got no answer. If it happened all the same,
// the record names this node, and no other would ever take the room.
func (n *Node) finishAdopting(roomID string, epoch uint64) {
	mine := func(record room.Record) bool { return record.Owner == n.name() && record.Epoch >= epoch }
	for sleep(n.ctx, n.options.pace.beat) {
		ctx, cancel := n.requestContext(n.ctx)
		_, err := n.rooms.Adopt(ctx, roomID, mine)
		cancel()
		if !errors.Is(err, Unavailable) && !errors.Is(err, room.Overloaded) && !errors.Is(err, room.TooManyRooms) {
			return
		}
	}
}
