package transport

import (
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// watcher is one epoll set and one goroutine that serve Notify for every
// socketLink. It exists only while some link has joined it.
type watcher struct {
	fd    int
	file  *os.File // fd, as the runtime's poller knows it
	links map[int]*socketLink
}

var watching struct {
	sync.Mutex // also guards each watcher's links
	current    *watcher
}

// joinWatcher returns nil if the process is out of descriptors.
func joinWatcher(s *socketLink) *watcher {
	watching.Lock()
	defer watching.Unlock()
	if watching.current == nil {
		fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
		if err != nil {
			return nil
		}
		// The runtime polls a non-blocking file, so waiting takes no thread.
		err = unix.SetNonblock(fd, true)
		if err != nil {
			_ = unix.Close(fd)
			return nil
		}
		watching.current = &watcher{fd: fd, file: os.NewFile(uintptr(fd), "epoll"), links: map[int]*socketLink{}}
		go watching.current.run()
	}
	watching.current.links[s.fd] = s
	return watching.current
}

func (w *watcher) leave(s *socketLink) {
	watching.Lock()
	delete(w.links, s.fd)
	last := len(w.links) == 0
	if last {
		watching.current = nil
	}
	watching.Unlock()
	if last {
		_ = w.file.Close()
	}
}

// run returns when the file is closed.
func (w *watcher) run() {
	raw, err := w.file.SyscallConn()
	if err != nil {
		return
	}
	events := make([]unix.EpollEvent, 128)
	_ = raw.Read(func(uintptr) bool {
		for {
			n, err := unix.EpollWait(w.fd, events, 0)
			if err == unix.EINTR {
				continue
			}
			for _, event := range events[:max(n, 0)] {
				w.report(int(event.Fd))
			}
			if n < len(events) {
				return false
			}
		}
	})
}

func (w *watcher) report(fd int) {
	watching.Lock()
	s := w.links[fd]
	watching.Unlock()
	if s != nil {
		// In this order: an owner that still sees armed has set its wake already.
		s.armed.Store(0)
		s.alarm.ring()
	}
}
