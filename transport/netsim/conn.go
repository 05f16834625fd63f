package netsim

import (
	"cmp"
	"sync"
	"time"

	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/internal/allowance"
)

// Options describe a link. The zero value is a perfect one.
type Options struct {
	// Latency is added in each direction, so a round trip grows by twice this.
	Latency time.Duration

	// Jitter adds a further delay to each message, uniform from zero to this. A
	// message never overtakes an earlier one, but a datagram may.
	Jitter time.Duration

	// Loss is the share of packets that are lost in each direction, from 0 to 1. A
	// datagram is then gone. On the connection, what was flushed together is one
	// packet, and it holds up all later ones for a round trip and 40 ms, as in TCP.
	Loss float64

	// Burst is how many packets in a row are lost on average. Default 1.
	Burst float64

	// Duplicate is the share of datagrams that arrive twice.
	Duplicate float64

	// Reorder is the share of packets that are up to 70 ms late. Later datagrams
	// overtake such a one, and later messages wait for it.
	Reorder float64

	// BlockDatagrams loses every datagram, as a firewall that blocks UDP does.
	BlockDatagrams bool

	// Seed picks the faults: the same seed and traffic give the same delays and losses.
	Seed uint64

	// IdleTimeout is how long a black hole or a stall may last before both ends
	// get [transport.Timeout]. Default 30 s, as on a socket.
	IdleTimeout time.Duration

	// MaxBacklog is the most that is held in each direction, in bytes, counted as in
	// [transport.Limits]. Sending more ends the connection with
	// [transport.SlowConsumer]. Default 8 MiB.
	MaxBacklog int
}

// Conn is a connection with a simulated network in front of it. It keeps the
// rules of [transport.Conn], and all methods but Poll may also be called from any
// goroutine. Messages move on timers, so delays do not depend on how often the
// owner polls, and no goroutine runs between them.
type Conn struct {
	protocol string
	timer    *time.Timer // calls advance when a packet is due

	mu           sync.Mutex
	inner        transport.Conn // nil once it has ended
	opts         Options
	in, out      direction
	datagramsIn  faults
	datagramsOut faults
	unflushed    []packet
	unflushedLen int
	allowance    allowance.Backlog
	stalledFrom  time.Time
	stalledUntil time.Time
	blackhole    bool
	backedUp     bool // there was a backlog when Notify was called
	wake         func()
	err          error
}

// Wrap takes over conn, which the caller must no longer use.
func Wrap(conn transport.Conn, opts Options) *Conn {
	c := &Conn{inner: conn, protocol: conn.Protocol()}
	c.timer = time.AfterFunc(forever, c.advance)
	c.Set(opts)
	return c
}

// Set changes the link for messages from now on, and restarts the faults from the seed.
func (c *Conn) Set(opts Options) {
	if opts.IdleTimeout <= 0 {
		opts.IdleTimeout = 30 * time.Second
	}
	if opts.MaxBacklog <= 0 {
		opts.MaxBacklog = 8 << 20
	}
	_ = c.update(func(time.Time) {
		c.opts = opts
		c.in.faults = newFaults(opts.Seed, 0)
		c.out.faults = newFaults(opts.Seed, 1)
		c.datagramsIn = newFaults(opts.Seed, 2)
		c.datagramsOut = newFaults(opts.Seed, 3)
	})
}

// Stall delivers nothing in either direction for the given time, and then all
// that is due together. Datagrams are lost meanwhile.
func (c *Conn) Stall(d time.Duration) {
	_ = c.update(func(now time.Time) { c.stall(now, d) })
}

// Blackhole stops the link for good and tells neither end, not even of a Close.
// Both get [transport.Timeout] after [Options.IdleTimeout].
func (c *Conn) Blackhole() {
	_ = c.update(func(now time.Time) {
		c.stall(now, forever)
		c.blackhole = true
	})
}

// Cut drops what is in flight and ends both sides at once with [transport.Lost].
func (c *Conn) Cut() {
	_ = c.update(func(time.Time) { c.endBothSides(transport.Lost) })
}

// Poll delivers the messages whose delay has passed.
func (c *Conn) Poll(receive func(transport.Message) bool) error {
	c.advance()
	defer c.advance() // there may be room for more now
	now := time.Now()
	for {
		m, ok, err := c.next(now)
		if !ok {
			return err
		}
		wantsMore := receive(m)
		if !wantsMore {
			return c.update(nil)
		}
	}
}

func (c *Conn) next(now time.Time) (transport.Message, bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil || !c.deliverable(now) {
		return transport.Message{}, false, c.err
	}
	p := c.in.pop()
	c.err = p.end
	return p.message, p.end == nil, c.err
}

// Send queues a copy of the message. Its delay starts at the next Flush.
func (c *Conn) Send(m transport.Message) error {
	c.mu.Lock()
	err := c.err
	full := !c.allowance.Admit(len(m.Data), c.out.bytes+c.unflushedLen, c.opts.MaxBacklog)
	if err == nil && !full {
		p := packetOf(m)
		c.unflushed = append(c.unflushed, p)
		c.unflushedLen += p.size()
	}
	c.mu.Unlock()
	if err != nil || !full {
		return err
	}
	c.Close(transport.SlowConsumer)
	return c.update(nil)
}

// Flush puts the queued messages on their way.
func (c *Conn) Flush() error { return c.update(c.startDelays) }

// Backlog does not count messages that are merely in flight. A stalled link takes
// 16 KiB, as a socket would, before it backs up.
func (c *Conn) Backlog() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.backlog(time.Now())
}

// Notify is as in [transport.Conn]. A message counts once its delay has passed.
func (c *Conn) Notify(wake func()) {
	_ = c.update(func(now time.Time) {
		c.wake = wake
		c.backedUp = c.backlog(now) > 0
	})
}

// Close ends this side at once. The peer hears of it after the delay.
func (c *Conn) Close(why transport.Reason) {
	_ = c.update(func(now time.Time) {
		if c.err == nil {
			c.startDelays(now)
			c.err = cmp.Or(why, transport.Closed)
			c.out.push(packet{end: c.err}, now, &c.opts)
			c.in.clear()
		}
	})
}

// Protocol is the wrapped connection's.
func (c *Conn) Protocol() string { return c.protocol }
