package room

import (
	"sync"

	"github.com/gridtick/gridtick/transport"
)

// lockedConn is a connection that a second goroutine may close. A transport.Conn
// has one owner, but the members of a hung room must be let go without the
// room, which may also wake at any moment.
type lockedConn struct {
	mu      sync.Mutex
	conn    transport.Conn
	receive func(transport.Message) bool // of the Poll that is running
	deliver func(transport.Message) bool // receiveUnlocked, bound once
}

func (l *lockedConn) init(conn transport.Conn) {
	l.conn = conn
	l.deliver = l.receiveUnlocked
}

func (l *lockedConn) Poll(receive func(transport.Message) bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.receive = receive
	return l.conn.Poll(l.deliver)
}

// receiveUnlocked lets go of the lock because receive is game code, which may
// send, or hang. To the connection, a Close meanwhile is one from receive.
func (l *lockedConn) receiveUnlocked(m transport.Message) bool {
	l.mu.Unlock()
	defer l.mu.Lock()
	return l.receive(m)
}

func (l *lockedConn) Send(m transport.Message) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.conn.Send(m)
}

func (l *lockedConn) Flush() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.conn.Flush()
}

func (l *lockedConn) Backlog() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.conn.Backlog()
}

func (l *lockedConn) Notify(wake func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conn.Notify(wake)
}

func (l *lockedConn) Close(why Reason) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conn.Close(why)
}

func (l *lockedConn) Protocol() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.conn.Protocol()
}
