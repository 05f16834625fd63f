package world

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
)

// One rule keeps a room and its players' saves in agreement: the store's copy of a save is never ahead of the room's
// checkpoint. A checkpoint holds the saves too, they are written only once it is durable, and a restored room writes
// them again. Until it has, no other room may take them.
//
//	route.go    which room a login goes to, and whether a save is held
//	load.go     a newcomer's save becomes an entry of its room's keeper
//	keeper.go   the entries, and their part of a checkpoint
//	flush.go    when they are written
//	closing.go  what becomes of them when the room stops
//	ledger.go   how they are written

// A keeper has the saves of one room. It implements room.RoomSaves.
type keeper[S any] struct {
	world   *World[S]
	manager *room.Manager
	room    *room.Room
	ledger  ledger
	holder  holder // with no lease
	zone    string // "" in a room that is no zone
	mayEnd  bool   // the room is not persistent, so its checkpoint will go
	running sync.WaitGroup

	mu      sync.Mutex
	entries map[string]*entry[S] // by name
	trades  uint64               // calls of Together so far
	waiters []waiter             // in the order of those calls
	encoded []byte               // for the last checkpoint, unless a save was captured since
	timer   *time.Timer          // nil while there are no entries
	posted  bool                 // a flush is on its way
	failing bool
	closed  bool
}

// An entry is one save. The keeper's lock guards it, but for the fields that say otherwise.
type entry[S any] struct {
	keeper  *keeper[S]
	value   *S    // the room's goroutine's, once loaded
	lease   lease // belongs to whoever has set busy, but for its name and holder
	mayHold bool  // the same; set once the lease has been offered to the store

	player   *room.Player // nil before it joins, and after it leaves
	content  content      // the value when it was last looked at
	stored   content      // empty if that is unknown
	loadedAt time.Time
	released chan struct{} // set once the save is to be given up, and closed when it is

	trade     uint64 // the latest call of Together that is not durable, or 0
	busy      bool   // it is being loaded or written
	void      bool   // its content must not be written
	mayBeGone bool   // a checkpoint had it as leaving, so the room's earlier life may have given it up
}

type waiter struct {
	trade uint64
	done  func(error)
}

func (e *entry[S]) loaded() bool { return !e.content.empty() }

// Open implements room.Saves.
func (s saves[S]) Open(m *room.Manager, r *room.Room, life string) room.RoomSaves {
	k := &keeper[S]{
		world:   s.world,
		manager: m,
		room:    r,
		ledger:  s.world.ledger(m),
		holder:  holder{Room: r.ID(), Life: life, Epoch: r.Epoch()},
		mayEnd:  s.mayEnd,
		entries: map[string]*entry[S]{},
	}
	if s.zoned {
		k.zone = r.Property(zoneProperty)
	}
	return k
}

// Join implements room.RoomSaves.
func (k *keeper[S]) Join(p *room.Player) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	e := k.entries[nameOf(p.Identity().ID)]
	if e == nil || !e.loaded() || e.released != nil {
		return false
	}
	k.seat(e, p)
	return true
}

func (k *keeper[S]) seat(e *entry[S], p *room.Player) {
	e.player = p
	k.world.seated.Store(p, e)
}

// Leave implements room.RoomSaves.
func (k *keeper[S]) Leave(p *room.Player) {
	k.mu.Lock()
	defer k.mu.Unlock()
	e := k.world.entryOf(p)
	if e == nil {
		return
	}
	k.capture(func(other *entry[S]) bool { return other == e || other.trade != 0 })
	e.player = nil
	k.world.seated.Delete(p)
	k.beginRelease(e)
	k.flushSoon()
}

// Idle implements room.RoomSaves.
func (k *keeper[S]) Idle() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return len(k.entries) == 0
}

func (k *keeper[S]) link(entries []*entry[S], done func(error)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.trades++
	for _, e := range entries {
		e.trade = k.trades
	}
	if done != nil {
		k.waiters = append(k.waiters, waiter{k.trades, done})
	}
	k.flushSoon()
}

