package transport

import (
	"io"
	"net"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// socketLink is the fast path: a descriptor that the Go runtime does not know,
// so that an arrival wakes nobody unless watch has asked for it.
type socketLink struct {
	fd    int
	alarm *alarm

	watcher    *watcher      // nil before the first watch
	registered bool          // in the watcher's epoll set
	armed      atomic.Uint32 // the events asked for and not yet reported
}

// newSocketLink moves conn's descriptor out of the runtime's poller and closes
// conn. If it cannot, it returns nil and leaves conn as it was.
func newSocketLink(conn *net.TCPConn, ring *alarm) link {
	fd := -1
	control(conn, func(original int) {
		copied, err := unix.FcntlInt(uintptr(original), unix.F_DUPFD_CLOEXEC, 0)
		if err == nil {
			fd = copied
		}
	})
	if fd < 0 {
		return nil
	}
	_ = conn.Close()
	return &socketLink{fd: fd, alarm: ring}
}

func (s *socketLink) read(p []byte) (int, error) {
	return s.transfer(unix.SYS_RECVFROM, p)
}

func (s *socketLink) write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	return s.transfer(unix.SYS_SENDTO, p)
}

// transfer makes a raw system call: it cannot block, so the scheduler need not
// hear of it, and would otherwise wake its monitor thread.
func (s *socketLink) transfer(trap uintptr, p []byte) (int, error) {
	for {
		n, _, errno := unix.RawSyscall6(trap, uintptr(s.fd), uintptr(unsafe.Pointer(&p[0])), uintptr(len(p)),
			unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL, 0, 0)
		switch {
		case errno == unix.EINTR:
			continue
		case errno == unix.EAGAIN:
			return 0, nil
		case errno != 0:
			return 0, errno
		case n == 0: // only a read moves nothing without an error
			return 0, io.EOF
		}
		return int(n), nil
	}
}

func (s *socketLink) held() int { return 0 }

func (s *socketLink) watch(writable bool) bool {
	events := uint32(unix.EPOLLIN | unix.EPOLLONESHOT)
	if writable {
		events |= unix.EPOLLOUT
	}
	if s.watcher == nil {
		s.watcher = joinWatcher(s)
		if s.watcher == nil {
			return false
		}
	}
	previous := s.armed.Swap(events)
	if previous == events {
		return true
	}
	operation := unix.EPOLL_CTL_ADD
	if s.registered {
		operation = unix.EPOLL_CTL_MOD
	}
	err := unix.EpollCtl(s.watcher.fd, operation, s.fd, &unix.EpollEvent{Events: events, Fd: int32(s.fd)})
	if err != nil {
		s.armed.Store(0)
		return false
	}
	s.registered = true
	return true
}

func (s *socketLink) unwatch() {
	if s.registered {
		_ = unix.EpollCtl(s.watcher.fd, unix.EPOLL_CTL_DEL, s.fd, nil)
		s.registered = false
		s.armed.Store(0)
	}
}

func (s *socketLink) closeWrite() { _ = unix.Shutdown(s.fd, unix.SHUT_WR) }

func (s *socketLink) close(time.Time) {
	s.unwatch()
	if s.watcher != nil {
		s.watcher.leave(s)
	}
	_ = unix.Close(s.fd)
}

// unsentLimit is how much may wait in the kernel beyond what is in flight.
const unsentLimit = 16 << 10

func limitUnsent(conn *net.TCPConn) { setTCPOption(conn, unix.TCP_NOTSENT_LOWAT, unsentLimit) }

// limitUnacknowledged covers the gap in TCP keep-alive, which sends no probe
// while data is in flight.
func limitUnacknowledged(conn *net.TCPConn, timeout time.Duration) {
	setTCPOption(conn, unix.TCP_USER_TIMEOUT, int(min(timeout.Milliseconds(), noLimit)))
}

func setTCPOption(conn *net.TCPConn, option, value int) {
	control(conn, func(fd int) { _ = unix.SetsockoptInt(fd, unix.IPPROTO_TCP, option, value) })
}

// control calls use with conn's descriptor, unless conn is closed.
func control(conn *net.TCPConn, use func(fd int)) {
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { use(int(fd)) })
	}
}
