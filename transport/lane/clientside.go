package lane

import (
	"context"
	"net"
	"net/url"
	"strconv"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/transport"
)

// After a lane has failed, the wait before the next doubles between these, since UDP may be blocked for good.
const (
	firstRetry   = 10 * time.Second
	slowestRetry = 5 * time.Minute
)

// A Dialer opens the lane of an offer, whose URL is set. It runs on a goroutine of its own, and the context bounds only
// the call. webtransport.Dial is one.
type Dialer func(ctx context.Context, offer Offer) (Datagrams, error)

// clientSide asks for lanes and opens them.
type clientSide struct {
	conn *Conn
	dial Dialer
	host string

	available, always bool // what the server has said
	wanted            bool
	nextAsk           time.Time
	retry             time.Duration
}

// Follow takes over a socket that was dialled at the given URL, before its first message. It opens a lane if the server
// wants one always, and otherwise after [Conn.Ask].
func Follow(socket transport.Conn, socketURL string, dial Dialer) *Conn {
	c := newConn(socket)
	c.Allow()
	side := &clientSide{conn: c, dial: dial, retry: firstRetry}
	parsed, err := url.Parse(socketURL)
	if err == nil {
		side.host = parsed.Hostname()
	}
	c.side = side
	return c
}

// Ask says that the link has stalled, so a lane would help. It does nothing on a server's end, or while there is one.
func (c *Conn) Ask() {
	side, isClient := c.side.(*clientSide)
	if isClient && c.path == nil {
		side.wanted = true
	}
}

func (s *clientSide) beforePoll() {
	wanted := s.wanted || s.always
	if !wanted || !s.available || s.conn.path != nil || time.Now().Before(s.nextAsk) {
		return
	}
	s.wanted = false
	s.nextAsk = time.Now().Add(askInterval)
	s.conn.sendOwn([]byte{askMessage})
}

func (s *clientSide) beforeSend(transport.Message) {}

func (s *clientSide) handle(data []byte) {
	switch data[0] {
	case availableMessage:
		s.available = true
		s.always = len(data) > 1 && data[1] == 1
	case offerMessage:
		s.open(data[1:])
	}
}

func (s *clientSide) open(encoded []byte) {
	var offer Offer
	err := json.Unmarshal(encoded, &offer)
	if err != nil {
		s.laneEnded()
		return
	}
	if offer.URL == "" {
		offer.URL = "https://" + net.JoinHostPort(s.host, strconv.Itoa(offer.Port)) + "/"
	}
	s.wanted = false
	s.conn.closeLane()
	p := s.conn.newPath(context.Background())
	s.conn.path = p
	go func() {
		defer p.end()
		datagrams, err := s.dial(p.ctx, offer)
		if err == nil {
			p.carry(datagrams)
		}
	}()
}

func (s *clientSide) admitDatagram(int, []transport.Message) transport.Reason { return "" }

func (s *clientSide) admitMessage(transport.Message) transport.Reason { return "" }

func (s *clientSide) laneEnded() {
	s.nextAsk = time.Now().Add(s.retry)
	s.retry = min(2*s.retry, slowestRetry)
}
