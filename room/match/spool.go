package match

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"
)

const (
	spoolLimit   = 16 << 20 // bytes that the disk has yet to take
	spoolBatch   = 256 << 10
	stallSeconds = 30
	closeTimeout = 3 * time.Second
)

var errDiskBehind = errors.New("the disk does not keep up")

// A spool carries bytes from a room's goroutine, which never waits, to a goroutine that writes them to a file. The two
// swap a pair of buffers, so a steady game allocates nothing. Nothing is created until there is a tick to write: a game
// that fails to start gets no Close, and would leave the goroutine behind.
type spool struct {
	create func() (file io.WriteCloser, path string, err error)
	hold   func() (release func())
	logger *slog.Logger
	rate   int

	// The room's.
	wake    chan struct{} // nil until the goroutine starts
	done    chan struct{}
	ticks   int
	stalled int // ticks in a row for which the disk has been busy with the same work

	mu      sync.Mutex
	pending []byte
	writing int  // bytes that the goroutine has taken
	moved   bool // the goroutine has come back for more since the last tick
	closed  bool
	err     error // the first, which has been logged
}

func newSpool(create func() (io.WriteCloser, string, error), rate int, logger *slog.Logger, hold func() func()) *spool {
	return &spool{create: create, rate: rate, logger: logger, hold: hold}
}

// Write queues all of data or none.
func (s *spool) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.writing+len(s.pending)+len(data) > spoolLimit {
		return 0, fmt.Errorf("%w: %d MiB are waiting", errDiskBehind, spoolLimit>>20)
	}
	s.pending = append(s.pending, data...)
	return len(data), nil
}

// tick wakes the goroutine when a write is due, and reports whether the recording must stop.
func (s *spool) tick() error {
	if s.wake == nil {
		s.wake = make(chan struct{}, 1)
		s.done = make(chan struct{})
		go s.run()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ticks%s.rate == 0 || len(s.pending) >= spoolBatch {
		s.signal()
	}
	s.ticks++
	s.stalled++
	if s.moved {
		s.stalled = 0
		s.moved = false
	}
	if s.err == nil && s.stalled > stallSeconds*s.rate {
		return fmt.Errorf("%w: a write has taken %d s", errDiskBehind, stallSeconds)
	}
	return s.err
}

// close has what is queued written, and keeps the process alive for that. Cause is nil if the game has ended.
func (s *spool) close(cause error) {
	s.fail(cause)
	if s.wake == nil {
		return
	}
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.signal()
	release := s.hold()
	go func() {
		defer release()
		select {
		case <-s.done:
		case <-time.After(closeTimeout):
			s.fail(fmt.Errorf("%w: the file is not closed after %v", errDiskBehind, closeTimeout))
		}
	}()
}

func (s *spool) signal() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *spool) fail(err error) {
	s.mu.Lock()
	first := s.err == nil && err != nil
	s.err = cmp.Or(s.err, err)
	s.mu.Unlock()
	if first {
		s.logger.Error("recording stopped", "error", err)
	}
}

func (s *spool) run() {
	defer close(s.done)
	file, path, err := s.create()
	if err != nil {
		s.fail(err)
		return
	}
	s.logger.Info("recording", "file", path)
	s.fail(s.drain(file))
	s.fail(file.Close())
}

func (s *spool) drain(file io.Writer) error {
	var batch []byte
	for last := false; !last; {
		s.mu.Lock()
		s.writing = 0
		s.mu.Unlock()
		<-s.wake
		s.mu.Lock()
		batch, s.pending = s.pending, batch[:0] // swap the buffers
		s.writing = len(batch)
		s.moved = true
		last = s.closed
		s.mu.Unlock()
		if _, err := file.Write(batch); err != nil {
			return err
		}
	}
	return nil
}
