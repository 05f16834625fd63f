package room

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	json "github.com/goccy/go-json"
)

// A zone's id follows from its kind, its properties and the number of its instance.
// So the store's compare-and-swap is all that it takes to open each one only once.

// sleepPoll is how often a newcomer looks whether a zone has finished closing.
const sleepPoll = 5 * time.Millisecond

func zoneID(kind *Kind, properties map[string]string, instance int) string {
	text, _ := json.Marshal([]any{kind.Name, properties, instance}) // it sorts the map, and cannot fail
	sum := sha256.Sum256(text)
	return spellRoomID([roomIDLength]byte(sum[:]))
}

// reserveInZone takes a seat in an open instance, or else opens the first that no node runs.
func (m *Manager) reserveInZone(kind *Kind, req Request) (token string, err error) {
	if req.seatsNeeded() > kind.MaxPlayers {
		return "", Full
	}
	ctx, cancel := context.WithTimeout(m.ctx, storePatience)
	defer cancel()
	var last *Room
	for instance := 1; ; instance++ {
		token, err = m.reserveInOpenZone(kind, req, last)
		if !errors.Is(err, Full) || instance > kind.MaxInstances {
			return token, err
		}
		last, err = m.openZone(ctx, kind, req.Properties, zoneID(kind, req.Properties, instance))
		if err != nil && !errors.Is(err, Moved) {
			return "", err
		}
	}
}

// reserveInOpenZone returns Full if a further instance would help. Last is the one that was opened last, or nil.
func (m *Manager) reserveInOpenZone(kind *Kind, req Request, last *Room) (token string, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if r := m.bestMatch(kind, req); r != nil {
		return r.reserve(req)
	}
	switch {
	case m.draining:
		return "", Draining
	case last == nil:
		return "", Full
	case last.listing.bans(req):
		return "", Kicked
	case last.listing.closed:
		return "", m.whyClosed(last)
	}
	return "", Full
}

// whyClosed needs m.mu.
func (m *Manager) whyClosed(r *Room) Reason {
	if m.losses.of(r.id) == Moved {
		return Unavailable
	}
	return GameFailed
}

// openZone returns the room of that id, or Moved if another node has it.
func (m *Manager) openZone(ctx context.Context, kind *Kind, properties map[string]string, id string) (*Room, error) {
	s := m.storage.Load()
	if s == nil {
		return m.openZoneWithNoStore(kind, properties, id), nil
	}
	for m.isDeparting(id) && sleep(ctx, sleepPoll) {
		continue
	}
	alone := m.alone()
	isFree := func(record Record) bool { return alone || record.Owner == "" || record.Owner == s.node }
	r, err := m.Adopt(ctx, id, isFree)
	if !errors.Is(err, NotFound) && !errors.Is(err, BadCheckpoint) {
		return r, err
	}
	// A new zone begins as the checkpoint of an empty room. If another node was quicker, its own will do.
	first := header{Record: Record{Room: id, Kind: kind.Name, Asleep: true}}
	body := encodeBody(&savedRoom{Properties: properties, Secret: rand.Text()}, nil)
	_, _, err = s.store.Put(ctx, roomsCollection, recordName(id), encodeRecord(first, body), 0)
	if err != nil {
		return nil, fmt.Errorf("opening a zone: %w", unavailable(err))
	}
	return m.Adopt(ctx, id, isFree)
}

func (m *Manager) isDeparting(id string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.rooms[id] != nil && m.rooms[id].listing.departing
}

func (m *Manager) openZoneWithNoStore(kind *Kind, properties map[string]string, id string) *Room {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.rooms[id] == nil && !m.draining {
		m.launch(newRoom(m, id, kind, properties, false), -1)
	}
	return m.rooms[id]
}

// sleepIfEmpty closes a zone that has had no seat taken for Kind.CloseAfter.
func (r *Room) sleepIfEmpty() {
	if !r.kind.Zoned || r.kind.CloseAfter < 0 || r.keeper == nil || r.closing != "" {
		return
	}
	if slices.ContainsFunc(r.members, func(p *Player) bool { return !p.bot }) {
		r.emptyAlarm.stop()
		r.emptyAlarm = nil
		return
	}
	if r.emptyAlarm.hasRung() {
		r.emptyAlarm = nil
		r.trySleep()
	}
	if r.emptyAlarm == nil && r.closing == "" {
		r.emptyAlarm = r.setAlarm(r.kind.CloseAfter, func() {}) // it need only wake the room
	}
}

func (r *Room) trySleep() {
	may := r.savesAreGivenUp()
	r.publish(func(l *listing) {
		may = may && len(l.seats) == 0 && r.mayMove(false)
		l.departing = may // under the same lock, so that nobody gets a seat in between
	})
	if !may {
		return
	}
	_ = r.depart(asleep) // it is logged
	r.publish(func(l *listing) {
		l.departing = l.closed
		if l.closed {
			r.manager.losses.add(r.id, Empty) // no seat goes on, so no resume need wait for it
		}
	})
}

// holdsSaves reports whether a checkpoint of a kind with saves has players who have one.
func holdsSaves(body []byte) bool {
	saved, _, err := decodeBody(body)
	hasSave := func(member savedMember) bool { return !member.Bot && !member.Request.Spectator }
	return err == nil && slices.ContainsFunc(saved.Members, hasSave)
}

// startAfresh replaces the record of a zone that keeps panicking or hanging. Some of the saves
// in it may be written and others not, so the next life gets those, to write them all.
func (r *Room) startAfresh(spoilt []byte) change {
	r.keeper.writer.storage.setAside.Add(1)
	next, oldBody, _ := decodeRecord(spoilt) // this room has encoded it
	next.Tries = 0
	old, _, _ := decodeBody(oldBody) // holdsSaves has read it
	body := encodeBody(&savedRoom{Properties: old.Properties, Secret: rand.Text(), Saves: old.Saves}, nil)
	return change{value: encodeRecord(next, body), spoilt: spoilt}
}
