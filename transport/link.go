package transport

import (
	"crypto/tls"
	"net"
	"sync"
	"time"
)

// link moves bytes without blocking. It has one owner at a time.
type link interface {
	// read fills p as far as it can. Less than len(p) means nothing else waits.
	read(p []byte) (int, error)
	// write takes as much of p as it can, and pushes on what it already holds.
	write(p []byte) (int, error)
	// held is how much write has taken that the network has not.
	held() int
	// watch asks for the link's alarm to ring when read, or also write, can make
	// progress. It returns false if it cannot promise that.
	watch(writable bool) bool
	unwatch()
	// closeWrite tells the peer that nothing follows what write has taken.
	closeWrite()
	// close frees the link. It alone may block, until the deadline at most.
	close(deadline time.Time)
}

// sendBuffer is the kernel's send buffer. Left alone it grows to megabytes, and
// hides a stalled peer for minutes.
const sendBuffer = 64 << 10

// newLink takes over conn, by the cheapest path that conn allows.
func newLink(conn net.Conn, ring *alarm, portable bool) link {
	tcp := tcpOf(conn)
	if tcp == nil {
		return newPortableLink(conn, ring)
	}
	// Options are tuning: a socket that refuses them still works.
	_ = tcp.SetWriteBuffer(sendBuffer)
	limitUnsent(tcp)
	secure, isSecure := conn.(*tls.Conn)
	wrapped, isWrapped := beneathTLS(conn).(*switchConn)
	if portable || isSecure && !isWrapped {
		return newPortableLink(conn, ring)
	}
	socket := newSocketLink(tcp, ring)
	switch {
	case socket == nil:
		return newPortableLink(conn, ring)
	case isSecure:
		return newTLSLink(secure, wrapped, socket)
	}
	return socket
}

func beneathTLS(conn net.Conn) net.Conn {
	if secure, ok := conn.(*tls.Conn); ok {
		return secure.NetConn()
	}
	return conn
}

// tcpOf returns conn's socket, or nil if it has none or an unknown wrapper hides it.
func tcpOf(conn net.Conn) *net.TCPConn {
	switch conn := beneathTLS(conn).(type) {
	case *net.TCPConn:
		return conn
	case *switchConn:
		return conn.TCPConn
	}
	return nil
}

// alarm holds a one-shot wake function. Any goroutine may ring it.
type alarm struct {
	mu   sync.Mutex
	wake func()
}

func (a *alarm) set(wake func()) (previous func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	previous = a.wake
	a.wake = wake
	return previous
}

func (a *alarm) ring() {
	wake := a.set(nil)
	call(wake)
}
