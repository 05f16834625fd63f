package room

import "cmp"

// Offer is for a [Directory], not for games. It is a room that a quick match could
// enter. The zero value is no room.
type Offer struct {
	Room    string
	Players int
	// Seated is true if the request's identity has a seat in the room already.
	Seated bool
}

// Compare is positive if o is the better offer, and negative if other is. The
// player's own seat is best, then the fullest room, and no room is worst.
func (o Offer) Compare(other Offer) int {
	return cmp.Or(cmp.Compare(o.rank(), other.rank()), cmp.Compare(o.Players, other.Players))
}

func (o Offer) rank() int {
	switch {
	case o.Seated:
		return 2
	case o.Room != "":
		return 1
	}
	return 0
}

// Offer is for a [Directory], not for games.
// It returns the room of this node that a quick match would enter. It takes
// no seat and makes no room.
func (m *Manager) Offer(req Request) (Offer, error) {
	kind, properties, err := m.resolve(req)
	if err != nil {
		return Offer{}, err
	}
	if kind.Zoned {
		req.Properties = properties
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	best := m.bestMatch(kind, req)
	if best == nil {
		return Offer{}, nil
	}
	return best.offer(req), nil
}

// bestMatch returns the room with the best offer, and of equal ones the oldest.
func (m *Manager) bestMatch(kind *Kind, req Request) *Room {
	var best *Room
	var bestOffer Offer
	for _, r := range m.rooms {
		if r.kind != kind {
			continue
		}
		offer := r.offer(req)
		if offer.Room == "" {
			continue
		}
		order := offer.Compare(bestOffer)
		if order > 0 || order == 0 && r.serial < best.serial {
			best = r
			bestOffer = offer
		}
	}
	return best
}

// offer is zero if a quick match may not put the request in this room.
func (r *Room) offer(req Request) Offer {
	l := &r.listing
	if !l.suits(req) || l.bans(req) || l.hang.hung || l.departing && r.kind.Zoned {
		return Offer{}
	}
	own := l.byIdentity[req.Identity.ID]
	fits := r.promisesAGame() && l.Players+req.seatsNeeded() <= l.MaxPlayers
	if own != nil && own.spectator || own == nil && !fits {
		return Offer{}
	}
	return Offer{Room: r.id, Players: l.Players, Seated: own != nil}
}

func (l *listing) suits(req Request) bool { return !l.Private && l.matches(req.Properties) }

// promisesAGame reports whether a newcomer would get in, and would not wait in vain.
func (r *Room) promisesAGame() bool {
	l := &r.listing
	cannotStart := !l.Playing && !r.kind.Persistent && r.manager.load.overloaded
	return r.refusal(false) == nil && !l.presence.deserted && !l.heldUp && !cannotStart
}

// whyNoWorld says why a request got no seat in a persistent kind of room. Of
// several worlds that refuse it, a full one is the best news.
func (m *Manager) whyNoWorld(kind *Kind, req Request) error {
	var why error = NotFound
	if !req.QuickMatch || req.Private {
		return why
	}
	for _, r := range m.rooms {
		if r.kind != kind || !r.listing.suits(req) {
			continue
		}
		switch {
		case r.listing.bans(req):
			why = Kicked
		case r.listing.hang.hung:
			why = Hung
		case m.draining:
			return Draining
		case r.listing.Players >= kind.MaxPlayers:
			return Full
		}
	}
	return why
}
