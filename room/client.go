package room

import (
	"cmp"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/gridtick/gridtick/transport"
)

const idleInterval = 2 * time.Second

// Client is one connection as its [Codec] sees it. Use it only inside the
// codec's methods.
//
// It has one owner at a time: its room, or its own goroutine while in none.
type Client struct {
	manager *Manager
	conn    transport.Conn
	codec   Codec

	player    *Player
	entering  string // the token to present once the codec returns
	refusal   Reason // why the last token was no good
	closedFor Reason // set when this side closed the connection

	receiveSeated func(transport.Message) bool // made once, so that a tick allocates nothing
	wakeRoom      func()
	armed         bool
	woken         atomic.Bool
}

// Serve takes over a connection and speaks to it through codec until it ends.
// It returns at once.
func (m *Manager) Serve(conn transport.Conn, codec Codec) { m.serve(conn, codec, "") }

// Join takes over a connection and seats it, for a game with its own protocol
// and no lobby. Every message goes to [Game.Receive], and an error from there
// closes the connection, as does leaving the room. If the request is refused,
// Join closes the connection with the reason and returns it.
func (m *Manager) Join(conn transport.Conn, req Request) error {
	req.Resumable = false // nothing would carry the token
	token, err := m.Reserve(req)
	if err != nil {
		conn.Close(transport.ReasonOf(err))
		return err
	}
	m.serve(conn, direct{}, token)
	return nil
}

func (m *Manager) serve(conn transport.Conn, codec Codec, token string) {
	c := &Client{manager: m, conn: conn, codec: codec, entering: token}
	c.receiveSeated = c.receive
	m.mu.Lock()
	m.connections++
	m.mu.Unlock()
	go func() {
		c.notify(Event{Type: Connected})
		c.roam()
	}()
}

// Player returns the client's seat, or nil while it is in no room.
func (c *Client) Player() *Player { return c.player }

// Send queues a copy of m. It never blocks.
func (c *Client) Send(m transport.Message) {
	if c.conn.Send(m) != nil {
		return // the owner's next flush meets the same error
	}
	if c.player != nil {
		c.player.room.traffic.out += uint64(len(m.Data))
	} else {
		c.manager.counters.bytesOut.Add(uint64(len(m.Data)))
	}
}

// Close ends the connection, and with it the client's seat.
func (c *Client) Close(why Reason) {
	c.closedFor = cmp.Or(c.closedFor, why, transport.Closed)
	c.conn.Close(c.closedFor)
}

// Enter takes the seat of a token from [Manager.Reserve] or from an [Entered]
// event. It does so after the codec returns; an Entered or [Refused] event
// tells the outcome before the client's next message is read.
func (c *Client) Enter(token string) error {
	switch {
	case c.player != nil || c.entering != "":
		return AlreadyInRoom
	case token == "":
		return BadToken
	}
	c.entering = token
	return nil
}

// roam owns the client while it is in no room.
func (c *Client) roam() {
	wake := make(chan struct{}, 1)
	signal := func() { trySignal(wake) }
	idle := time.NewTicker(idleInterval)
	defer idle.Stop()
	for {
		if c.refusal != "" {
			c.notify(Event{Type: Refused, Reason: c.refusal})
			c.refusal = ""
		}
		var err error
		if c.entering == "" {
			err = c.conn.Poll(c.receiveRoaming)
		}
		if c.entering != "" {
			// Even a dead connection goes on, so that its seat is freed now.
			if c.handOver() {
				return
			}
			continue
		}
		if err = cmp.Or(err, c.conn.Flush()); err != nil {
			why, _ := c.whyEnded(err)
			c.end(why)
			return
		}
		c.conn.Notify(signal)
		select {
		case <-wake:
		case <-idle.C:
			c.notify(Event{Type: Idle})
		case <-c.manager.ctx.Done():
			c.end(Shutdown)
			return
		}
	}
}

// handOver gives the client to the room of its token, if there is one.
func (c *Client) handOver() bool {
	token := c.entering
	c.entering = ""
	c.manager.mu.Lock()
	claimed := c.manager.claims[token]
	c.manager.mu.Unlock()
	if claimed == nil {
		c.refusal = BadToken
		return false
	}
	c.disarm()
	r := claimed.seat.room
	if !r.enqueueAlways(func() { r.admit(c, token) }) {
		c.refusal = NotFound
		return false
	}
	return true
}

func (c *Client) sit(p *Player) {
	r := p.room
	c.player = p
	c.wakeRoom = func() {
		c.woken.Store(true)
		r.signal()
	}
}

func (c *Client) disarm() {
	c.armed = false
	c.conn.Notify(nil)
}

func (c *Client) receiveRoaming(m transport.Message) bool {
	c.manager.counters.bytesIn.Add(uint64(len(m.Data)))
	defer c.recoverCodec()
	c.codec.Receive(c, m)
	return c.entering == "" && c.closedFor == ""
}

func (c *Client) receive(m transport.Message) bool {
	r := c.player.room
	r.traffic.in += uint64(len(m.Data))
	if !c.player.confirmed {
		r.confirm(c.player)
	}
	defer c.recoverCodec()
	c.codec.Receive(c, m)
	return c.player != nil && c.closedFor == "" && r.closing == ""
}

func (c *Client) notify(e Event) {
	defer c.recoverCodec()
	c.codec.Notify(c, e)
}

// recoverCodec keeps a codec's panic to its own connection.
func (c *Client) recoverCodec() {
	if v := recover(); v != nil {
		c.manager.options.Logger.Error("codec panicked", "reason", GamePanic, "panic", v, "stack", string(debug.Stack()))
		c.Close(GamePanic)
	}
}

func (c *Client) whyEnded(err error) (why Reason, resumable bool) {
	if c.closedFor != "" {
		return c.closedFor, false
	}
	return endOfConnection(err)
}

// end is the owner's last use of the client. The attributes are for the log.
func (c *Client) end(why Reason, attributes ...any) {
	m := c.manager
	c.conn.Close(why)
	attributes = append(attributes, "reason", why)
	if brokeLimit(why) && m.warnings.Allow() {
		go m.options.Logger.Warn("connection ended", attributes...) // a slow log must not hold up a tick
	} else {
		m.options.Logger.Debug("connection ended", attributes...)
	}
	m.counters.countDisconnect(why)
	m.release(&m.connections)
}
