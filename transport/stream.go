package transport

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"syscall"
	"time"

	"github.com/gridtick/gridtick/transport/internal/allowance"
	"github.com/gridtick/gridtick/transport/internal/queue"
)

// codec is a format of messages. It reads its stream's input queue, and writes the output queue.
type codec interface {
	// decode takes the next message if the whole of it is there.
	decode(now time.Time) (m Message, ok bool, err error)
	encode(Message) error
	// ping asks the peer for a sign of life.
	ping()
	// close queues the reason, if the format can carry one.
	close(Reason)
	// atEOF names the end when the peer stops sending.
	atEOF() Reason
}

const (
	minRead = 256
	// readChunk is the most that is read at once outside a Poll.
	readChunk = 4 << 10
	// minPollBudget is how much one Poll may read, unless a message can be larger.
	minPollBudget = 64 << 10
)

// stream is the Conn of every socket: a codec over a link, within Limits.
type stream struct {
	link         link
	codec        codec
	err          error
	in, out      queue.Bytes
	pooled       *[pooledSize]byte // what out began in, until it is empty again
	inputLimiter inputLimiter
	backlog      int
	allowance    allowance.Backlog
	unread       bool // the last Poll may have left messages behind
	armed        bool // Notify is waiting
	pooledUses   uint8

	readErr, writeErr error
	liveness          liveness
	pacer             pacer

	limits   Limits
	protocol string
	alarm    alarm
	timer    *time.Timer
	onEnd    func()
}

// newStream returns a stream that still needs its link and codec.
func newStream(limits Limits) *stream {
	return &stream{
		limits:       limits,
		inputLimiter: newInputLimiter(limits),
		liveness:     liveness{timeout: limits.IdleTimeout, heard: time.Now()},
		unread:       true, // the handshake may have read ahead
	}
}

func (s *stream) Protocol() string { return s.protocol }
func (s *stream) Backlog() int     { return s.backlog }

func (s *stream) Poll(receive func(Message) bool) error {
	if s.err != nil {
		return s.err
	}
	now := time.Now()
	if s.unread {
		wantsMore := s.deliver(receive, now)
		if !wantsMore {
			return s.err
		}
	}
	s.unread = true
	budget := max(minPollBudget, s.limits.MaxMessage)
	for s.readErr == nil {
		space := s.in.Spare(max(minRead, s.in.Len()/2))
		space = space[:min(len(space), budget)]
		n, err := s.link.read(space)
		s.readErr = err
		if n == 0 {
			break
		}
		s.in.Commit(n)
		s.liveness.hear(now)
		budget -= n
		allowed := s.inputLimiter.bytes.spend(now, n)
		if !allowed {
			return s.end(RateLimited)
		}
		wantsMore := s.deliver(receive, now)
		if !wantsMore || budget == 0 {
			return s.err
		}
		if n < len(space) {
			break
		}
		// The buffer was too small for one tick's input. Spare the next tick a second read.
		s.in.Spare(min(2*n, minPollBudget))
	}
	s.unread = false
	if s.readErr != nil {
		return s.end(s.whyBroken())
	}
	return s.keepAlive(now)
}

// deliver reports whether receive took every whole message and wants more.
func (s *stream) deliver(receive func(Message) bool, now time.Time) bool {
	for s.in.Len() > 0 {
		m, ok, err := s.codec.decode(now)
		if err != nil {
			_ = s.end(err)
			return false
		}
		if !ok {
			break
		}
		why := s.inputLimiter.check(now, m)
		if why != "" {
			s.Close(why)
			return false
		}
		s.liveness.hear(now)
		wantsMore := receive(m)
		if !wantsMore || s.err != nil {
			return false
		}
	}
	return true
}

func (s *stream) whyBroken() error {
	cause := s.readErr
	// The kernel reports a failure once, to whichever call comes first.
	if errors.Is(s.writeErr, syscall.ETIMEDOUT) || errors.Is(s.writeErr, syscall.ECONNRESET) {
		cause = s.writeErr
	}
	switch {
	case errors.Is(cause, io.EOF):
		return s.codec.atEOF()
	case errors.Is(cause, syscall.ETIMEDOUT):
		return Timeout
	}
	return fmt.Errorf("%w: %w", Lost, cause)
}

func (s *stream) Send(m Message) error {
	if s.err != nil {
		return s.err
	}
	fits := s.allowance.Admit(len(m.Data), s.out.Len(), s.limits.MaxBacklog)
	if !fits {
		return s.end(SlowConsumer)
	}
	s.takePooledMemory()
	if err := s.codec.encode(m); err != nil {
		return s.end(fmt.Errorf("%w: %w", Lost, err))
	}
	return nil
}

func (s *stream) Flush() error {
	if s.err != nil || !s.hasOutput() {
		return s.err
	}
	wasBehind := s.backlog > 0
	moved := s.writeOnce()
	s.backlog = s.out.Len() + s.link.held()
	if s.backlog == 0 && !wasBehind {
		return nil
	}
	now := time.Now()
	if moved && wasBehind {
		s.liveness.hear(now) // it is reading, and a ping would be stuck in the queue
	}
	if moved || !wasBehind {
		s.liveness.moved = now
	} else if !now.Before(s.liveness.stalledAt()) {
		return s.end(SlowConsumer)
	}
	return nil
}

func (s *stream) hasOutput() bool { return s.out.Len() > 0 || s.link.held() > 0 }

// writeOnce makes one write, and reports whether the network took anything.
func (s *stream) writeOnce() bool {
	held := s.link.held()
	n, err := s.link.write(s.pacer.next(s.out.Peek()))
	s.pacer.wrote(n)
	if err != nil {
		// Poll reports the end, after the peer's last messages and its reason.
		s.writeErr = cmp.Or(s.writeErr, err)
		n = s.out.Len()
		s.pacer.left = 0
	}
	s.out.Discard(n)
	s.returnPooledMemory()
	return n > 0 || s.link.held() < held
}

func (s *stream) Close(why Reason) {
	if s.err == nil {
		_ = s.end(cmp.Or(why, Closed))
	}
}
