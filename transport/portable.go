package transport

import (
	"io"
	"net"
	"sync"
	"time"

	"github.com/gridtick/gridtick/transport/internal/queue"
)

const (
	// portableWindow is how much may wait in each direction before the link
	// pushes back, and portableChunk the most that one write or read moves.
	portableWindow = 16 << 10
	portableChunk  = 128 << 10
)

// portableLink makes any blocking connection a link, with two goroutines that
// only move bytes.
type portableLink struct {
	conn    io.ReadWriteCloser
	alarm   *alarm
	written chan struct{} // closed when the writer has finished

	mu                 sync.Mutex
	canRead, canWrite  sync.Cond
	in, out            queue.Bytes
	writing            int // bytes that the writer has taken from out
	readErr, writeErr  error
	wantRoom           bool
	lastWrite, stopped bool
}

func newPortableLink(conn io.ReadWriteCloser, ring *alarm) link {
	l := &portableLink{conn: conn, alarm: ring, written: make(chan struct{})}
	l.canRead.L = &l.mu
	l.canWrite.L = &l.mu
	go l.readLoop()
	go l.writeLoop()
	return l
}

func (l *portableLink) readLoop() {
	chunk := make([]byte, minRead)
	for {
		n, err := l.conn.Read(chunk)
		l.mu.Lock()
		l.in.Write(chunk[:n])
		l.readErr = err
		l.mu.Unlock()
		l.alarm.ring()
		if err != nil {
			return
		}
		stopped := l.waitForRoom()
		if stopped {
			return
		}
		if n == len(chunk) && n < readChunk {
			chunk = make([]byte, 2*n)
		}
	}
}

func (l *portableLink) waitForRoom() (stopped bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.in.Len() >= portableChunk && !l.stopped {
		l.canRead.Wait()
	}
	return l.stopped
}

func (l *portableLink) writeLoop() {
	defer close(l.written)
	var chunk queue.Bytes
	for {
		l.waitForOutput(&chunk)
		if chunk.Len() == 0 {
			break
		}
		_, err := l.conn.Write(chunk.Peek())
		chunk.Discard(chunk.Len())
		l.mu.Lock()
		l.writing = 0
		l.writeErr = err
		wanted := l.wantRoom
		l.mu.Unlock()
		if wanted {
			l.alarm.ring()
		}
		if err != nil {
			return
		}
	}
	if half, ok := l.conn.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	} else {
		_ = l.conn.Close()
	}
}

// waitForOutput fills chunk, or leaves it empty if there will be no more.
func (l *portableLink) waitForOutput(chunk *queue.Bytes) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.out.Len() == 0 && !l.lastWrite {
		l.canWrite.Wait()
	}
	chunk.TakeAll(&l.out)
	l.writing = chunk.Len()
}

func (l *portableLink) read(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	n := l.in.Read(p)
	l.canRead.Signal()
	if l.in.Len() > 0 {
		return n, nil
	}
	return n, l.readErr
}

func (l *portableLink) write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.writeErr != nil || l.full() {
		return 0, l.writeErr
	}
	p = p[:min(len(p), portableChunk)]
	l.out.Write(p)
	l.canWrite.Signal()
	return len(p), nil
}

func (l *portableLink) full() bool { return l.out.Len()+l.writing >= portableWindow }

// held counts the window as part of the network, or every Flush would leave a backlog.
func (l *portableLink) held() int { return 0 }

func (l *portableLink) watch(writable bool) bool {
	l.mu.Lock()
	l.wantRoom = writable
	ready := l.in.Len() > 0 || l.readErr != nil || writable && (l.writeErr != nil || !l.full())
	l.mu.Unlock()
	if ready {
		l.alarm.ring()
	}
	return true
}

func (l *portableLink) unwatch() {}

func (l *portableLink) closeWrite() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lastWrite = true
	l.canWrite.Signal()
}

func (l *portableLink) close(deadline time.Time) {
	l.closeWrite()
	select {
	case <-l.written:
	case <-time.After(time.Until(deadline)):
	}
	l.mu.Lock()
	l.stopped = true
	l.canRead.Signal()
	l.mu.Unlock()
	var closer io.Closer = l.conn
	if conn, ok := l.conn.(net.Conn); ok {
		closer = beneathTLS(conn) // closing a tls.Conn writes, which can block
	}
	_ = closer.Close()
}