// savedEntry is part of a checkpoint, so no field may be renamed.
type savedEntry struct {
	Name    string `json:"name"`
	Lease   string `json:"lease"`
	Player  string `json:"player,omitempty"` // "" if the save is to be given up
	Trading bool   `json:"trading,omitempty"`
	content
}

// Encode implements room.RoomSaves.
func (k *keeper[S]) Encode() []byte {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.capture(func(*entry[S]) bool { return true })
	saved := make([]savedEntry, 0, len(k.entries))
	for _, e := range k.entries {
		s := savedEntry{Name: e.lease.name, Lease: e.lease.holder.Lease, Trading: e.trade != 0, content: e.content}
		if e.player != nil {
			s.Player = e.player.ID()
		}
		if e.player != nil || e.loaded() && !e.void {
			saved = append(saved, s)
		}
	}
	slices.SortFunc(saved, func(a, b savedEntry) int { return cmp.Compare(a.Name, b.Name) })
	k.encoded, _ = json.Marshal(saved) // each save is JSON already
	return k.encoded
}

// Restore implements room.RoomSaves.
func (k *keeper[S]) Restore(encoded []byte) error {
	var saved []savedEntry
	if len(encoded) > 0 {
		err := json.Unmarshal(encoded, &saved)
		if err != nil {
			return err
		}
	}
	players := map[string]*room.Player{}
	for _, p := range k.room.Members() {
		if !p.Bot() && !p.Spectator() {
			players[p.ID()] = p
		}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, s := range saved {
		err := k.restoreEntry(s, players[s.Player])
		if err != nil {
			return err
		}
		delete(players, s.Player)
	}
	if len(players) > 0 {
		return errors.New("it has players with no saves")
	}
	k.arm()
	k.flushSoon()
	return nil
}

// The functions below need k.mu.

func (k *keeper[S]) restoreEntry(s savedEntry, p *room.Player) (err error) {
	e := &entry[S]{keeper: k, lease: lease{name: s.Name, holder: k.holder}, content: s.content}
	e.lease.holder.Lease = s.Lease
	if s.Trading {
		k.trades = 1
		e.trade = 1
	}
	if k.entries[s.Name] != nil {
		return nil // it had been given up, and is being loaded again
	}
	k.entries[s.Name] = e
	if p == nil {
		e.mayBeGone = true
		k.beginRelease(e)
		return nil
	}
	e.value, err = k.world.decode(s.content)
	if err == nil {
		k.seat(e, p)
	}
	return err
}

// capture brings entries' contents up to date. It runs on the room's goroutine, between the game's callbacks.
func (k *keeper[S]) capture(wanted func(*entry[S]) bool) {
	// A save that cannot be encoded panics, and then the other side of its trade must not have been taken either.
	contents := map[*entry[S]]content{}
	for _, e := range k.entries {
		if e.player != nil && (k.mayEnd || wanted(e)) {
			contents[e] = k.world.encode(e.value, cmp.Or(k.zone, e.content.Zone))
		}
	}
	k.encoded = nil
	for e, c := range contents {
		// An item may have passed from save to save by way of the room, and no checkpoint will be left to say so.
		if k.mayEnd && !e.void && !c.equal(e.content) {
			k.trades++
			e.trade = k.trades
		}
		e.content = c
	}
}

func (k *keeper[S]) beginRelease(e *entry[S]) {
	if e.released == nil {
		e.released = make(chan struct{})
		k.world.leaving.Store(leaver{k.manager, e.lease.name}, e.released)
	}
}

func (k *keeper[S]) drop(e *entry[S]) {
	delete(k.entries, e.lease.name)
	if e.released != nil {
		k.world.leaving.CompareAndDelete(leaver{k.manager, e.lease.name}, e.released)
		close(e.released)
	}
	if len(k.entries) == 0 {
		k.flushSoon() // which wakes the room: an empty one has been waiting to close
	}
}
