package transport

import "time"

// liveness decides when a silent peer is pinged, and when it is given up.
type liveness struct {
	timeout time.Duration
	// byKernel leaves silence to TCP keep-alive, for a format with no ping.
	byKernel bool
	heard    time.Time
	giveUp   time.Time // zero unless a ping is unanswered
	moved    time.Time // when a backlog last began or shrank
}

func (l *liveness) hear(now time.Time) {
	l.heard = now
	l.giveUp = time.Time{}
}

func (l *liveness) stalledAt() time.Time { return l.moved.Add(l.timeout) }

// due is when the next ping or the timeout falls.
func (l *liveness) due() time.Time {
	switch {
	case l.byKernel:
		return l.heard.Add(noTimeout)
	case !l.giveUp.IsZero():
		return l.giveUp
	}
	// Rounding lets the pings of many idle connections share one wake-up.
	at := l.heard.Add(l.timeout / 3 * 2)
	return at.Add(-time.Duration(at.UnixNano()) % max(l.timeout/30, 1))
}

func (s *stream) keepAlive(now time.Time) error {
	l := &s.liveness
	if now.Sub(l.heard) < l.timeout/2 || now.Before(l.due()) {
		return nil
	}
	if !l.giveUp.IsZero() {
		return s.end(Timeout)
	}
	// If the owner was late to ping, the peer still gets time to answer.
	l.giveUp = now.Add(max(l.timeout-now.Sub(l.heard), l.timeout/4))
	s.in.Trim()
	s.out.Trim()
	s.codec.ping()
	return nil
}

// retryInterval is how often a link is tried when it cannot be watched.
const retryInterval = 20 * time.Millisecond

func (s *stream) Notify(wake func()) {
	if wake == nil {
		s.disarm()
		return
	}
	if s.err != nil || s.unread {
		s.disarm()
		wake()
		return
	}
	s.armed = true
	s.alarm.set(wake)
	wait := time.Until(s.liveness.due())
	if s.backlog > 0 {
		wait = min(wait, time.Until(s.liveness.stalledAt()))
	}
	wait = max(min(wait, s.watch()), time.Nanosecond) // a due timer can crash synctest under -race
	if s.timer == nil {
		s.timer = time.AfterFunc(wait, s.alarm.ring)
	} else {
		s.timer.Reset(wait)
	}
}

// watch arms the link, and returns how soon to look again even if it stays quiet.
func (s *stream) watch() time.Duration {
	pausing := s.pacer.betweenBursts()
	watched := s.link.watch(s.hasOutput() && !pausing)
	if !watched || pausing {
		return retryInterval
	}
	return noTimeout
}

// disarm cancels Notify and returns the wake function that was waiting, if any.
func (s *stream) disarm() func() {
	if !s.armed {
		return nil
	}
	s.armed = false
	s.timer.Stop()
	s.link.unwatch()
	return s.alarm.set(nil)
}
