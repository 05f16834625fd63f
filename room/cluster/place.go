package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/transport"
)

const firstLockWait, maxLockWait = 2 * time.Millisecond, 200 * time.Millisecond

// place serves a request that names no room.
func (n *Node) place(ctx context.Context, req room.Request) offer {
	// Taking turns lets each request see the load and the rooms that the last one made.
	select {
	case n.turns[req.Kind] <- struct{}{}:
		defer func() { <-n.turns[req.Kind] }()
	case <-ctx.Done():
		return busy
	}
	if req.QuickMatch {
		return n.quickMatch(ctx, req)
	}
	offers, _ := n.survey(ctx, req)
	return n.create(ctx, req, offers)
}

var busy = offer{answer: refuse(fmt.Errorf("%w: too many players are asking for a room; try again", room.Busy))}

// quickMatch makes a room only while it holds the kind's lock, and only if no
// node then has a seat. So no two nodes make a room where one would do.
func (n *Node) quickMatch(ctx context.Context, req room.Request) offer {
	locked := false
	wait := firstLockWait
	for ctx.Err() == nil {
		offers, _ := n.survey(ctx, req)
		best := slices.MaxFunc(offers, func(a, b offer) int { return a.Compare(b.Offer) })
		switch {
		case best.Room != "":
			seat := req
			seat.Room = best.Room
			o := n.reserve(ctx, best.from, seat)
			if o.Refusal == "" || o.Refusal == transport.TooLarge {
				return o
			}
			if o.Refusal == room.Full || o.Refusal == room.Started {
				continue // another player was quicker
			}
		case locked:
			return n.create(ctx, req, offers)
		default:
			unlock := n.tryLock(req.Kind)
			if unlock != nil {
				defer unlock()
				locked = true
				continue // look again, under the lock
			}
		}
		sleep(ctx, wait/2+rand.N(wait/2))
		wait = min(2*wait, maxLockWait)
	}
	return busy
}

// create tries the nodes from the least loaded on, since one may be draining or
// full. This node wins a tie, which saves a redirect.
func (n *Node) create(ctx context.Context, req room.Request, offers []offer) offer {
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(a.Load, b.Load) })
	var own offer  // its refusal is the one to report
	var full offer // unless the world asked for is on another node
	for _, o := range offers {
		if o.Refusal == "" {
			o = n.reserve(ctx, o.from, req)
		}
		if o.Refusal == "" {
			return o
		}
		if o.from.id == n.id {
			own = o
		}
		if o.Refusal == room.Full {
			full = o
		}
	}
	if full.Refusal != "" {
		return full
	}
	return own
}

// tryLock returns nil if another node has the lock, which lapses like a lease if
// that node dies. Without NATS it succeeds: a spare room is better than none.
func (n *Node) tryLock(kind string) (unlock func()) {
	s := n.online()
	if s == nil {
		return func() {}
	}
	key := lockKey(kind)
	limited, cancel := context.WithTimeout(s.ctx, n.options.pace.answer)
	defer cancel()
	revision, err := s.locks.Create(limited, key, []byte(n.id))
	switch {
	case errors.Is(err, jetstream.ErrKeyExists) || errors.Is(err, jetstream.ErrKeyRevisionMismatch):
		n.breakStaleLock(limited, s, key)
		return nil
	case err != nil:
		s.end(fmt.Errorf("taking the lock for quick matches: %w", err))
		return func() {}
	}
	return func() {
		limited, cancel := context.WithTimeout(context.Background(), n.options.pace.answer)
		defer cancel()
		_ = s.locks.Delete(limited, key, jetstream.LastRevision(revision)) // if this fails, the lock lapses
	}
}

// breakStaleLock makes a dead node's lock lapse even in a bucket that has no TTL.
func (n *Node) breakStaleLock(ctx context.Context, s *session, key string) {
	lock, err := s.locks.Get(ctx, key)
	if err == nil && n.view.age(lock.Created()) > n.options.pace.lease {
		_ = s.locks.Delete(ctx, key, jetstream.LastRevision(lock.Revision())) // it fails if another node was quicker
	}
}

// lockKey is a hash because a kind's name may hold what a key may not.
func lockKey(kind string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(kind))) }
