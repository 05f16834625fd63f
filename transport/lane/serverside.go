package lane

import (
	"cmp"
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

	limits                   transport.Limits
	messages, bytes, repeats *rate.Limiter // made with the first offer, and kept for later lanes
}

// Wrap takes over a socket that the server has accepted. Limits are the socket's: its lane gets the same rates. The
// client hears that lanes are to be had just before the first binary message.
func (s *Server) Wrap(socket transport.Conn, limits transport.Limits) *Conn {
	c := newConn(socket)
	c.side = &serverSide{conn: c, server: s, limits: limits, started: time.Now()}
	return c
}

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
	if s.announced || m.Text {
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
		s.messages = newLimiter(cmp.Or(s.limits.MessagesPerSecond, allowance.Messages), 0)
		s.bytes = newLimiter(cmp.Or(s.limits.BytesPerSecond, allowance.Bytes), maxDatagram)
		s.repeats = rate.NewLimiter(max(s.bytes.Limit(), allowance.Bytes), allowance.BurstSeconds*allowance.Bytes)
	}
	offer := s.server.listener.Offer()
	offer.Ticket = ticket
	s.conn.sendOwn(encodeOffer(offer))
}

func encodeOffer(offer Offer) []byte {
	encoded, _ := json.Marshal(offer) // an Offer always encodes
	return append([]byte{offerMessage}, encoded...)
}

func newLimiter(perSecond, leastBurst int) *rate.Limiter {
	const asGoodAsNone = 1 << 28
	if perSecond < 0 || perSecond > asGoodAsNone {
		return rate.NewLimiter(rate.Inf, 0)
	}
	return rate.NewLimiter(rate.Limit(perSecond), max(perSecond*allowance.BurstSeconds, leastBurst))
}

// admit counts a datagram that brings nothing new as one message. Repeats have a limit of their own, at least the
// default, so that a game's tight one does not turn an honest client away for what the lane does.
func (s *serverSide) admit(size int, news []transport.Message) transport.Reason {
	newBytes := 0
	for _, m := range news {
		if s.limits.MaxMessage > 0 && len(m.Data) > s.limits.MaxMessage {
			return transport.TooLarge
		}
		newBytes += len(m.Data)
	}
	now := time.Now()
	withinMessages := s.messages.AllowN(now, max(len(news), 1))
	withinBytes := s.bytes.AllowN(now, newBytes)
	withinRepeats := s.repeats.AllowN(now, size-newBytes)
	if !withinMessages || !withinBytes || !withinRepeats {
		return transport.RateLimited
	}
	return ""
}

func (s *serverSide) laneEnded() {}
