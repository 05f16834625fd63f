package room

import (
	"bytes"
	"crypto/rand"
	"errors"
	"slices"
	"time"
)

const (
	// checkpointInterval leaves a quarter of a second for the write, so that
	// what is stored is at most 2 s old.
	checkpointInterval = 1750 * time.Millisecond
	// urgentInterval applies after a change of seats, which a player would miss more than a few steps.
	// It is as long again for each urgentMembers.
	urgentInterval = 100 * time.Millisecond
	urgentMembers  = 20
)

// keeper is what a room with a store knows about its checkpoints. It belongs to
// the room's goroutine, but for the fields that never change.
type keeper struct {
	writer *writer // never changes
	secret string  // signs the seat tokens; never changes
	header header

	taken   time.Duration // when the last checkpoint was, by Manager.now
	urgent  bool
	alarm   *time.Timer   // wakes a room that does not tick
	waiting []func(error) // from Room.Checkpoint
	// What the writer was last given.
	lastHeader header
	lastBody   []byte
	lastTick   uint64

	firstTimers []*Timer
	saves       []byte // the last of RoomSaves.Encode
	saveError   error  // of the last Saver.Save

	ending    ending
	settled   bool       // shut has dealt with the record
	moving    bool       // a drain is handing the room off
	departure chan error // set once the room is to leave after its next tick
	probation uint64     // the tick until which a restored game is not trusted
	restored  chan error // set while the game is being restored; Manager.Adopt waits on it
}

// newKeeper returns nil for a room that is not kept.
func newKeeper(r *Room, s *storage) *keeper {
	if s == nil || !s.keeps(r.kind) {
		return nil
	}
	h := header{Record: Record{Room: r.id, Kind: r.kind.Name, Owner: s.node, Epoch: 1}, Writer: rand.Text()}
	return &keeper{
		writer: newWriter(r, s, h),
		secret: rand.Text(),
		header: h,
		taken:  r.manager.now() - urgentInterval,
	}
}

// Epoch returns the room's [Record.Epoch], or 0 if the room is not kept in a store.
// It is safe from any goroutine.
func (r *Room) Epoch() uint64 {
	if r.keeper == nil {
		return 0
	}
	return r.keeper.header.Epoch
}

// Checkpoint takes a checkpoint as soon as this tick or post is over, and runs
// done on the room's goroutine once it is durable. While the store is down that
// is later; if the room closes first, never. The error says why the room cannot
// be saved.
func (r *Room) Checkpoint(done func(error)) {
	if r.keeper == nil {
		r.later(func() { r.guard(func() { done(errNotKept) }) })
		return
	}
	r.keeper.waiting = append(r.keeper.waiting, done)
	r.signal()
}

var (
	errNotKept = errors.New("room: there is no store, or the game is no Saver")
	errNobody  = errors.New("room: no player could resume, so the room is not saved")
)

// saveSoon brings the next checkpoint forward.
func (r *Room) saveSoon() {
	if r.keeper != nil {
		r.keeper.urgent = true
	}
}

// checkpointIfDue runs last in each tick, and whenever the room was woken.
func (r *Room) checkpointIfDue() {
	k := r.keeper
	if k == nil || r.closing != "" {
		return
	}
	now := r.manager.now()
	wait := k.taken + checkpointInterval - now
	if k.urgent {
		// A crowded zone's seats change all the time, and its checkpoints cost more.
		wait = min(wait, k.taken+urgentInterval*time.Duration(1+len(r.members)/urgentMembers)-now)
	}
	switch {
	case len(k.waiting) > 0, wait <= 0:
	case r.ticking() && wait > r.period():
		return
	case r.ticking(): // the next tick would be too late
	case k.alarm == nil:
		k.alarm = time.AfterFunc(wait, r.signal)
		return
	default:
		k.alarm.Reset(wait)
		return
	}
	k.taken = now
	k.urgent = false
	r.takeCheckpoint()
	r.settle() // Saver.Save may have asked for a change
}

