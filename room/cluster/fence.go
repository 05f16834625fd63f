package cluster

import (
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// A node that has lost only NATS still has its players, so its rooms must stay.
// Before taking them, another node knocks at its public URL with its id in place
// of a seat token. Only that very process refuses the knock with stillHere.
const (
	knockPrefix = "node."
	stillHere   = room.AlreadyInRoom
)

// knocks shares one knock at a node among all its rooms. It is safe for concurrent use.
type knocks struct {
	mu     sync.Mutex
	latest map[peer]*knock
}

type knock struct {
	answered func() bool
	staleAt  time.Time // zero while it is under way
}

// stillServes reports whether a node whose lease has lapsed is neither dead nor frozen.
func (n *Node) stillServes(p peer) bool {
	k := &n.knocks
	k.mu.Lock()
	maps.DeleteFunc(k.latest, func(_ peer, old *knock) bool { return !old.staleAt.IsZero() && time.Now().After(old.staleAt) })
	latest := k.latest[p]
	if latest == nil {
		latest = &knock{}
		latest.answered = sync.OnceValue(func() bool {
			answered := n.knock(p)
			k.mu.Lock()
			defer k.mu.Unlock()
			latest.staleAt = time.Now().Add(n.options.pace.lease)
			return answered
		})
		k.latest[p] = latest
	}
	k.mu.Unlock()
	if latest.answered() {
		return true
	}
	current, _ := n.view.leaseOf(p.id) // it may have come back during the knock
	return current
}

func (n *Node) knock(p peer) (answered bool) {
	conn, err := transport.Dial(n.ctx, p.url, &transport.DialOptions{
		Limits:    transport.Limits{HandshakeTimeout: n.options.pace.knock},
		Protocols: []string{lobbymsg.SeatPrefix + knockPrefix + p.id},
	})
	if err == nil {
		conn.Close(transport.Closed)
	}
	return errors.Is(err, stillHere)
}

// keepCheckingOwnership stops the rooms that were taken over while this node was
// frozen or away. A room that changes finds that out by itself, when it next writes.
func (n *Node) keepCheckingOwnership() {
	for {
		select {
		case <-n.ctx.Done():
			return
		case <-n.checkDue:
		}
		ctx, cancel := n.requestContext(n.ctx)
		_ = n.rooms.CheckOwnership(ctx) // each room's write is tried for as long as it takes, and stops it if it loses
		cancel()
	}
}

// checkIfHere is for a room that another node says it has. That node may have
// taken it just after this one last checked.
func (n *Node) checkIfHere(roomID string) {
	r := n.rooms.Room(roomID)
	if r == nil {
		return
	}
	n.workers.Go(func() {
		ctx, cancel := n.requestContext(n.ctx)
		defer cancel()
		_ = r.CheckOwnership(ctx) // as above
	})
}

// signal wakes a worker, unless it is due to wake already.
func signal(due chan<- struct{}) {
	select {
	case due <- struct{}{}:
	default:
	}
}
