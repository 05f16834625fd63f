package cluster

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gridtick/gridtick/room"
)

// roomsPerSweeper is how many rooms to look at for each goroutine. Rooms that
// are placed at the same moment see the same loads, so a few go one by one.
const roomsPerSweeper = 32

// name is the node's room.Record.Owner. With the URL in it, a node that never saw this one's lease can still find it.
func (n *Node) name() string { return n.id + " " + n.options.PublicURL }

func peerNamed(owner string) peer {
	id, url, _ := strings.Cut(owner, " ")
	return peer{id, url}
}

// keepSweeping sweeps when a session begins and when a node has gone, and again
// until every stored room runs. All nodes do, so none has to be chosen.
func (n *Node) keepSweeping() {
	wait := n.options.pace.sweep
	for {
		select {
		case <-n.ctx.Done():
			return
		case <-n.sweepDue:
			wait = 0
		case <-time.After(wait):
		}
		if n.sweep(n.ctx) {
			wait = n.options.pace.sweep
		} else {
			// It stays short for as long as a lease takes to lapse, which a first sweep may be waiting for.
			wait = min(max(n.options.pace.beat/2, wait+wait/4), n.options.pace.sweep)
		}
	}
}

// sweep finds a node for each stored room that has none, and reports whether all are settled.
func (n *Node) sweep(ctx context.Context) (settled bool) {
	if n.online() == nil || n.rooms.Draining() {
		return true // the next session sweeps
	}
	listing, cancel := n.requestContext(ctx)
	defer cancel()
	ids, err := n.rooms.Stored(listing)
	if err != nil {
		return false
	}
	unplaced := make(chan string, len(ids))
	for _, i := range rand.Perm(len(ids)) { // in another order than the other nodes
		if !n.placed(ids[i]) {
			unplaced <- ids[i]
		}
	}
	close(unplaced)

	var unsettled atomic.Bool
	var work sync.WaitGroup
	for range min(writers, 1+len(unplaced)/roomsPerSweeper) {
		work.Go(func() {
			for id := range unplaced {
				if ctx.Err() == nil && !n.settle(ctx, id) {
					unsettled.Store(true)
				}
			}
		})
	}
	work.Wait()
	return !unsettled.Load()
}

// placed reports whether a room is known to run on a member of the cluster.
func (n *Node) placed(roomID string) bool {
	if n.rooms.Room(roomID) != nil {
		return true
	}
	p, dead, _ := n.view.owner(roomID)
	current, _ := n.view.leaseOf(p.id)
	return current && !dead
}

// settle reports false if the room must be looked at again, as one on a node that is cut off must.
func (n *Node) settle(ctx context.Context, roomID string) bool {
	if n.placed(roomID) {
		return true
	}
	ctx, cancel := n.requestContext(ctx)
	defer cancel()
	p, err := n.rescue(ctx, roomID)
	if err != nil {
		return errors.Is(err, room.NotFound)
	}
	current, _ := n.view.leaseOf(p.id)
	return p.id == n.id || current && p.url != n.options.PublicURL
}

// rescue returns the node that the store names for a room, after finding it
// another if that one is gone. The error is room.NotFound, or wraps Unavailable.
func (n *Node) rescue(ctx context.Context, roomID string) (peer, error) {
	record, err := n.rooms.Record(ctx, roomID)
	switch {
	case err != nil:
		return peer{}, err
	case record.Asleep:
		return peer{}, room.NotFound
	}
	owner := peerNamed(record.Owner)
	if record.Owner != "" {
		current, lapsed := n.view.leaseOf(owner.id)
		switch {
		case current || owner.id == n.id:
			return owner, nil
		case !lapsed || n.online() == nil:
			return peer{}, Unavailable
		case n.stillServes(owner):
			return owner, nil
		}
	}
	p, err := n.offerRoom(ctx, adoption{roomID, record.Owner, record.Epoch}, n.candidates(ctx))
	if err == nil {
		n.logger.Debug("a stored room has a node again", "room", roomID, "from", owner.url, "to", p.url)
	}
	return p, err
}
