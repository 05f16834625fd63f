package room

import (
	"cmp"
	"runtime/debug"
	"sync/atomic"

	"github.com/gridtick/gridtick/transport"
)

// Client is one connection as its [Codec] sees it. Use it only inside the
// codec's methods.
//
// It has one owner at a time: its room, or its own goroutine while in none.
type Client struct {
	manager *Manager
	conn    lockedConn
	codec   Codec

	lane laneConn // the connection, if it is one

	player       *Player
	entering     string  // the token to present once the codec returns
	from         *Player // what it was in the room that has transferred it, until it is in the next
	refusal      Event   // to tell once the client has its own goroutine again
	closedFor    Reason  // set when this side closed the connection
	knowsOfDrain bool

	owner  *Room       // whose listing has the client; Manager.mu guards it
	cutOff atomic.Bool // its room hung, and the watchdog has ended it
	ended  atomic.Bool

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
	req, err := m.Route(m.ctx, req)
	var token string
	if err == nil {
		token, err = m.Reserve(req)
	}
	if err != nil {
		conn.Close(transport.ReasonOf(err))
		return err
	}
	m.serve(conn, direct{}, token)
	return nil
}

func (m *Manager) serve(conn transport.Conn, codec Codec, token string) {
	c := &Client{manager: m, codec: codec, entering: token}
	c.conn.init(conn)
	c.lane, _ = conn.(laneConn)
	c.receiveSeated = c.receive
	m.mu.Lock()
	m.connections++
	m.mu.Unlock()
	go catchGoexit(func() {
		c.notify(Event{Type: Connected})
		c.roam()
	}, c.endAfterGoexit)
}

// Player returns the client's seat, or nil while it is in no room.
func (c *Client) Player() *Player { return c.player }

// Send queues a copy of m. It never blocks.
func (c *Client) Send(m transport.Message) {
	err := c.conn.Send(m)
	if err != nil {
		return // the owner's next flush meets the same error
	}
	if c.player != nil {
		c.player.room.traffic.out += uint64(len(m.Data))
	} else {
		c.manager.counters.bytesOut.Add(uint64(len(m.Data)))
	}
}

// Flush is for a [Codec], not for games. It sends what is queued without waiting for the
// end of the tick.
func (c *Client) Flush() {
	_ = c.conn.Flush() // the owner's next flush meets the same error
}

// Backlog is for a [Codec], not for games. It is the number of flushed bytes that the
// network has not taken yet.
func (c *Client) Backlog() int { return c.conn.Backlog() }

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

// setOwner says which room has the client, if any, so that the watchdog can
// find it. The caller holds Manager.mu.
func (c *Client) setOwner(r *Room) {
	if c.owner != nil {
		delete(c.owner.listing.clients, c)
	}
	c.owner = r
	if r != nil {
		r.listing.clients[c] = struct{}{}
	}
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
	if c.player != nil {
		e = c.player.renumber(e)
	}
	c.codec.Notify(c, e)
}

// recoverCodec keeps a codec's panic to its own connection.
func (c *Client) recoverCodec() {
	v := recover()
	if v != nil {
		c.manager.options.Logger.Error("codec panicked", "reason", GamePanic, "panic", v, "stack", string(debug.Stack()))
		c.Close(GamePanic)
	}
}

func (c *Client) whyEnded(err error) (why Reason, resumable bool) {
	if c.cutOff.Load() {
		return Hung, false
	}
	if c.closedFor != "" {
		return c.closedFor, false
	}
	return endOfConnection(err)
}

// tellOfDrain tells each client once.
func (c *Client) tellOfDrain() {
	if !c.knowsOfDrain && isClosed(c.manager.drainBegan) {
		c.knowsOfDrain = true
		c.notify(Event{Type: DrainBegan})
	}
}

// end closes the connection and counts it out. It is the owner's last use of the
// client, though the watchdog may have come first. The attributes are for the log.
func (c *Client) end(why Reason, attributes ...any) {
	endedBefore := c.ended.Swap(true)
	if endedBefore {
		return
	}
	m := c.manager
	c.conn.Close(why)
	attributes = append(attributes, "reason", why)
	if brokeLimit(why) {
		m.warn("connection ended", attributes...)
	} else {
		m.options.Logger.Debug("connection ended", attributes...)
	}
	m.counters.countDisconnect(why)

	m.mu.Lock()
	defer m.mu.Unlock()
	c.setOwner(nil)
	m.connections--
	m.wakeWaiters()
}
