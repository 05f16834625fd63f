package room

import (
	"cmp"
	"time"
)

// A room is deserted while its seats are held and no player is connected. That
// lets a lone player reload the page. But it costs the client nothing, so one
// that makes rooms and drops them could take the whole server.
//
// When there are too many, the room that was played in least is closed. So a
// flood pushes out its own rooms, and not those of real players.

// briefUse parts the rooms of a flood from real games. Options.MaxDesertedRooms
// spares the real ones, since a proxy's restart deserts all of them at once.
const briefUse = 2 * time.Second

// presence says whether a room's players are there. Manager.mu guards it. Its
// times are by Manager.now.
type presence struct {
	occupied bool
	since    time.Duration // the room has been occupied, or else was opened
	used     time.Duration // how long it was occupied before that
	maker    *Request      // of a room that a client asked for, until a player enters
	deserted bool
	address  string // that the room counts against, while deserted
}

// desertedRooms files each deserted room under every limit that it counts against.
type desertedRooms struct {
	all       roomSet
	brief     roomSet
	byAddress map[string]roomSet
}

type roomSet map[*Room]struct{}

// notePresence runs on the room's goroutine, with Manager.mu.
func (r *Room) notePresence() {
	if r.kind.Persistent || r.listing.closed {
		return
	}
	here := &r.listing.presence
	now := r.manager.now()
	occupied := r.countPlayers((*Player).Connected) > 0
	switch {
	case occupied && !here.occupied:
		here.since = now
		here.maker = nil
		r.manager.deserted.remove(r)
	case !occupied && here.occupied:
		here.used += now - here.since
	}
	here.occupied = occupied
	if !occupied && r.host != nil {
		r.desert(&r.host.request)
	}
}

// desertIfNeverEntered is for a room whose maker reserved a seat and did not
// come, as a client can that a cluster redirects. The caller holds Manager.mu.
func (r *Room) desertIfNeverEntered(now time.Duration) {
	here := &r.listing.presence
	if here.maker != nil && now-here.since > briefUse && !r.listing.closed {
		r.desert(here.maker)
	}
}

// desert counts the room against the limits, and keeps them. The caller holds Manager.mu.
func (r *Room) desert(owner *Request) {
	here := &r.listing.presence
	if here.deserted {
		return
	}
	here.deserted = true
	d := &r.manager.deserted
	d.all[r] = struct{}{}
	if here.used < briefUse {
		d.brief[r] = struct{}{}
	}
	if owner.Address != "" && owner.MaxPerAddress > 0 {
		here.address = owner.Address
		if d.byAddress[here.address] == nil {
			d.byAddress[here.address] = roomSet{}
		}
		d.byAddress[here.address][r] = struct{}{}
		d.byAddress[here.address].trim(owner.MaxPerAddress)
	}
	if most := r.manager.options.MaxDesertedRooms; most > 0 {
		d.brief.trim(most)
	}
}

func (d *desertedRooms) remove(r *Room) {
	here := &r.listing.presence
	delete(d.all, r)
	delete(d.brief, r)
	delete(d.byAddress[here.address], r)
	if len(d.byAddress[here.address]) == 0 {
		delete(d.byAddress, here.address)
	}
	here.deserted = false
	here.address = ""
}

// trim closes rooms of a set of deserted ones until it has at most that many.
// The caller holds Manager.mu.
func (rooms roomSet) trim(most int) {
	for len(rooms) > most {
		rooms.leastUsed().evict()
	}
}

// evict closes a deserted room, and at once takes it out of every set. The
// caller holds Manager.mu.
func (r *Room) evict() {
	r.withdraw(TooManyRooms)
	r.enqueue(func() { r.Close(TooManyRooms) })
	r.manager.warn("a room with nobody connected was closed to make space", "room", r.id, "reason", TooManyRooms)
}

// leastUsed picks the oldest among equals.
func (rooms roomSet) leastUsed() *Room {
	var least *Room
	for r := range rooms {
		if least == nil || compareUse(r, least) < 0 {
			least = r
		}
	}
	return least
}

func compareUse(a, b *Room) int {
	return cmp.Or(cmp.Compare(a.listing.presence.used, b.listing.presence.used), cmp.Compare(a.serial, b.serial))
}
