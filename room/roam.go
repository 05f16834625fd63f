package room

import (
	"cmp"
	"context"
	"runtime/pprof"
	"time"

	"github.com/gridtick/gridtick/transport"
)

const idleInterval = 2 * time.Second

// roam owns the client while it is in no room. It returns when the connection
// ends, or when a room has taken it.
func (c *Client) roam() {
	pprof.SetGoroutineLabels(context.Background()) // not those of the room that let it go
	wake := make(chan struct{}, 1)
	signal := func() { trySignal(wake) }
	idle := time.NewTicker(idleInterval)
	defer idle.Stop()
	drainBegan := c.manager.drainBegan
	for {
		c.tellOfRefusal()
		c.tellOfDrain()
		var err error
		if c.entering == "" {
			err = c.conn.Poll(c.receiveRoaming)
		}
		if c.entering != "" {
			// Even a dead connection goes on, so that its seat is freed now.
			taken := c.handOver()
			if taken {
				return
			}
			continue
		}
		flushErr := c.conn.Flush()
		if err != nil || flushErr != nil {
			why, _ := c.whyEnded(cmp.Or(err, flushErr))
			c.end(why)
			return
		}
		c.conn.Notify(signal)
		select {
		case <-wake:
		case <-idle.C:
			c.notify(Event{Type: Idle})
		case <-drainBegan:
			drainBegan = nil // it stays closed, and one turn of the loop tells the client
		case <-c.manager.ctx.Done():
			c.end(c.manager.reasonForRoamer(c))
			return
		}
	}
}

func (c *Client) receiveRoaming(m transport.Message) bool {
	c.manager.counters.bytesIn.Add(uint64(len(m.Data)))
	defer c.recoverCodec()
	c.codec.Receive(c, m)
	return c.entering == "" && c.closedFor == ""
}

// handOver gives the client to the room of its seat token, if there is one.
func (c *Client) handOver() bool {
	token := c.entering
	c.entering = ""
	c.disarm()
	if c.from == nil {
		token = c.manager.Forwarded(token)
	}
	if why := c.prepare(token); why != "" {
		c.refuse(token, why)
		return false
	}

	m := c.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	g := m.grant(token)
	if g == nil || g.seat.room.listing.departing {
		c.refuse(token, m.whyRefused(token))
		return false
	}
	// A room ends its tokens before it closes its inbox, so this one takes the client.
	r := g.seat.room
	c.setOwner(r)
	r.enqueueAlways(func() { r.admit(c, token) })
	return true
}

func (c *Client) tellOfRefusal() {
	refusal := c.refusal
	c.refusal = Event{}
	if refusal.Type != 0 {
		c.notify(refusal)
	}
}

// endAfterGoexit is for game code that a codec calls, such as Kind.Choices.
func (c *Client) endAfterGoexit() {
	logGoexit(c.manager.options.Logger)
	c.end(GamePanic)
}
