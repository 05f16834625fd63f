package transport

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"
)

// TCPOptions configure [ServeTCP] and [DialTCP]. Nil is the same as the zero value.
type TCPOptions struct {
	// Limits are as for WebSocket, except that silence is probed by TCP
	// keep-alive: a client that stands still stays, and a dead link ends with
	// [Timeout] after about IdleTimeout.
	Limits

	// Framing is the header layout. Default [LengthIDLittleEndian].
	Framing Framing

	// MaxBurst is the most that one Flush writes, in bytes of whole frames, for
	// peers that do not reassemble the stream. The rest counts as Backlog and goes
	// with later Flushes. A larger frame goes alone. Default no limit.
	MaxBurst int

	// MaxConnections and MaxPerAddress are as in [Options], for ServeTCP. A refused
	// socket is closed at once.
	MaxConnections, MaxPerAddress int

	// Portable turns off the Linux fast path, as in [Options].
	Portable bool

	// Logger gets ServeTCP's refusals and errors. Default [slog.Default].
	Logger *slog.Logger
}

// ServeTCP accepts framed TCP connections until the listener is closed, and then
// returns nil. accept runs on a goroutine of its own and owns the connection,
// which outlives the listener.
//
// The format has no close frame, so a peer sees [Closed] whatever the reason was.
func ServeTCP(listener net.Listener, accept func(Conn, net.Addr), opts *TCPOptions) error {
	o := *cmp.Or(opts, &TCPOptions{})
	if err := o.Framing.check(); err != nil {
		return err
	}
	o.Limits = o.forServer()
	o.Logger = cmp.Or(o.Logger, slog.Default())
	counter := newConnCounter(o.MaxConnections, o.MaxPerAddress, o.Logger)
	for {
		socket, err := acceptPatiently(listener, o.Logger)
		if errors.Is(err, net.ErrClosed) {
			return nil
		}
		if err != nil {
			return err
		}
		peer := socket.RemoteAddr()
		release, _ := counter.add(parseIP(peer.String()))
		if release == nil {
			_ = beneathTLS(socket).Close()
			continue
		}
		go func() {
			if err := finishHandshake(socket, o.HandshakeTimeout); err != nil {
				o.Logger.Debug("TLS handshake failed", "address", peer, "error", err)
				_ = beneathTLS(socket).Close()
				release()
				return
			}
			conn := newTCPStream(socket, &o)
			conn.onEnd = release
			accept(conn, peer)
		}()
	}
}

// acceptPatiently waits out errors that pass, such as having no descriptor left.
func acceptPatiently(listener net.Listener, logger *slog.Logger) (net.Conn, error) {
	pause := 5 * time.Millisecond
	for {
		socket, err := listener.Accept()
		var passing interface{ Temporary() bool }
		if !errors.As(err, &passing) || !passing.Temporary() || errors.Is(err, net.ErrClosed) {
			return socket, err
		}
		logger.Warn("accept failed", "error", err, "retry_in", pause)
		time.Sleep(pause)
		pause = min(2*pause, time.Second)
	}
}

func finishHandshake(socket net.Conn, timeout time.Duration) error {
	secure, ok := socket.(*tls.Conn)
	if !ok {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return secure.HandshakeContext(ctx)
}

// DialTCP opens a framed TCP connection to a host:port. ctx bounds only the dialling.
func DialTCP(ctx context.Context, address string, opts *TCPOptions) (Conn, error) {
	o := *cmp.Or(opts, &TCPOptions{})
	if err := o.Framing.check(); err != nil {
		return nil, err
	}
	o.Limits = o.forClient()
	dialer := net.Dialer{Timeout: o.HandshakeTimeout}
	socket, err := dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, dialError(err)
	}
	return newTCPStream(socket, &o), nil
}

func (f Framing) check() error {
	if f > IDLengthBigEndian {
		return fmt.Errorf("transport: unknown framing %d", f)
	}
	return nil
}

func newTCPStream(socket net.Conn, opts *TCPOptions) *stream {
	if tcp := tcpOf(socket); tcp != nil {
		probeSilence(tcp, opts.IdleTimeout)
	}
	s := newStream(opts.Limits)
	s.liveness.byKernel = true
	s.pacer = pacer{maxBurst: opts.MaxBurst, framing: opts.Framing}
	s.codec = &tcpCodec{framing: opts.Framing, maxMessage: opts.MaxMessage, in: &s.in, out: &s.out}
	s.link = newLink(socket, &s.alarm, opts.Portable)
	return s
}

// probeSilence has the kernel end the connection once the peer's kernel has not
// answered for about the timeout.
func probeSilence(tcp *net.TCPConn, timeout time.Duration) {
	if timeout >= noTimeout {
		_ = tcp.SetKeepAlive(false)
		return
	}
	const probes = 3
	_ = tcp.SetKeepAliveConfig(net.KeepAliveConfig{Enable: true, Idle: timeout / 3 * 2, Interval: timeout / 3 / probes, Count: probes})
	limitUnacknowledged(tcp, timeout)
}
