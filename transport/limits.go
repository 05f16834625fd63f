package transport

import (
	"bytes"
	"cmp"
	"math"
	"time"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"github.com/gridtick/gridtick/transport/internal/allowance"
)

// Limits bound what one connection may cost. A zero field takes its default,
// and a negative one lifts the limit.
type Limits struct {
	// MaxMessage is the largest message received, in bytes. Past it the
	// connection ends with [TooLarge]. Default 64 KiB on a server and 32 MiB on a
	// dialled connection.
	MaxMessage int

	// MaxBacklog is the most output queued, in bytes. Past it the connection ends
	// with [SlowConsumer]. One message of over half this size, such as a map, does
	// not count, except in what a browser sends. Default 8 MiB; memory is used only
	// while it is queued.
	MaxBacklog int

	// MessagesPerSecond and BytesPerSecond limit what is received. Four seconds'
	// worth may come at once, as it does after a stall. Past either, the connection
	// ends with [RateLimited]. Default 1,000 messages and 256 KiB on a server, and
	// no limit on a dialled connection.
	MessagesPerSecond, BytesPerSecond int

	// IdleTimeout is how long the peer may be silent before the connection ends
	// with [Timeout], and how long a backlog may stand still before it ends with
	// [SlowConsumer]. A silent peer is probed first, so one that is merely quiet
	// stays. Default 30 s.
	IdleTimeout time.Duration

	// HandshakeTimeout bounds dialling, and a server's answer to an upgrade
	// request. Default 10 s.
	HandshakeTimeout time.Duration

	// CloseTimeout is how long the last messages and the reason get to reach the
	// peer before the socket is dropped. Default 3 s.
	CloseTimeout time.Duration
}

const (
	burstSeconds = allowance.BurstSeconds

	// Lifted limits are large values that sums cannot overflow.
	noLimit   = math.MaxInt32 / 2
	noTimeout = 100 * 365 * 24 * time.Hour
)

// forServer fills in the defaults of an accepted connection.
func (l Limits) forServer() Limits {
	l.MaxMessage = cmp.Or(l.MaxMessage, allowance.MaxMessage)
	l.MessagesPerSecond = cmp.Or(l.MessagesPerSecond, allowance.Messages)
	l.BytesPerSecond = cmp.Or(l.BytesPerSecond, allowance.Bytes)
	return l.forClient()
}

// forClient fills in the defaults of a dialled connection.
func (l Limits) forClient() Limits {
	return Limits{
		MaxMessage:        limit(l.MaxMessage, 32<<20, noLimit),
		MaxBacklog:        limit(l.MaxBacklog, 8<<20, noLimit),
		MessagesPerSecond: limit(l.MessagesPerSecond, noLimit, noLimit),
		BytesPerSecond:    limit(l.BytesPerSecond, noLimit, noLimit),
		IdleTimeout:       limit(l.IdleTimeout, 30*time.Second, noTimeout),
		HandshakeTimeout:  limit(l.HandshakeTimeout, 10*time.Second, noTimeout),
		CloseTimeout:      limit(l.CloseTimeout, 3*time.Second, noTimeout),
	}
}

func limit[T int | time.Duration](value, fallback, lifted T) T {
	if value < 0 {
		return lifted
	}
	return min(cmp.Or(value, fallback), lifted)
}

// rateLimit bounds a count for each second. Its zero value allows everything.
// It hands out the limiter's tokens in batches, because the limiter is not in
// the CPU's cache when a tick reads a connection.
type rateLimit struct {
	limiter *rate.Limiter
	credit  int
}

func newRateLimit(perSecond, minBurst int) rateLimit {
	if perSecond >= noLimit {
		return rateLimit{}
	}
	burst := max(min(perSecond, noLimit/burstSeconds)*burstSeconds, minBurst)
	return rateLimit{limiter: rate.NewLimiter(rate.Limit(perSecond), burst)}
}

// spend takes n from what is allowed, or returns false.
func (r *rateLimit) spend(now time.Time, n int) bool {
	if r.limiter == nil {
		return true
	}
	if short := n - r.credit; short > 0 {
		batch := short + r.limiter.Burst()/64
		allowed := r.limiter.AllowN(now, batch)
		if !allowed {
			batch = short
			allowed = r.limiter.AllowN(now, batch)
		}
		if !allowed {
			return false
		}
		r.credit += batch
	}
	r.credit -= n
	return true
}

// inputLimiter applies Limits to what one connection receives.
type inputLimiter struct {
	maxMessage      int
	messages, bytes rateLimit
}

func newInputLimiter(l Limits) inputLimiter {
	return inputLimiter{
		maxMessage: l.MaxMessage,
		messages:   newRateLimit(l.MessagesPerSecond, 0),
		// The largest message must pass, with its framing.
		bytes: newRateLimit(l.BytesPerSecond, l.MaxMessage+l.MaxMessage/8+16),
	}
}

// check returns why m may not be delivered, or "". Bytes are charged by the
// caller, which sees framing too.
func (l *inputLimiter) check(now time.Time, m Message) Reason {
	switch {
	case len(m.Data) > l.maxMessage:
		return TooLarge
	case m.Text && !utf8.Valid(m.Data):
		return InvalidText
	}
	allowed := l.messages.spend(now, 1)
	if !allowed {
		return RateLimited
	}
	return ""
}

// checkWhole is check for a connection with no framing to see.
func (l *inputLimiter) checkWhole(now time.Time, m Message) Reason {
	why := l.check(now, m)
	if why != "" {
		return why
	}
	allowed := l.bytes.spend(now, len(m.Data))
	if !allowed {
		return RateLimited
	}
	return ""
}

// mendText replaces invalid UTF-8 in what a server sends, because a browser
// that receives any disconnects.
func mendText(m Message) Message {
	if m.Text && !utf8.Valid(m.Data) {
		m.Data = bytes.ToValidUTF8(m.Data, []byte(string(utf8.RuneError)))
	}
	return m
}
