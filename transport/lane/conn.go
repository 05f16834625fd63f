package lane

import (
	"cmp"
	"sync/atomic"
	"time"

	"github.com/gridtick/gridtick/transport"
)

// Conn is a socket that may have a lane beside it. It keeps all the rules of [transport.Conn]. Until a lane opens, it
// only counts messages.
type Conn struct {
	socket  transport.Conn
	side    side
	allowed atomic.Bool // binary messages of the types 32 to 47 are the lane's own
	out     outbox
	in      inbox
	path    *path       // nil unless a lane is offered or open
	inUse   atomic.Bool // the path has carried a Flush
	err     error

	// Of the Poll that is running.
	receive   func(transport.Message) bool
	wantsMore bool

	fromSocket func(transport.Message) bool // receiveFromSocket, bound once
	bell       bell
	reminder   *time.Timer // rings the bell when a repeat is due
}

// A side is what differs between a server's end and a client's: how a lane comes about.
type side interface {
	// beforePoll and beforeSend may send messages of the lane's own.
	beforePoll()
	beforeSend(transport.Message)
	// handle takes such a message, and ignores one that it does not know.
	handle(data []byte)
	// admitDatagram returns why a datagram of that size, with those new messages, must end the connection, or "".
	admitDatagram(size int, news []transport.Message) transport.Reason
	// admitMessage is the same for one new message, whichever way it came.
	admitMessage(transport.Message) transport.Reason
	// laneEnded is told when a lane has failed, or could not be opened.
	laneEnded()
}

func newConn(socket transport.Conn) *Conn {
	c := &Conn{socket: socket, out: outbox{socket: socket}}
	c.fromSocket = c.receiveFromSocket
	return c
}

// Stats describe a connection's lane.
type Stats struct {
	// Open is true while messages travel as datagrams.
	Open bool
	// Loss is the share of the peer's last 256 datagrams that did not arrive, from 0 to 1.
	Loss float64
}

// Stats returns the current figures.
func (c *Conn) Stats() Stats {
	if !c.carrying() || !c.path.trusted(time.Now()) {
		return Stats{}
	}
	return Stats{Open: true, Loss: c.path.loss()}
}

// Budget returns how many bytes between two Flushes the lane carries best, or 0 while there is none. More still
// arrives, but with less protection from loss. Any goroutine may call it.
func (c *Conn) Budget() int {
	if !c.inUse.Load() {
		return 0
	}
	return maxPayload/2 - 8 // a datagram then holds this Flush and the last
}

func (c *Conn) carrying() bool { return c.path != nil && c.path.attached.Load() }

// Poll delivers what has arrived by either way, in the order that it was sent.
func (c *Conn) Poll(receive func(transport.Message) bool) error {
	if c.err != nil {
		return c.err
	}
	c.receive = receive
	c.wantsMore = true
	c.side.beforePoll()
	c.deliverEarly()
	c.readDatagrams()
	if c.wantsMore && c.err == nil {
		return c.check(c.socket.Poll(c.fromSocket))
	}
	return c.err
}

func (c *Conn) readDatagrams() {
	if c.path == nil {
		return
	}
	for range len(c.path.unread) { // not those that come meanwhile, so that a flood cannot hold a tick
		if c.path == nil || !c.wantsMore {
			return
		}
		c.receiveDatagram(<-c.path.unread)
		c.deliverEarly()
	}
}

func (c *Conn) receiveDatagram(data []byte) {
	d, ok := decodeDatagram(data)
	if !ok || d.had > c.out.count || d.heard > c.path.serial {
		c.loseLane()
		return
	}
	c.path.note(d)
	c.out.acknowledge(d.had)
	news := c.in.keep(d)
	why := c.side.admitDatagram(len(data), news)
	if why != "" {
		c.Close(why)
	}
}

func (c *Conn) deliverEarly() {
	for len(c.in.early) > 0 && c.wantsMore && c.in.hasNext() {
		c.wantsMore = c.receive(c.in.takeNext())
	}
}

func (c *Conn) receiveFromSocket(m transport.Message) bool {
	if isOwn(m) && c.allowed.Load() {
		c.receiveOwn(m.Data)
		return c.err == nil
	}
	isNew := c.in.countFromSocket()
	if !isNew {
		return c.wantsMore
	}
	why := c.side.admitMessage(m)
	if why != "" {
		c.Close(why)
		return false
	}
	c.wantsMore = c.receive(m)
	c.deliverEarly()
	return c.wantsMore
}

