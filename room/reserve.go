package room

import (
	"crypto/rand"
	"time"
)

const ticketLifetime = 10 * time.Second

// Identity says who a connection belongs to. The zero value is anonymous.
type Identity struct {
	// ID has one seat in a room: joining again takes that seat over.
	// A kicked ID cannot come back to that room.
	ID string
	// Name, if set, replaces the name that the client asks for.
	Name string
	// Claims is for the game's own use.
	Claims map[string]string
}

// Request asks for a seat: in the room that it names, or else in a new room.
type Request struct {
	// Room is the id of the room to join.
	Room string
	// QuickMatch takes the fullest public room of Kind that has Properties and
	// a free seat, and makes a new room only when there is none.
	QuickMatch bool

	// Kind, Properties and Private describe the new room.
	Kind       string
	Properties map[string]string
	Private    bool

	// Name is trimmed, stripped of control characters and cut to 32
	// characters. An empty one gets a default.
	Name     string
	Identity Identity
	// Spectator asks to watch Room without a player's seat.
	Spectator bool
	// Resumable keeps the seat for Kind.ResumeWindow when the connection drops.
	Resumable bool
}

// listing is the part of a room that other goroutines see, under Manager.mu.
// Seats are counted here, so that no two requests can get the last one.
type listing struct {
	Info
	closed     bool
	seats      map[*seat]struct{}
	byIdentity map[string]*seat
	banned     map[string]bool
}

// seat is a place in a room, held by tickets, by a player, or by both.
// Manager.mu guards it.
type seat struct {
	room      *Room
	identity  string
	spectator bool
	player    *Player
	tickets   map[string]struct{} // nil when empty, as it is for most of a seat's life
	token     string
	// previous is the token that was used to get token. It stays good while
	// the client may never have received the new one.
	previous string
	renewed  time.Time
}

// claim is the right to take a seat.
type claim struct {
	seat    *seat
	request Request
	expiry  *time.Timer // nil for a resume token
}

// Reserve holds a seat for 10 s, and returns the secret token with which
// [Client.Enter] takes it. The token starts with the room's id and a dot.
// An error is or wraps a [Reason].
func (m *Manager) Reserve(req Request) (token string, err error) {
	var kind *Kind
	var properties map[string]string
	if req.Room == "" {
		if req.Spectator {
			return "", NotFound
		}
		if kind, properties, err = m.resolve(req); err != nil {
			return "", err
		}
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	var r *Room
	switch {
	case req.Room != "":
		if r = m.find(req.Room); r == nil {
			return "", NotFound
		}
	case req.QuickMatch && !req.Private:
		r = m.bestMatch(kind, req)
	}
	if r == nil {
		if kind.Persistent { // clients must not be able to make rooms that never close
			return "", NotFound
		}
		if r, err = m.open(kind, properties, req.Private, 0); err != nil {
			return "", err
		}
	}
	s, err := r.seatFor(req)
	if err != nil {
		return "", err
	}
	return m.issueTicket(s, req), nil
}

// refusal says why a newcomer would not get in.
func (r *Room) refusal(spectator bool) error {
	l := &r.listing
	switch {
	case l.closed:
		return NotFound
	case r.manager.draining:
		return Draining
	case spectator && l.Spectators >= r.kind.MaxSpectators:
		return Full
	case spectator:
		return nil
	case l.Playing && !r.kind.LateJoin:
		return Started
	case l.Players >= l.MaxPlayers:
		return Full
	}
	return nil
}

func (r *Room) seatFor(req Request) (*seat, error) {
	l, id := &r.listing, req.Identity.ID
	if l.banned[id] {
		return nil, Kicked
	}
	if s := l.byIdentity[id]; s != nil {
		if s.spectator != req.Spectator {
			return nil, AlreadyInRoom
		}
		return s, nil
	}
	if err := r.refusal(req.Spectator); err != nil {
		return nil, err
	}
	s := &seat{room: r, identity: id, spectator: req.Spectator}
	l.seats[s] = struct{}{}
	*s.count()++
	if id != "" {
		l.byIdentity[id] = s
	}
	return s, nil
}

func (m *Manager) issueTicket(s *seat, req Request) string {
	token := s.newToken()
	if s.tickets == nil {
		s.tickets = map[string]struct{}{}
	}
	s.tickets[token] = struct{}{}
	m.claims[token] = &claim{seat: s, request: req, expiry: time.AfterFunc(ticketLifetime, func() {
		m.mu.Lock()
		m.revoke(token)
		s.freeIfUnheld()
		m.mu.Unlock()
		s.room.signal()
	})}
	return token
}

func (m *Manager) revoke(token string) {
	if c := m.claims[token]; c != nil {
		delete(m.claims, token)
		if delete(c.seat.tickets, token); len(c.seat.tickets) == 0 {
			c.seat.tickets = nil
		}
		if c.expiry != nil {
			c.expiry.Stop()
		}
	}
}

func (s *seat) newToken() string { return s.room.id + "." + rand.Text() }

func (s *seat) count() *int {
	if s.spectator {
		return &s.room.listing.Spectators
	}
	return &s.room.listing.Players
}

// vacate ends the player's hold on the seat. Tickets for it stay good.
func (s *seat) vacate() {
	s.room.manager.revoke(s.token)
	s.room.manager.revoke(s.previous)
	s.player, s.token, s.previous = nil, "", ""
	s.freeIfUnheld()
}

// cancel ends every hold on the seat.
func (s *seat) cancel() {
	for token := range s.tickets {
		s.room.manager.revoke(token)
	}
	s.vacate()
}

func (s *seat) freeIfUnheld() {
	l := &s.room.listing
	if _, counted := l.seats[s]; counted && s.player == nil && len(s.tickets) == 0 {
		delete(l.seats, s)
		delete(l.byIdentity, s.identity)
		*s.count()--
	}
}
