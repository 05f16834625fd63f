package webtransport

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	wt "github.com/quic-go/webtransport-go"
	"golang.org/x/time/rate"

	"github.com/gridtick/gridtick/transport/lane"
)

// Options configure [Listen]. A nil or zero value means the defaults.
type Options struct {
	// Always gives every client a lane when its game starts. By default it gets one only once its link has stalled.
	Always bool
	// MaxLanes limits the lanes that are open or on offer. Past it, clients play on without one. Default 1,000.
	MaxLanes int
	// URL is where clients reach this listener, such as "https://node1.example.com:4433". Default: the listener's port
	// on the host that their WebSocket goes to.
	URL string
	// GetCertificate gives a certificate from an authority, as in tls.Config. Default: the server makes its own.
	GetCertificate func(*tls.ClientHelloInfo) (*tls.Certificate, error)
	// Logger hears when a limit is met. Default slog.Default().
	Logger *slog.Logger
}

const (
	// A stranger is a connection that has shown no ticket yet.
	maxStrangers     = 256
	strangerPatience = 5 * time.Second
	// Past this many handshakes a second, a client must first prove its address, so that forged ones take no place.
	unprovenPerSecond = 10
	maxHeaderBytes    = 8 << 10
)

// Listen serves lanes on a UDP address, such as ":4433", until the result is closed. For the address "" it returns nil,
// which turns lanes off and can be closed, so that a flag can be passed as it is.
func Listen(address string, opts *Options) (*lane.Server, error) {
	if address == "" {
		return nil, nil
	}
	l := &listener{options: *cmp.Or(opts, &Options{}), sometimes: rate.Sometimes{Interval: time.Minute}}
	l.options.Logger = cmp.Or(l.options.Logger, slog.Default())
	if err := l.options.check(); err != nil {
		return nil, err
	}
	if err := l.open(address); err != nil {
		return nil, fmt.Errorf("webtransport: %w", err)
	}
	l.lanes = lane.NewServer(l, &lane.Options{Always: l.options.Always, MaxLanes: l.options.MaxLanes, Logger: l.options.Logger})
	l.running.Go(l.acceptAll)
	return l.lanes, nil
}

func (o *Options) check() error {
	if o.MaxLanes < 0 {
		return errors.New("webtransport: MaxLanes must not be negative")
	}
	public, err := url.Parse(o.URL)
	if o.URL != "" && (err != nil || public.Scheme != "https" || public.Hostname() == "" || public.Fragment != "") {
		return fmt.Errorf("webtransport: URL must be like https://example.com:4433, not %q", o.URL)
	}
	return nil
}

// listener is a lane.Listener.
type listener struct {
	options   Options
	own       *certificates // nil with a certificate from an authority
	lanes     *lane.Server
	strangers atomic.Int32
	sometimes rate.Sometimes

	socket   net.PacketConn
	quic     *quic.Transport
	arrivals *quic.Listener
	sessions *wt.Server
	running  sync.WaitGroup
}

func (l *listener) open(address string) (err error) {
	l.socket, err = net.ListenPacket("udp", address)
	if err != nil {
		return err
	}
	secure := &tls.Config{NextProtos: []string{http3.NextProtoH3}, GetCertificate: l.options.GetCertificate}
	if secure.GetCertificate == nil {
		l.own = &certificates{}
		secure.GetCertificate = l.own.get
		l.own.fresh()
	}
	l.sessions = &wt.Server{
		H3: &http3.Server{Handler: l, MaxHeaderBytes: maxHeaderBytes},
		// Origins guard cookies, which play no part here. The ticket came over a WebSocket whose origin was checked.
		CheckOrigin: func(*http.Request) bool { return true },
	}
	unproven := rate.NewLimiter(unprovenPerSecond, unprovenPerSecond)
	l.quic = &quic.Transport{
		Conn:                l.socket,
		ConnContext:         l.admitStranger,
		VerifySourceAddress: func(net.Addr) bool { return !unproven.Allow() },
	}
	l.arrivals, err = l.quic.Listen(secure, quicConfig())
	if err != nil {
		l.socket.Close()
	}
	return err
}

// A visitor is one QUIC connection. It travels in that connection's context.
type visitor struct {
	conn         *quic.Conn
	stopCounting func()      // as a stranger
	turnAway     *time.Timer // unless it shows a ticket
}

type visitorKey struct{}

func visitorOf(ctx context.Context) *visitor { return ctx.Value(visitorKey{}).(*visitor) }

// admitStranger runs before a handshake.
func (l *listener) admitStranger(ctx context.Context, _ *quic.ClientInfo) (context.Context, error) {
	stopCounting := sync.OnceFunc(func() { l.strangers.Add(-1) })
	count := l.strangers.Add(1)
	if count > maxStrangers {
		stopCounting()
		l.sometimes.Do(func() { l.options.Logger.Warn("lanes refused: too many QUIC connections have shown no ticket") })
		return nil, errors.New("too many handshakes")
	}
	context.AfterFunc(ctx, stopCounting)
	return context.WithValue(ctx, visitorKey{}, &visitor{stopCounting: stopCounting}), nil
}

func (l *listener) acceptAll() {
	for {
		conn, err := l.arrivals.Accept(context.Background())
		if err != nil {
			return // it was closed
		}
		l.running.Go(func() { l.serve(conn) })
	}
}

func (l *listener) serve(conn *quic.Conn) {
	defer hangUp(conn)
	v := visitorOf(conn.Context())
	v.conn = conn
	v.turnAway = time.AfterFunc(strangerPatience, func() { hangUp(conn) })
	defer v.turnAway.Stop()
	_ = l.sessions.ServeQUICConn(conn) // whatever went wrong, the client plays on over its WebSocket
}

// ServeHTTP turns a request with a good ticket into a lane, and returns when that has ended.
func (l *listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	carry := l.lanes.Redeem(r.URL.Query().Get(ticketParameter))
	if carry == nil {
		http.Error(w, "the ticket is wrong, used or too old", http.StatusForbidden)
		return
	}
	opened, err := l.sessions.Upgrade(w, r)
	if err != nil {
		http.Error(w, "this address takes WebTransport sessions only", http.StatusBadRequest)
		return
	}
	v := visitorOf(r.Context())
	v.turnAway.Stop()
	v.stopCounting()
	carry(session{opened, v.conn})
}

func (l *listener) Offer() lane.Offer {
	offer := lane.Offer{URL: l.options.URL}
	if offer.URL == "" {
		offer.Port = l.socket.LocalAddr().(*net.UDPAddr).Port
	}
	if l.own != nil {
		offer.Hashes = l.own.hashes()
	}
	return offer
}

func (l *listener) Close() error {
	// Sessions go first, while the socket can still tell their clients.
	err := errors.Join(l.sessions.Close(), l.quic.Close(), l.socket.Close())
	l.running.Wait()
	return err
}
