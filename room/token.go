package room

import (
	"crypto/rand"
	"strings"
	"time"
)

// A seat token is the secret that takes or retakes a seat. It is the room's id,
// a dot, the mark of the manager that issued it, and 128 random bits.
// For the resume tokens of a room that is kept, see signedtoken.go.
const (
	markLength   = 6
	secretLength = 26 // of rand.Text

	// reservationTime is how long a token from Manager.Reserve holds its seat.
	reservationTime = 10 * time.Second
	// confirmTime is how long a connection is taken to be alive before it has
	// confirmed its token. After that it may have gone silent, and the previous
	// token can replace it.
	confirmTime = 2 * time.Second
	// lossesKept is the number of ended tokens whose reason is remembered.
	lossesKept = 10_000
)

// grant is what a seat token gives.
type grant struct {
	seat    *seat
	request Request
	expiry  *time.Timer // of a reservation; nil for a resume
}

// losses remembers why the latest tokens, and rooms that were kept, ended.
// Once it is full each new one takes the place of the oldest, so it needs no timer.
type losses struct {
	reasons map[string]Reason
	names   []string // in the order in which they were added
}

func (l *losses) add(name string, why Reason) {
	if l.reasons == nil {
		l.reasons = map[string]Reason{}
	}
	_, known := l.reasons[name]
	l.reasons[name] = why
	if !known {
		l.names = append(l.names, name)
	}
	if len(l.names) > lossesKept {
		delete(l.reasons, l.names[0])
		l.names = l.names[1:]
	}
}

func (l *losses) of(name string) Reason { return l.reasons[name] }

// WhySeatLost is for a lobby, not for games. It says why a seat token is refused with
// [BadToken]: [Kicked], [ResumeExpired], [Replaced], or whatever else ended the seat or
// its room. A token that another manager issued gives [Restarted], which is true if the
// client has come back to the server that it was on. The result is "" for a token that
// is still good, and for text that is no seat token.
func (m *Manager) WhySeatLost(token string) Reason {
	id, secret, _ := strings.Cut(token, ".")
	signed := strings.Count(token, ".") == signedParts-1
	if len(secret) != markLength+secretLength && !signed {
		return ""
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	why := m.losses.of(token)
	if m.rooms[id] == nil && (why == "" || why == Moved) {
		why = m.losses.of(id)
	}
	switch {
	case m.grant(token) != nil, m.whyRefused(token) == Unavailable:
		return ""
	case why != "" && why != Moved:
		return why
	case m.rooms[id] == nil && !strings.HasPrefix(secret, m.mark):
		return Restarted
	}
	return ResumeExpired // so long ago that it is forgotten
}

// The functions below need Manager.mu.

func (s *seat) newToken() string {
	return s.room.id + "." + s.room.manager.mark + rand.Text()
}

// reserve returns a token that holds the seat for reservationTime.
func (s *seat) reserve(req Request) string { return s.reserveAs(s.newToken(), req) }

func (s *seat) reserveAs(token string, req Request) string {
	m := s.room.manager
	if s.reservations == nil {
		s.reservations = map[string]struct{}{}
	}
	s.reservations[token] = struct{}{}
	expire := func() {
		m.mu.Lock()
		if _, held := s.reservations[token]; held { // the room may have left, and come back
			m.revoke(token, ResumeExpired)
		}
		s.freeIfUnheld()
		m.mu.Unlock()
		s.room.signal()
	}
	wait := reservationTime
	if kind := s.room.kind; req.Transfer != nil && req.Resumable && kind.LateJoin {
		wait = max(wait, kind.ResumeWindow) // its link may be down, and no game waits for it
	}
	m.grants[token] = &grant{seat: s, request: req, expiry: time.AfterFunc(wait, expire)}
	return token
}

// renew issues the token for the next resume. The one that was just spent stays
// good until the client confirms that it has the new one.
func (s *seat) renew(spent string, req Request) {
	s.token = s.nextToken()
	s.previous = spent
	s.renewed = time.Now()
	resume := &grant{seat: s, request: req}
	s.room.manager.grants[s.token] = resume
	s.room.manager.grants[s.previous] = resume
}

// revokeResume ends the tokens of the seat's player. Reservations stay good.
func (s *seat) revokeResume(why Reason) {
	s.room.manager.revoke(s.token, why)
	s.room.manager.revoke(s.previous, why)
	s.token = ""
	s.previous = ""
}

func (m *Manager) revoke(token string, why Reason) {
	g := m.grants[token]
	if g == nil {
		return
	}
	delete(m.grants, token)
	m.losses.add(token, why)
	delete(g.seat.reservations, token)
	if len(g.seat.reservations) == 0 {
		g.seat.reservations = nil
	}
	if g.expiry != nil {
		g.expiry.Stop()
	}
}
