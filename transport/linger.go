package transport

import (
	"time"

	"github.com/gridtick/gridtick/transport/internal/queue"
)

// end finishes the stream for its owner, and leaves the link and the output to linger.
func (s *stream) end(err error) error {
	s.err = err
	wake := s.disarm()
	s.codec.close(ReasonOf(err))
	s.in = queue.Bytes{}
	s.backlog = 0
	call(s.onEnd)
	// Writing here gets the reason out even if the process exits next.
	s.writeOnce()
	go s.linger(time.Now().Add(s.limits.CloseTimeout))
	call(wake)
	return err
}

// linger sends what is queued, half-closes, and reads until the peer closes too.
// Closing with input unread would reset the connection, and the peer could lose
// the last messages.
func (s *stream) linger(deadline time.Time) {
	defer func() {
		s.alarm.set(nil)
		s.link.close(deadline)
		s.out = queue.Bytes{}
	}()
	woken := make(chan struct{}, 1)
	wake := func() { signal(woken) }
	discarded := make([]byte, readChunk)
	halfClosed := false
	for time.Now().Before(deadline) {
		if !halfClosed && !s.hasOutput() {
			s.link.closeWrite()
			halfClosed = true
		}
		if s.readErr == nil {
			n, err := s.link.read(discarded)
			s.readErr = err
			if n == len(discarded) {
				continue
			}
		}
		if halfClosed && s.readErr != nil {
			return
		}
		wait := retryInterval // a link at its end of input would ring without pause
		if s.readErr == nil {
			s.alarm.set(wake)
			wait = s.watch()
		}
		select {
		case <-woken:
		case <-time.After(min(wait, time.Until(deadline))):
		}
		if !halfClosed {
			s.writeOnce()
		}
	}
}
