package lane

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const defaultMaxLanes = 1000

// Options configure a [Server]. A nil or zero value means the defaults.
type Options struct {
	// Always gives a lane to every client that can use one, when its game starts. By default a client asks only once its
	// link has stalled, since a lane costs the server several times what a WebSocket does.
	Always bool
	// MaxLanes limits the lanes that are open or on offer. Past it, clients play on without one. Default 1,000.
	MaxLanes int
	// Logger hears when that limit is met. Default slog.Default().
	Logger *slog.Logger
}

// An Offer tells a client how to open its lane.
type Offer struct {
	// URL is where to connect. If it is empty, that is Port on the host of the client's WebSocket.
	URL  string `json:"url,omitempty"`
	Port int    `json:"port,omitempty"`
	// Ticket opens one lane, within 10 s, for the connection that it was sent on.
	Ticket string `json:"ticket"`
	// Hashes are the SHA-256 of the certificates that the server may show. With none, it has one from an authority.
	Hashes [][]byte `json:"hashes,omitempty"`
}

// A Listener is where a server's lanes come in. It passes each to [Server.Redeem]. It will gain no methods.
type Listener interface {
	// Offer returns all of an offer but its ticket. It is called from rooms' goroutines, and must not block.
	Offer() Offer
	Close() error
}

// A Server gives out lanes to its connections. It is safe for concurrent use.
type Server struct {
	listener  Listener
	options   Options
	ctx       context.Context
	endAll    context.CancelFunc
	sometimes rate.Sometimes

	mu      sync.Mutex
	tickets map[string]*path
	lanes   int // open or on offer
}

// NewServer returns a server for the lanes of a listener, which it closes in the end. Most programs call
// webtransport.Listen instead.
func NewServer(listener Listener, opts *Options) *Server {
	s := &Server{
		listener:  listener,
		options:   *cmp.Or(opts, &Options{}),
		sometimes: rate.Sometimes{Interval: time.Minute},
		tickets:   map[string]*path{},
	}
	s.options.MaxLanes = cmp.Or(s.options.MaxLanes, defaultMaxLanes)
	s.options.Logger = cmp.Or(s.options.Logger, slog.Default())
	s.ctx, s.endAll = context.WithCancel(context.Background())
	return s
}

// Redeem uses up a ticket. Unless it returns nil, give the client's datagrams to carry, which returns when the lane
// has ended, and has closed them by then.
func (s *Server) Redeem(ticket string) (carry func(Datagrams)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.tickets[ticket]
	delete(s.tickets, ticket)
	if p == nil || p.ctx.Err() != nil {
		return nil
	}
	return p.carry
}

// Lanes returns the number that are open or on offer.
func (s *Server) Lanes() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lanes
}

// Close ends every lane, and the listener. Connections go on over their sockets. It does nothing on nil.
func (s *Server) Close() error {
	if s == nil {
		return nil
	}
	s.endAll()
	return s.listener.Close()
}

// reserve gives the connection a path to wait on, and returns its ticket, or "" if there is no lane to be had.
func (s *Server) reserve(c *Conn) string {
	if s.ctx.Err() != nil {
		return ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lanes >= s.options.MaxLanes {
		s.sometimes.Do(func() {
			s.options.Logger.Warn("no lane is free, so a player stays on its WebSocket", "max_lanes", s.options.MaxLanes)
		})
		return ""
	}
	ticket := rand.Text()
	c.path = c.newPath(s.ctx)
	s.tickets[ticket] = c.path
	s.lanes++
	context.AfterFunc(c.path.ctx, func() { s.release(ticket) })
	return ticket
}

func (s *Server) release(ticket string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.tickets, ticket)
	s.lanes--
}
