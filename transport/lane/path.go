package lane

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Datagrams carry one lane. They may be lost, repeated or reordered, but not changed or read by others. One goroutine
// calls Send and another Receive, and both may block. Datagrams will gain no methods.
type Datagrams interface {
	// Send takes at most 1,150 bytes, and may keep them.
	Send(datagram []byte) error
	// Receive waits for a datagram, whose memory is then the caller's.
	Receive() ([]byte, error)
	// Close is called once, from any goroutine, and makes Send and Receive fail.
	Close()
}

const (
	// openWithin is how long a ticket lasts, and how long a client tries to use it.
	openWithin = 10 * time.Second
	// Past these, datagrams are dropped as a network would.
	maxUnread = 128
	maxUnsent = 2 * maxDatagramsAtOnce
)

// A path is one lane, from its offer to its end. Its goroutines do all the waiting, so that the connection's owner
// does none.
type path struct {
	ctx            context.Context
	end            context.CancelFunc
	attached       atomic.Bool
	unread, unsent chan []byte
	bell           *bell
	simulator      simulator // nil on a real link

	health // the owner's
}

// A simulator is a socket that can give datagrams its own delay and loss, as netsim.Conn does.
type simulator interface {
	WrapDatagrams(Datagrams) Datagrams
}

func (c *Conn) newPath(parent context.Context) *path {
	p := &path{unread: make(chan []byte, maxUnread), unsent: make(chan []byte, maxUnsent), bell: &c.bell}
	p.ctx, p.end = context.WithCancel(parent)
	p.simulator, _ = c.socket.(simulator)
	tooLate := time.AfterFunc(openWithin, func() {
		if !p.attached.Load() {
			p.end()
		}
	})
	context.AfterFunc(p.ctx, func() {
		tooLate.Stop()
		p.bell.ring()
	})
	return p
}

// carry moves datagrams until the path ends, and then closes them.
func (p *path) carry(datagrams Datagrams) {
	if p.simulator != nil {
		datagrams = p.simulator.WrapDatagrams(datagrams)
	}
	go p.write(datagrams)
	go p.read(datagrams)
	p.attached.Store(true)
	p.bell.ring()
	<-p.ctx.Done()
	datagrams.Close()
}

func (p *path) read(datagrams Datagrams) {
	defer p.end()
	for {
		data, err := datagrams.Receive()
		if err != nil {
			return
		}
		offer(p.unread, data)
		p.bell.ring()
	}
}

func (p *path) write(datagrams Datagrams) {
	defer p.end()
	for {
		select {
		case <-p.ctx.Done():
			return
		case data := <-p.unsent:
			if datagrams.Send(data) != nil {
				return
			}
		}
	}
}

// offer drops the datagram if the queue is full.
func offer(queue chan<- []byte, data []byte) {
	select {
	case queue <- data:
	default:
	}
}

// A bell holds the function given to Notify, for any goroutine to call once.
type bell struct {
	mu   sync.Mutex
	wake func()
}

func (b *bell) set(wake func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.wake = wake
}

func (b *bell) ring() {
	b.mu.Lock()
	wake := b.wake
	b.wake = nil
	b.mu.Unlock()
	if wake != nil {
		wake()
	}
}
