package lane

import (
	"cmp"
	"math"
	"time"

	json "github.com/goccy/go-json"
	"golang.org/x/time/rate"

	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/internal/allowance"
)

const (
	// askInterval is how often a client may ask. A server allows twice that, since asks can arrive closer together.
	askInterval = time.Second
	// hiccup is how late a Poll must be for a client to take that for a stall of its link.
	hiccup = 60 * time.Millisecond
)

// serverSide offers lanes to one client.
type serverSide struct {
	conn      *Conn
	server    *Server
	announced bool

	polledAt   time.Duration // since started, which reads one clock where time.Now reads two
	pollGap    time.Duration
	quietUntil time.Duration // asks are ignored until then
	started    time.Time

	limits transport.Limits
	// The limiters are made with the first offer, and kept for later lanes.
	messages, bytes      *rate.Limiter // what is new, by either way
	repeats, repeatBytes *rate.Limiter // datagrams with nothing new, and all that is not new in any datagram
}

// Wrap takes over a socket that the server has accepted. Limits are the socket's: what it and its lane bring counts
// towards the same rates. There is no lane until [Conn.Allow].
func (s *Server) Wrap(socket transport.Conn, limits transport.Limits) *Conn {
	c := newConn(socket)
	c.side = &serverSide{conn: c, server: s, limits: limits, started: time.Now()}
	return c
}

// Allow lets the client have a lane, which it hears just before the next binary message. From then on, binary messages
// whose first byte is from 32 to 47 are the lane's own, and neither end may send one. Any goroutine may call it.
func (c *Conn) Allow() { c.allowed.Store(true) }

// beforePoll notices when the stall is the server's own. An overloaded server must not answer that by opening a lane
// for everybody.
func (s *serverSide) beforePoll() {
	if s.server.options.Always || s.conn.path != nil {
		return
	}
	now := time.Since(s.started)
	gap := now - s.polledAt
	if s.announced && gap > s.pollGap+hiccup {
		s.quietUntil = now + askInterval
	}
	s.polledAt = now
	s.pollGap = gap
}

func (s *serverSide) beforeSend(m transport.Message) {
	if s.announced || m.Text || !s.conn.allowed.Load() {
		return
	}
	s.announced = true
	always := byte(0)
	if s.server.options.Always {
		always = 1
	}
	s.conn.sendOwn([]byte{availableMessage, always})
}

func (s *serverSide) handle(data []byte) {
	now := time.Since(s.started)
	if data[0] != askMessage || !s.announced || now < s.quietUntil {
		return
	}
	s.quietUntil = now + askInterval/2
	s.conn.closeLane()
	ticket := s.server.reserve(s.conn)
	if ticket == "" {
		return
	}
	if s.messages == nil {
		s.makeLimiters()
	}
	offer := s.server.listener.Offer()
	offer.Ticket = ticket
	s.conn.sendOwn(encodeOffer(offer))
}

func encodeOffer(offer Offer) []byte {
	encoded, _ := json.Marshal(offer) // an Offer always encodes
	return append([]byte{offerMessage}, encoded...)
}

func (s *serverSide) makeLimiters() {
	messages := cmp.Or(s.limits.MessagesPerSecond, allowance.Messages)
	largest := cmp.Or(s.limits.MaxMessage, allowance.MaxMessage)
	if largest < 0 {
		largest = math.MaxInt32
	}
	s.messages = newLimiter(messages, 0)
	s.bytes = newLimiter(cmp.Or(s.limits.BytesPerSecond, allowance.Bytes), max(largest, maxDatagram))
	s.repeats = newLimiter(messages, 0)
	// At least the default, so that a game's tight limit does not turn an honest client away for what the lane does.
	s.repeatBytes = rate.NewLimiter(max(s.bytes.Limit(), allowance.Bytes), allowance.BurstSeconds*allowance.Bytes)
}

func newLimiter(perSecond, leastBurst int) *rate.Limiter {
	const asGoodAsNone = 1 << 28
	if perSecond < 0 || perSecond > asGoodAsNone {
		return rate.NewLimiter(rate.Inf, 0)
	}
	return rate.NewLimiter(rate.Limit(perSecond), max(perSecond*allowance.BurstSeconds, leastBurst))
}

func (s *serverSide) admitDatagram(size int, news []transport.Message) transport.Reason {
	repeated := size
	for _, m := range news {
		why := s.admitMessage(m)
		if why != "" {
			return why
		}
		repeated -= len(m.Data)
	}
	now := time.Now()
	withinCount := len(news) > 0 || s.repeats.AllowN(now, 1)
	withinBytes := s.repeatBytes.AllowN(now, repeated)
	if !withinCount || !withinBytes {
		return transport.RateLimited
	}
	return ""
}

func (s *serverSide) admitMessage(m transport.Message) transport.Reason {
	if s.messages == nil {
		return "" // there has been no lane, so the socket's own limits have seen everything
	}
	if s.limits.MaxMessage > 0 && len(m.Data) > s.limits.MaxMessage {
		return transport.TooLarge
	}
	now := time.Now()
	withinCount := s.messages.AllowN(now, 1)
	withinBytes := s.bytes.AllowN(now, len(m.Data))
	if !withinCount || !withinBytes {
		return transport.RateLimited
	}
	return ""
}

func (s *serverSide) laneEnded() {}
