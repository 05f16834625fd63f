package transport

import (
	"crypto/tls"
	"errors"
	"net"
	"os"

	"github.com/gridtick/gridtick/transport/internal/queue"
)

// WrapListener lets TLS connections keep the fast path, which has to sit beneath
// the encryption. Pass the result to [net/http.Server.ServeTLS] or
// [tls.NewListener]. Without it TLS works, on the portable path. Plain
// connections do not need it.
func WrapListener(tcp net.Listener) net.Listener { return switchListener{tcp} }

type switchListener struct{ net.Listener }

func (l switchListener) Accept() (net.Conn, error) { return switchable(l.Listener.Accept()) }

func switchable(conn net.Conn, err error) (net.Conn, error) {
	if tcp, ok := conn.(*net.TCPConn); ok {
		return &switchConn{TCPConn: tcp}, err
	}
	return conn, err
}

// switchConn is an ordinary connection until a tlsLink takes it over. From then
// on it never blocks, and its deadlines have no effect.
type switchConn struct {
	*net.TCPConn
	taken *tlsLink
}

func (c *switchConn) Read(p []byte) (int, error) {
	l := c.taken
	if l == nil {
		return c.TCPConn.Read(p)
	}
	if !l.drained {
		n, err := l.link.read(p)
		l.drained = n < len(p)
		if n > 0 || err != nil {
			return n, err
		}
	}
	// After a timeout, crypto/tls carries on from where it was.
	return 0, os.ErrDeadlineExceeded
}

func (c *switchConn) Write(p []byte) (int, error) {
	if c.taken == nil {
		return c.TCPConn.Write(p)
	}
	// Reading can make crypto/tls write, so a peer could grow the queue unasked.
	if c.taken.encrypted.Len() > 4*encryptChunk {
		return 0, SlowConsumer
	}
	c.taken.encrypted.Write(p)
	return len(p), nil
}

// encryptChunk is the most that is encrypted ahead of the network.
const encryptChunk = 64 << 10

// tlsLink encrypts another link.
type tlsLink struct {
	link
	conn      *tls.Conn
	encrypted queue.Bytes
	drained   bool // the socket was emptied during this read
}

func newTLSLink(conn *tls.Conn, beneath *switchConn, socket link) link {
	beneath.taken = &tlsLink{link: socket, conn: conn}
	return beneath.taken
}

func (l *tlsLink) read(p []byte) (total int, err error) {
	l.drained = false
	for total < len(p) && err == nil {
		var n int
		n, err = l.conn.Read(p[total:])
		total += n
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = nil
	}
	return total, err
}

func (l *tlsLink) write(p []byte) (taken int, err error) {
	for {
		err = l.flush()
		if err != nil || l.encrypted.Len() > 0 || taken == len(p) {
			return taken, err
		}
		n, err := l.conn.Write(p[taken:min(len(p), taken+encryptChunk)])
		taken += n
		if err != nil {
			return taken, err
		}
	}
}

func (l *tlsLink) flush() error {
	n, err := l.link.write(l.encrypted.Peek())
	if err != nil {
		n = l.encrypted.Len()
	}
	l.encrypted.Discard(n)
	return err
}

func (l *tlsLink) held() int { return l.encrypted.Len() }

func (l *tlsLink) closeWrite() {
	// The alert is a courtesy: every message has gone already.
	_ = l.conn.CloseWrite()
	_ = l.flush()
	l.link.closeWrite()
}
