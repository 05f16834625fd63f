package netsim

import (
	"time"

	"github.com/gridtick/gridtick/transport"
)

const (
	// window plays the part of the kernel's buffers.
	window = 16 << 10
	// retryInterval is how often a backlog is flushed when Notify cannot be used.
	retryInterval = 20 * time.Millisecond
	forever       = 100 * 365 * 24 * time.Hour
)

func (c *Conn) advance() { _ = c.update(nil) }

// update makes a change under the lock, moves whatever is due, and sets the timers.
// It returns the owner's error.
func (c *Conn) update(change func(now time.Time)) error {
	c.mu.Lock()
	now := time.Now()
	if change != nil {
		change(now)
	}
	if timeout, ok := c.timeoutAt(); ok && !now.Before(timeout) {
		c.endBothSides(transport.Timeout)
	}
	if !c.stalled(now) {
		c.stalledFrom = time.Time{}
		c.stalledUntil = time.Time{}
	}
	c.transmit(now)
	c.collect(now)
	c.schedule(now)
	var wake func()
	if c.err != nil || c.deliverable(now) || c.backedUp && c.backlog(now) == 0 {
		wake = c.wake
		c.wake = nil
	}
	err := c.err
	c.mu.Unlock()
	if wake != nil {
		wake()
	}
	return err
}

func (c *Conn) stalled(now time.Time) bool     { return now.Before(c.stalledUntil) }
func (c *Conn) deliverable(now time.Time) bool { return !c.stalled(now) && c.in.ready(now) }

func (c *Conn) stall(now time.Time, d time.Duration) {
	if !c.stalled(now) {
		c.stalledFrom = now
	}
	if until := now.Add(min(d, forever)); until.After(c.stalledUntil) {
		c.stalledUntil = until
	}
}

// timeoutAt returns false unless the link is in a stall too long to survive.
func (c *Conn) timeoutAt() (time.Time, bool) {
	at := c.stalledFrom.Add(c.opts.IdleTimeout)
	return at, !c.stalledUntil.Before(at)
}

// endBothSides ends both sides with no delay.
func (c *Conn) endBothSides(why transport.Reason) {
	if c.err == nil {
		c.err = why
	}
	if c.inner != nil {
		c.inner.Close(why)
		c.inner = nil
	}
	c.in.clear()
	c.unflushed = nil
	c.unflushedLen = 0
}

// startDelays puts what was sent on its way.
func (c *Conn) startDelays(now time.Time) {
	for _, p := range c.unflushed {
		c.out.push(p, now, &c.opts)
	}
	clear(c.unflushed)
	c.unflushed = c.unflushed[:0]
	c.unflushedLen = 0
}

// transmit hands the inner connection the outgoing packets that are due. An error
// from it comes again from its Poll.
func (c *Conn) transmit(now time.Time) {
	for c.inner != nil && !c.stalled(now) && c.out.ready(now) {
		p := c.out.pop()
		if p.end == nil {
			_ = c.inner.Send(p.message)
		} else {
			c.inner.Close(transport.ReasonOf(p.end))
			c.inner = nil
		}
	}
	if c.inner == nil {
		c.out.clear()
	} else if !c.blackhole {
		_ = c.inner.Flush()
	}
}

// listening is false while the link pushes back on the peer.
func (c *Conn) listening(now time.Time) bool {
	if c.inner == nil || c.err != nil || c.blackhole {
		return false
	}
	if c.stalled(now) || c.in.ready(now) {
		return c.in.bytes < window
	}
	return c.in.bytes < c.opts.MaxBacklog
}

// collect starts the delay of what has reached the inner connection.
func (c *Conn) collect(now time.Time) {
	if !c.listening(now) {
		return
	}
	err := c.inner.Poll(func(m transport.Message) bool {
		c.in.push(packetOf(m), now, &c.opts)
		return c.in.bytes < c.opts.MaxBacklog
	})
	if err != nil {
		c.in.push(packet{end: err}, now, &c.opts)
		c.inner = nil
	}
}

func (c *Conn) backlog(now time.Time) int {
	if c.err != nil || c.inner == nil {
		return 0
	}
	if c.stalled(now) {
		return c.inner.Backlog() + max(c.out.bytes-window, 0)
	}
	return c.inner.Backlog()
}

// schedule arranges for advance to run when there is next something to move.
func (c *Conn) schedule(now time.Time) {
	if c.inner == nil && c.err != nil {
		c.timer.Stop()
		return
	}
	wait := forever
	soon := func(at time.Time) {
		if at.After(now) {
			wait = min(wait, at.Sub(now))
		}
	}
	if timeout, ok := c.timeoutAt(); ok {
		soon(timeout)
	}
	soon(c.stalledUntil)
	for _, d := range [...]*direction{&c.in, &c.out} {
		if len(d.packets) > 0 {
			soon(d.packets[0].due)
		}
	}
	if c.listening(now) {
		// Not a timer set to zero: two of those at once crash Go 1.26 under -race in a synctest bubble.
		c.inner.Notify(func() { go c.advance() })
	} else if c.inner != nil {
		c.inner.Notify(nil)
		if c.inner.Backlog() > 0 && !c.blackhole {
			wait = min(wait, retryInterval)
		}
	}
	c.timer.Reset(wait)
}