func (r *Room) takeCheckpoint() {
	k := r.keeper
	body, err := r.saveBody()
	if r.closing != "" {
		return // the game panicked, or the room is giving way
	}
	if r.tick >= k.probation || r.game == nil {
		k.header.Tries = 0
	}
	var durable func()
	if waiting := k.waiting; len(waiting) > 0 {
		k.waiting = nil
		durable = func() {
			for _, done := range waiting {
				r.enqueue(func() { r.guard(func() { done(err) }) })
			}
		}
	}
	unchanged := bytes.Equal(body, k.lastBody) && (body == nil || k.header == k.lastHeader)
	if unchanged && durable == nil {
		return
	}
	k.lastHeader = k.header
	k.lastBody = body
	k.writer.submit(change{value: encodeRecord(k.header, body)}, durable)
}

// saveBody returns no body, and why, if the room could not be revived as it is.
func (r *Room) saveBody() ([]byte, error) {
	k := r.keeper
	var err error
	r.publish(func(*listing) { err = r.whyNotKept() })
	if err != nil {
		return nil, err
	}
	game, err := r.saveGame()
	if err != nil {
		return nil, err
	}
	saved := r.saveRoom()
	r.publish(func(*listing) { r.saveSeats(saved) })

	// With nobody there to see it, a tick in which nothing else has changed is no change.
	unseen := !slices.ContainsFunc(r.members, func(p *Player) bool { return p.client != nil })
	if unseen && r.game != nil {
		saved.Tick = k.lastTick
		if bytes.Equal(encodeBody(saved, game), k.lastBody) {
			return k.lastBody, nil
		}
		saved.Tick = r.tick
	}
	k.lastTick = r.tick
	return encodeBody(saved, game), nil
}

// whyNotKept runs on the room's goroutine, with Manager.mu.
func (r *Room) whyNotKept() error {
	_, saves := r.game.(Saver)
	switch {
	case r.keeper == nil, r.game != nil && !saves, r.game == nil && !r.keeper.writer.storage.keeps(r.kind):
		return errNotKept
	case r.listing.closed:
		return NotFound
	case r.kind.Persistent, r.countPlayers(func(p *Player) bool { return p.resumable }) > 0:
		return nil
	}
	for s := range r.listing.seats {
		for token := range s.reservations {
			if !s.spectator && r.manager.grants[token].request.Resumable {
				return nil
			}
		}
	}
	return errNobody
}

// saveGame returns nothing for a waiting room. It also takes the players' saves, for saveRoom.
func (r *Room) saveGame() (game []byte, err error) {
	r.keeper.saves = r.encodeSaves()
	saver, ok := r.game.(Saver)
	if !ok {
		return nil, nil
	}
	k := r.keeper
	err = GamePanic // unless Save returns
	r.guard(func() { game, err = saver.Save() })
	if err != nil {
		k.writer.storage.failed.Add(1)
		if k.saveError == nil {
			r.manager.warn("the game could not be saved, so a restart would end it", "room", r.id, "error", err)
		}
	}
	k.saveError = err
	return game, err
}

func (r *Room) noteGameOver() {
	k := r.keeper
	if k == nil {
		return
	}
	k.saveError = nil
	k.probation = 0
	k.firstTimers = nil
	r.pause.stop()
	r.pause = nil
	r.saveSoon()
}

// noteNewGame learns whether the kind can be saved, which only its game shows.
func (r *Room) noteNewGame(game Game) {
	s := r.manager.storage.Load()
	if s == nil {
		return
	}
	if _, saves := game.(Saver); saves {
		s.unsaveable.Delete(r.kind)
	} else {
		s.unsaveable.Store(r.kind, true)
	}
	if r.keeper != nil {
		r.noteFirstTimers()
		r.saveSoon()
	}
}