func (c *Conn) receiveOwn(data []byte) {
	if data[0] != skipMessage {
		c.side.handle(data)
		return
	}
	next, ok := decodeSkip(data)
	if ok {
		ok = c.in.skipTo(next)
	}
	if !ok {
		c.Close(transport.ProtocolError)
	}
}

// Send queues a copy of the message for the next Flush.
func (c *Conn) Send(m transport.Message) error {
	if c.err != nil {
		return c.err
	}
	c.side.beforeSend(m)
	if !c.carrying() || !fitsDatagram(m) {
		return c.check(c.out.sendOnSocket(m))
	}
	c.out.add(m)
	if m.Text {
		// It may be the last for a long while. The lane carries it too, so that later messages need not wait for it.
		c.out.copyToSocket()
	}
	return nil
}

func (c *Conn) sendOwn(data []byte) {
	_ = c.socket.Send(transport.Message{Data: data}) // the next Flush meets the same error
}

// Flush sends the queued messages, and repeats those that are not yet acknowledged.
func (c *Conn) Flush() error {
	if c.err != nil {
		return c.err
	}
	if c.path != nil {
		c.flushLane(time.Now())
	}
	return c.check(c.socket.Flush())
}

func (c *Conn) flushLane(now time.Time) {
	p := c.path
	if p.ctx.Err() != nil || olderThan(p.unheardSince, deadAfter, now) {
		c.loseLane()
		return
	}
	c.inUse.Store(c.carrying())
	if !p.trusted(now) || olderThan(c.out.waitedSince(), patience, now) {
		c.out.copyToSocket()
	}
	repeatIsDue := c.mustRepeat() && now.Sub(p.sentAt) >= repeatAfter
	if !c.out.hasNews() && !repeatIsDue {
		return
	}
	datagrams := c.out.pack(now, p.serial+1)
	if d, found := c.out.missed(p.echoed); found {
		datagrams = append(datagrams, d)
	}
	for _, d := range datagrams {
		d.had = c.in.had
		p.stamp(&d, now)
		offer(p.unsent, d.encode())
	}
}

func (c *Conn) mustRepeat() bool { return len(c.out.waiting) > 0 || c.path.owesAnswer }

// Backlog is the socket's. A lane that falls behind hands its messages to the socket.
func (c *Conn) Backlog() int { return c.socket.Backlog() }

// Notify is as in [transport.Conn]. A repeat that is due counts as work.
func (c *Conn) Notify(wake func()) {
	c.bell.set(wake)
	c.socket.Notify(wake)
	switch p := c.path; {
	case wake == nil:
	case c.in.hasNext() || p != nil && (len(p.unread) > 0 || p.ctx.Err() != nil):
		c.bell.ring()
	case p != nil && c.mustRepeat():
		c.remindIn(repeatAfter - time.Since(p.sentAt))
	}
}

func (c *Conn) remindIn(wait time.Duration) {
	wait = max(wait, time.Millisecond)
	if c.reminder == nil {
		c.reminder = time.AfterFunc(wait, c.bell.ring)
	} else {
		c.reminder.Reset(wait)
	}
}

// Close ends the lane and the socket, which takes whatever the peer may still lack.
func (c *Conn) Close(why transport.Reason) {
	if c.err == nil {
		c.out.giveUp()
		c.socket.Close(why)
		_ = c.check(cmp.Or(why, transport.Closed))
	}
}

// Protocol is the socket's.
func (c *Conn) Protocol() string { return c.socket.Protocol() }

// check lets go of everything at the socket's first error.
func (c *Conn) check(err error) error {
	if err != nil && c.err == nil {
		c.err = err
		c.closeLane()
		c.in.early = nil
	}
	return c.err
}

// closeLane leaves all traffic to the socket.
func (c *Conn) closeLane() {
	if c.path != nil {
		c.out.giveUp()
		c.path.end()
		c.path = nil
		c.inUse.Store(false)
	}
}

func (c *Conn) loseLane() {
	c.closeLane()
	c.side.laneEnded()
}
