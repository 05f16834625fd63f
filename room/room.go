package room

import (
	"cmp"
	"context"
	"log/slog"
	"time"
)

// Room is a group of members who wait, play a game, and wait again.
//
// One goroutine owns it. ID, Info, Logger, TickRate and Post are safe from
// anywhere; the other methods are for that goroutine alone, which means game
// callbacks, timers and posted functions. Changes that a game asks for (End,
// Close, Remove) happen after the current callback returns, so a game is never
// re-entered.
type Room struct {
	manager *Manager
	kind    *Kind
	id      string
	serial  uint64
	logger  *slog.Logger
	ctx     context.Context // ends when the room does
	cancel  context.CancelFunc
	inbox   inbox
	listing listing
	pulse   pulse
	keeper  *keeper   // nil unless the room is kept in a store
	saves   RoomSaves // nil unless the kind has Saves

	members    []*Player // in join order; replaced on removal, so it can be ranged over meanwhile
	host       *Player
	leaver     *Player // during its Game.Leave
	botsWanted int     // Kind.Bots, or fewer once some were put out
	properties map[string]string
	chat       []Event
	skippedTo  uint64 // lines and games are numbered above this; see skipNumbers

	game       Game  // nil while waiting
	gameClosed bool  // its Close has been called
	rounds     int   // games started so far
	lastEnd    Event // for members who resume
	tick       uint64
	due        time.Duration // of the next tick, by Manager.now
	beat       *beat
	onBeat     bool // it waits for the beat, whose lock guards this
	timers     timerHeap
	timersSet  uint64

	idleAlarm  *alarm // Options.IdleTimeout
	waitAlarm  *alarm // Kind.WaitTimeout
	readyAlarm *alarm // Kind.ReadyTimeout
	botAlarm   *alarm // Kind.BotDelay
	pause      *alarm // set while a restored game waits for its players
	emptyAlarm *alarm // Kind.CloseAfter
	mayEmpty   bool   // the room closes when it has no players
	closing    Reason // set once the room is to close
	onClose    func(*Room, Reason)

	waitsForSaves bool // it is empty, and its game stands still until the room can close

	posts    []func()  // taken from the inbox, and not yet run
	deferred []func()  // changes that wait for the current callback to return
	released []*Client // to be given their own goroutines once no Poll is running
	traffic  traffic
}

// newRoom is called with Manager.mu held.
func newRoom(m *Manager, id string, kind *Kind, properties map[string]string, private bool) *Room {
	r := &Room{manager: m, kind: kind, id: id, serial: m.roomsMade, properties: properties, onClose: kind.OnClose}
	r.beat = m.beatOf(kind.TickRate)
	r.botsWanted = kind.Bots
	r.logger = m.options.Logger.With("room", id)
	r.ctx, r.cancel = context.WithCancel(context.Background())
	r.inbox.wake = make(chan struct{}, 1)
	r.listing = listing{
		Info:       Info{ID: id, Kind: kind.Name, MaxPlayers: kind.MaxPlayers, Private: private, Properties: properties},
		presence:   presence{since: m.now()},
		seats:      map[*seat]struct{}{},
		byIdentity: map[string]*seat{},
		banned:     map[ban]bool{},
		clients:    map[*Client]struct{}{},
	}
	return r
}

// ID returns the room's 8-character id.
func (r *Room) ID() string { return r.id }

// Logger returns a logger that names the room.
func (r *Room) Logger() *slog.Logger { return r.logger }

// TickRate returns the ticks per second.
func (r *Room) TickRate() int { return r.kind.TickRate }

// SendRate returns [Kind.SendRate], or its default. It is safe from any goroutine.
func (r *Room) SendRate() int { return r.kind.SendRate }

// Tick returns the number of the game's current tick: 1 during the first
// [Game.Tick], and 0 before it.
func (r *Room) Tick() uint64 { return r.tick }

// Property returns the value of a room property, or "".
func (r *Room) Property(name string) string { return r.properties[name] }

// SetProperties changes the given properties, within [Kind.Choices], and tells the members. Properties are
// saved with the room, so one can tell the NewGame of a restored game which level it was on.
func (r *Room) SetProperties(changes map[string]string) error {
	properties, err := r.kind.properties(r.properties, changes)
	if err != nil {
		return err
	}
	r.properties = properties
	r.publish(func(l *listing) { l.Properties = properties })
	r.announce(Event{Type: RoomChanged})
	return nil
}

// Members returns the players and spectators in join order. Do not
// change the slice.
func (r *Room) Members() []*Player { return r.members }

// Host returns the person who joined first as a player, or nil.
func (r *Room) Host() *Player { return r.host }

// Game returns the running game, or nil while the room waits.
func (r *Room) Game() Game { return r.game }

// End ends the game. Members are sent the result, which the lobby encodes as
// JSON, and the room goes back to waiting for a rematch. The result is kept
// for members who are away, so it must not change afterwards.
func (r *Room) End(result any) {
	round := r.rounds
	r.later(func() {
		if r.game != nil && r.rounds == round {
			r.finish(result)
		}
	})
}

// Close closes the room, and tells its members why.
func (r *Room) Close(why Reason) {
	r.closing = cmp.Or(r.closing, why, GameOver)
}

// Remove puts a member out of the room and leaves its connection to its codec.
func (r *Room) Remove(p *Player, why Reason) {
	r.later(func() { r.remove(p, cmp.Or(why, Kicked)) })
}

func (r *Room) later(f func()) { r.deferred = append(r.deferred, f) }

func (r *Room) announce(e Event) {
	for _, p := range r.members {
		if p.client != nil {
			p.client.notify(e)
		}
	}
}

func (r *Room) announceToOthers(e Event) {
	for _, p := range r.members {
		if p.client != nil && p != e.Player {
			p.client.notify(e)
		}
	}
}
