package transport

import (
	"cmp"
	"sync"
	"time"

	"github.com/gridtick/gridtick/transport/internal/allowance"
)

// PipeOptions configure [Pipe]. Nil is the same as the zero value.
type PipeOptions struct {
	// Limits are those of the server end; the client end has a dialled
	// connection's defaults. Rates are limited only if set, so that a test may
	// run faster than its clock, and the timeouts do not apply.
	Limits
	// Protocol is what both ends report as their subprotocol.
	Protocol string
}

// pipeWindow plays the part of the kernel's buffers.
const pipeWindow = 16 << 10

// Pipe returns the two ends of an in-memory connection. It starts no goroutine
// and does not allocate in a steady state. A flushed message is there for the
// other end's next Poll, unless 16 KiB already wait unread: then it counts as
// Backlog until a later Flush.
func Pipe(opts *PipeOptions) (server, client Conn) {
	o := *cmp.Or(opts, &PipeOptions{})
	o.MessagesPerSecond = cmp.Or(o.MessagesPerSecond, -1)
	o.BytesPerSecond = cmp.Or(o.BytesPerSecond, -1)
	mu := new(sync.Mutex)
	newEnd := func(l Limits) *pipeEnd {
		return &pipeEnd{mu: mu, protocol: o.Protocol, maxBacklog: l.MaxBacklog, inputLimiter: newInputLimiter(l)}
	}
	s := newEnd(o.forServer())
	c := newEnd(Limits{}.forClient())
	s.server = true
	s.peer = c
	c.peer = s
	return s, c
}

type pipeEnd struct {
	peer       *pipeEnd
	server     bool
	protocol   string
	maxBacklog int

	// The owner's.
	inputLimiter inputLimiter
	out, held    messageQueue // held has left the inbox and awaits delivery
	backlog      int
	allowance    allowance.Backlog
	err          error

	mu       *sync.Mutex // shared by both ends
	inbox    messageQueue
	peerGone Reason
	wake     func()
	wantRoom bool // wake also when the peer reads
}

func (p *pipeEnd) Protocol() string { return p.protocol }
func (p *pipeEnd) Backlog() int     { return p.backlog }

func (p *pipeEnd) Poll(receive func(Message) bool) error {
	if p.err != nil {
		return p.err
	}
	// Leftovers go first and alone hold back the inbox, so a slow reader pushes back.
	wantsMore := p.deliver(receive)
	if !wantsMore {
		return p.err
	}
	p.mu.Lock()
	p.held.takeAll(&p.inbox)
	gone := p.peerGone
	var wake func()
	if p.peer.wantRoom {
		wake = p.peer.takeWake()
	}
	p.mu.Unlock()
	call(wake)
	wantsMore = p.deliver(receive)
	if wantsMore && gone != "" {
		p.Close(gone)
	}
	return p.err
}

// deliver reports whether receive took every held message and wants more.
func (p *pipeEnd) deliver(receive func(Message) bool) bool {
	var now time.Time
	if p.inputLimiter.messages.limiter != nil || p.inputLimiter.bytes.limiter != nil {
		now = time.Now()
	}
	for p.held.Len() > 0 {
		m := p.held.pop()
		why := p.inputLimiter.checkWhole(now, m)
		if why != "" {
			p.Close(why)
			return false
		}
		wantsMore := receive(m)
		if !wantsMore || p.err != nil {
			return false
		}
	}
	return true
}

func (p *pipeEnd) Send(m Message) error {
	if p.err != nil {
		return p.err
	}
	if p.server {
		m = mendText(m)
	}
	fits := p.allowance.Admit(len(m.Data), p.out.Len(), p.maxBacklog)
	if !fits {
		p.Close(SlowConsumer)
		return p.err
	}
	p.out.push(m)
	return nil
}

func (p *pipeEnd) Flush() error {
	if p.err != nil || p.out.Len() == 0 {
		return p.err
	}
	var wake func()
	p.mu.Lock()
	if p.peerGone != "" {
		p.out.Discard(p.out.Len()) // Poll reports the end, after what came before it
	} else if p.peer.inbox.Len() < pipeWindow {
		p.peer.inbox.takeAll(&p.out)
		wake = p.peer.takeWake()
	}
	p.mu.Unlock()
	p.backlog = p.out.Len()
	call(wake)
	return nil
}

func (p *pipeEnd) Notify(wake func()) {
	p.mu.Lock()
	p.wake = wake
	p.wantRoom = wake != nil && p.backlog > 0
	ready := p.err != nil || p.peerGone != "" || p.held.Len()+p.inbox.Len() > 0 ||
		p.wantRoom && p.peer.inbox.Len() < pipeWindow
	if ready {
		p.takeWake()
	}
	p.mu.Unlock()
	if ready {
		call(wake)
	}
}

func (p *pipeEnd) Close(why Reason) {
	if p.err != nil {
		return
	}
	why = cmp.Or(why, Closed)
	p.err = why
	if !p.server {
		why = clientReason(string(why))
	}
	p.mu.Lock()
	if p.peerGone == "" {
		p.peer.inbox.takeAll(&p.out)
	}
	p.peer.peerGone = why
	own := p.takeWake()
	peers := p.peer.takeWake()
	p.inbox = messageQueue{}
	p.mu.Unlock()
	p.out = messageQueue{}
	p.held = messageQueue{}
	p.backlog = 0
	call(own)
	call(peers)
}

func (p *pipeEnd) takeWake() func() {
	wake := p.wake
	p.wake = nil
	p.wantRoom = false
	return wake
}

func call(wake func()) {
	if wake != nil {
		wake()
	}
}
