package room

import (
	"context"
	"errors"
	"slices"
)

// Saves keeps what belongs to an identity and outlasts its seats. Package world
// implements it, and a game does not use it directly.
type Saves interface {
	// Route returns the request that leads to where the identity belongs. It may block.
	Route(ctx context.Context, m *Manager, req Request) (Request, error)
	// Open is called for each room before it runs, and must call nothing of the manager.
	// Life tells this run of the room from those before and after a restore.
	Open(m *Manager, r *Room, life string) RoomSaves
}

// RoomSaves is for package world, not for games. It has the saves of one room's players.
// Spectators and bots have none. All methods but Load run on the room's goroutine.
type RoomSaves interface {
	// Load gets a newcomer's save, or refuses it with a [Reason]. It may block.
	Load(ctx context.Context, req Request) error
	// Join gives the player its save, before the game sees it. It reports false if
	// the save must be loaded again. It must call nothing of the manager.
	Join(p *Player) bool
	// Leave follows the game's, unless the game has panicked.
	Leave(p *Player)
	// Encode returns JSON for the room's checkpoint, and Restore takes it back.
	Encode() []byte
	Restore(saved []byte) error
	// Idle reports whether every save is written and given up. It must call nothing of
	// the manager. An empty room stays open until then, and asks again after each post.
	Idle() bool
	// Close is the last call. It comes again if game code ends the room's goroutine.
	Close(why Reason)
}

// Route is for a lobby, not for games. It returns the request to give a [Directory] in
// place of a client's own. In a kind with [Saves], that leads to the identity's seat if
// it has one, or else to where it last was. Any other request is returned as it is.
// Route may block.
func (m *Manager) Route(ctx context.Context, req Request) (Request, error) {
	kind := m.kindWithSaves(req)
	if kind == nil || req.Spectator {
		return req, nil
	}
	_ = m.Restore(ctx) // its seat may be in a checkpoint; a failure shows in the next step too
	req.Kind = kind.Name
	routed, err := kind.Saves.Route(ctx, m, req)
	if err == nil && routed.Room != req.Room {
		m.wake(ctx, routed.Room)
	}
	return routed, err
}

// wake adopts a stored room that no node would otherwise run: one that is asleep, that
// another process left after this one's Restore, or that this one took without knowing.
// Its checkpoint may hold a player's save, which no other room can take. A failure shows
// when the seat is reserved.
func (m *Manager) wake(ctx context.Context, roomID string) {
	if _, runs := m.findAnywhere(roomID); runs {
		return
	}
	s := m.storage.Load()
	alone := m.alone()
	ctx, cancel := context.WithTimeout(ctx, storePatience)
	defer cancel()
	_, _ = m.Adopt(ctx, roomID, func(record Record) bool {
		unsure, _ := s.unsureTakes.Load(record.Room)
		return record.Asleep || alone && record.Owner != s.node || unsure == record
	})
}

func (m *Manager) kindWithSaves(req Request) *Kind {
	if !slices.ContainsFunc(m.kinds, func(k Kind) bool { return k.Saves != nil }) {
		return nil
	}
	name := req.Kind
	if req.Room != "" {
		info, found := m.findAnywhere(req.Room)
		if !found {
			return nil
		}
		name = info.Kind
	}
	for i := range m.kinds {
		if m.kinds[i].Name == name || name == "" && req.Room == "" {
			if m.kinds[i].Saves == nil {
				return nil
			}
			return &m.kinds[i]
		}
	}
	return nil
}

func (m *Manager) findAnywhere(roomID string) (info Info, found bool) {
	if r := m.Room(roomID); r != nil {
		return r.Info(), true
	}
	for _, info := range m.Directory().RemoteRooms() {
		if info.ID == properRoomID(roomID) {
			return info, true
		}
	}
	return Info{}, false
}

// SavesOf is for package world, not for games. It says what became of one life of a
// room. It is alive until it is known to have ended, on whichever node.
// After that, saved is what [RoomSaves.Encode] gave for the room's checkpoint, or nil if
// there is none.
func (m *Manager) SavesOf(ctx context.Context, roomID, life string) (alive bool, saved []byte, err error) {
	found, err := m.storage.Load().read(ctx, roomID)
	switch {
	case errors.Is(err, NotFound):
		alive, err = m.runsAnywhere(ctx, roomID, life)
		return alive, nil, err
	case err != nil:
		return false, nil, err
	case found.header.Writer == life && found.header.Owner != "":
		return true, nil, nil
	}
	room, _, damage := decodeBody(found.body)
	if found.fault != nil || damage != nil { // it will never be restored
		return false, nil, nil //nolint:nilerr // That is an answer.
	}
	return false, room.Saves, nil
}

func (m *Manager) runsAnywhere(ctx context.Context, roomID, life string) (bool, error) {
	if r := m.Room(roomID); r != nil {
		return r.life() == life, nil
	}
	if m.alone() {
		return false, nil
	}
	url, err := m.Directory().Locate(ctx, roomID)
	if errors.Is(err, NotFound) {
		return false, nil
	}
	return url != "", err
}

func (r *Room) life() string {
	if r.keeper == nil {
		return "" // it is never restored, so its id is enough
	}
	return r.keeper.header.Writer
}

func (p *Player) hasSave() bool { return p.room.saves != nil && !p.bot && !p.spectator }

func (r *Room) savesAreGivenUp() bool { return r.saves == nil || r.saves.Idle() }

// leaveSave keeps what a panic may have left half changed out of the store.
func (r *Room) leaveSave(p *Player) {
	if p.hasSave() && r.closing != GamePanic {
		r.guard(func() { r.saves.Leave(p) })
	}
}

func (r *Room) encodeSaves() (saved []byte) {
	if r.saves != nil {
		r.guard(func() { saved = r.saves.Encode() })
	}
	return saved
}

func (r *Room) restoreSaves(saved []byte) (err error) {
	if r.saves != nil {
		err = GamePanic // unless Restore returns
		r.guard(func() { err = r.saves.Restore(saved) })
	}
	return err
}
