package room

import "time"

// maxBans bounds what a host can make its room remember. Past it, a kick only removes.
const maxBans = 10_000

// listing is the part of a room that other goroutines see. Manager.mu guards it,
// and every function in this file needs that lock. Seats are counted here, so
// that no two requests can get the last one.
type listing struct {
	Info
	closed     bool
	departing  bool      // its last checkpoint is taken, so nobody may enter
	restored   bool      // it is a restored world that Manager.Create has not returned yet
	heldUp     bool      // see Room.heldUp
	forwards   []forward // the latest, for the checkpoint
	presence   presence
	hang       hang
	seats      map[*seat]struct{}
	byIdentity map[string]*seat
	banned     map[ban]bool
	clients    map[*Client]struct{} // those that the room owns
}

// ban names somebody who was kicked, by one of its fields.
type ban struct{ identity, browserKey string }

// seat is a place in a room, held by reservations, by a player, or by both.
type seat struct {
	room         *Room
	identity     string
	spectator    bool
	player       *Player
	reservations map[string]struct{} // their tokens; nil when empty, as it is for most of a seat's life
	token        string              // for the player's next resume
	// previous is the token that was used to get token. It stays good while
	// the client may never have received the new one.
	previous string
	renewed  time.Time

	generation uint64 // of token, in a room that is kept
	restored   bool   // its player has not been back since the restore
}

// refusal says why a newcomer would not get in.
func (r *Room) refusal(spectator bool) error {
	l := &r.listing
	switch {
	case l.closed:
		return NotFound
	case l.hang.hung:
		return Hung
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

// seatFor returns the seat that the request's identity has, or else a new one.
func (r *Room) seatFor(req Request) (*seat, error) {
	l := &r.listing
	id := req.Identity.ID
	if l.departing {
		return nil, Unavailable
	}
	if l.bans(req) {
		return nil, Kicked
	}
	if s := l.byIdentity[id]; s != nil && !l.hang.hung {
		if s.spectator != req.Spectator {
			return nil, AlreadyInRoom
		}
		return s, nil
	}
	err := r.refusal(req.Spectator)
	if err != nil {
		return nil, err
	}
	return r.addSeat(req), nil
}

func (r *Room) addSeat(req Request) *seat {
	s := &seat{room: r, identity: req.Identity.ID, spectator: req.Spectator}
	r.listing.seats[s] = struct{}{}
	s.count(+1)
	if s.identity != "" {
		r.listing.byIdentity[s.identity] = s
	}
	return s
}

// ban keeps out whoever made the request. Signing out is no way back in.
func (l *listing) ban(req Request) {
	if len(l.banned) >= maxBans {
		return
	}
	if req.Identity.ID != "" {
		l.banned[ban{identity: req.Identity.ID}] = true
	}
	if req.BrowserKey != "" {
		l.banned[ban{browserKey: req.BrowserKey}] = true
	}
}

// bans goes by the identity if there is one, since people share browsers.
func (l *listing) bans(req Request) bool {
	if req.Identity.ID != "" {
		return l.banned[ban{identity: req.Identity.ID}]
	}
	return l.banned[ban{browserKey: req.BrowserKey}]
}

// count changes the room's number of seats of this sort.
func (s *seat) count(change int) {
	if s.spectator {
		s.room.listing.Spectators += change
	} else {
		s.room.listing.Players += change
	}
}

// giveToPlayer turns a spectator's seat into a player's.
func (s *seat) giveToPlayer() error {
	err := s.room.refusal(false)
	if err != nil {
		return err
	}
	s.count(-1)
	s.spectator = false
	s.count(+1)
	return nil
}

// vacate ends the player's hold on the seat. Reservations of it stay good.
func (s *seat) vacate(why Reason) {
	s.revokeResume(why)
	s.player = nil
	s.freeIfUnheld()
}

// cancel ends every hold on the seat.
func (s *seat) cancel(why Reason) {
	for token := range s.reservations {
		s.room.manager.revoke(token, why)
	}
	s.vacate(why)
}

func (s *seat) freeIfUnheld() {
	l := &s.room.listing
	_, counted := l.seats[s]
	if counted && s.player == nil && len(s.reservations) == 0 {
		delete(l.seats, s)
		delete(l.byIdentity, s.identity)
		s.count(-1)
	}
}
