package client

import (
	"context"
	"time"

	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// heartbeat is how long a link may be quiet before a ping, and how long the answer may take.
type heartbeat struct{ quiet, answer time.Duration }

// A game sends a snapshot every tick, so its silence says more than a lobby's.
var (
	inGame      = heartbeat{quiet: 2 * time.Second, answer: 3 * time.Second}
	outsideGame = heartbeat{quiet: 15 * time.Second, answer: 5 * time.Second}
)

const (
	// maxMessage has room for a welcome with the largest map, which takes two bytes for each of 4096 x 4096 cells.
	maxMessage = 40 << 20
	// downloadTimePerByte is that of the slowest link that a large message is awaited on: 100 kB a second.
	downloadTimePerByte = 10 * time.Microsecond
)

// socket is one connection to a lobby, from its dial to its end: the envelope
// and the heartbeats. Its methods do nothing on nil.
type socket struct {
	url     string
	receive func(transport.Message) bool
	conn    transport.Conn // nil while dialling, and once closed

	dialled    chan dialResult // nil unless dialling
	cancelDial context.CancelFunc
	greeting   time.Duration // how long to wait for hello
	greetBy    time.Time     // zero once the server has greeted

	heardAt  time.Time
	askedAt  time.Time // when a prompt answer was first expected since heardAt, or zero
	pingedAt time.Time // zero unless a pong is awaited

	downloadTime time.Duration // how long the next message may take to arrive, with a pong stuck behind it
}

func (s *socket) open() bool { return s != nil && s.conn != nil }

// poll hands on what has arrived. It returns the error that ended the socket, unless close did.
func (s *socket) poll() error {
	if s == nil {
		return nil
	}
	if err := s.finishDialling(); err != nil || !s.open() {
		return err
	}
	err := s.conn.Poll(s.receive)
	if !s.open() {
		return nil
	}
	return err
}

func (s *socket) finishDialling() error {
	select {
	case result := <-s.dialled:
		s.cancelDial()
		s.dialled = nil
		if result.err != nil {
			return result.err
		}
		s.conn = result.conn
		s.greetBy = time.Now().Add(s.greeting)
	default:
	}
	return nil
}

func (s *socket) heard(now time.Time) {
	s.heardAt = now
	s.askedAt = time.Time{}
	s.pingedAt = time.Time{}
	s.downloadTime = 0
}

func (s *socket) expectDownload(next lobbymsg.Download) {
	s.downloadTime = time.Duration(min(max(next.Bytes, 0), maxMessage)) * downloadTimePerByte
}

// expectAnswer has a silent link probed as soon as in a game, since somebody waits.
func (s *socket) expectAnswer() {
	if s.open() && s.askedAt.IsZero() {
		s.askedAt = time.Now()
	}
}

// nextDuty is when checkSilence has work, or zero for never.
func (s *socket) nextDuty(beat heartbeat) time.Time {
	switch {
	case !s.open():
		return time.Time{}
	case !s.greetBy.IsZero():
		return s.greetBy
	case !s.pingedAt.IsZero():
		return s.pingedAt.Add(beat.answer + s.downloadTime)
	case !s.askedAt.IsZero():
		return earliest(s.heardAt.Add(beat.quiet), s.askedAt.Add(inGame.quiet))
	}
	return s.heardAt.Add(beat.quiet)
}

// checkSilence pings a quiet link, and returns transport.Timeout for a dead one.
func (s *socket) checkSilence(beat heartbeat) error {
	if !s.open() || time.Now().Before(s.nextDuty(beat)) {
		return nil
	}
	if !s.greetBy.IsZero() || !s.pingedAt.IsZero() {
		return transport.Timeout
	}
	s.pingedAt = time.Now()
	s.sendText("ping", 0, nil)
	return nil
}

func (s *socket) sendText(messageType string, id uint64, data any) {
	encoded, err := lobbymsg.Encode(messageType, id, data)
	if err != nil {
		panic(err) // the lobby's own types always encode
	}
	s.send(transport.Message{Text: true, Data: encoded})
}

func (s *socket) send(m transport.Message) {
	if s.open() {
		_ = s.conn.Send(m) // the next poll reports an end
	}
}

func (s *socket) flush() error {
	if !s.open() {
		return nil
	}
	return s.conn.Flush()
}

func (s *socket) notify(wake func()) {
	if s.open() {
		s.conn.Notify(wake)
	}
}

func (s *socket) close(why transport.Reason) {
	if s != nil && s.dialled != nil {
		s.cancelDial()
		late := <-s.dialled
		s.dialled = nil
		if late.err == nil {
			s.conn = late.conn
		}
	}
	if s.open() {
		s.conn.Close(why)
		s.conn = nil
	}
}

// earliest returns the earlier time, where zero stands for never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
