package room

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// Options configures a [Manager]. A nil or zero value means the defaults.
type Options struct {
	// MaxRooms limits the rooms open at once. Default 10,000; negative for no limit.
	MaxRooms int
	// MaxDesertedRooms limits the rooms that hold seats with no player connected,
	// and had one for under 2 s. Past it, the least used closes with
	// [TooManyRooms]. Default 256; negative for no limit.
	MaxDesertedRooms int
	// AllowOverload takes new rooms and games however late the ticks run, as a
	// load test may want. By default they are then refused with [Overloaded].
	AllowOverload bool
	// HangTimeout is how long game code may keep a room's goroutine. The room is
	// then unlisted, and its connections are closed with [Hung]. They wait four
	// times as long for Kind.NewGame and [Closer.Close]. Default 2.5 s; negative
	// for no limit.
	HangTimeout time.Duration
	// IdleTimeout closes a room from [Manager.Create] that no player has
	// entered. Default 30 s; negative for never.
	IdleTimeout time.Duration
	// Store keeps checkpoints, so that rooms outlive the process: see [Saver] and
	// [Manager.Restore]. Default none.
	Store Store
	// Logger gets panics and failures as errors, connections that broke a limit
	// as warnings (10 at once, then one a second), and every other end of a room
	// or connection at debug level. Default slog.Default().
	Logger *slog.Logger
}

// Manager holds the rooms of one process. Its methods are safe for
// concurrent use.
type Manager struct {
	options    Options
	kinds      []Kind
	epoch      time.Time       // all rooms tick on a grid that starts here
	ctx        context.Context // ends at Shutdown
	stop       context.CancelFunc
	drainBegan chan struct{} // closed by Drain
	mark       string        // in its seat tokens, to tell them from an earlier process's
	counters   counters
	warnings   *rate.Limiter           // clients must not be able to flood the log
	storage    atomic.Pointer[storage] // nil with no store
	adopting   sync.Map                // by room id, a channel that is closed when its Adopt returns

	mu          sync.Mutex
	rooms       map[string]*Room
	running     map[*Room]struct{} // those whose goroutine has not ended, listed or not
	deserted    desertedRooms
	grants      map[string]*grant   // by seat token
	forwards    map[string]*forward // by the token of a seat that was left
	losses      losses
	beats       map[int]*beat // by tick rate
	roomsMade   uint64
	roomsMoved  bool // one has stopped here and goes on
	holds       int
	connections int
	directory   Directory
	load        load
	watchdog    *time.Timer
	watching    bool
	draining    bool
	changed     chan struct{} // closed and replaced when Drain or Shutdown may be done
}

// NewManager returns a manager for the given kinds of game. It panics if
// there is none, or if one is invalid or shares its name with another.
func NewManager(opts *Options, kinds ...Kind) *Manager {
	m := &Manager{
		epoch:      time.Now(),
		warnings:   rate.NewLimiter(1, 10),
		rooms:      map[string]*Room{},
		running:    map[*Room]struct{}{},
		deserted:   desertedRooms{all: roomSet{}, brief: roomSet{}, byAddress: map[string]roomSet{}},
		grants:     map[string]*grant{},
		forwards:   map[string]*forward{},
		beats:      map[int]*beat{},
		changed:    make(chan struct{}),
		drainBegan: make(chan struct{}),
		mark:       rand.Text()[:markLength],
	}
	m.ctx, m.stop = context.WithCancel(context.Background())
	m.directory = oneNode{m}
	if opts != nil {
		m.options = *opts
	}
	m.options.MaxRooms = cmp.Or(m.options.MaxRooms, 10_000)
	m.options.MaxDesertedRooms = cmp.Or(m.options.MaxDesertedRooms, 256)
	m.options.HangTimeout = cmp.Or(m.options.HangTimeout, 2500*time.Millisecond)
	m.options.IdleTimeout = cmp.Or(m.options.IdleTimeout, 30*time.Second)
	m.options.Logger = cmp.Or(m.options.Logger, slog.Default())
	if len(kinds) == 0 {
		panic("room: NewManager needs a kind of game")
	}
	for _, k := range kinds {
		if slices.ContainsFunc(m.kinds, func(other Kind) bool { return other.Name == k.Name }) {
			panic(fmt.Sprintf("room: two kinds are named %q", k.Name))
		}
		m.kinds = append(m.kinds, k.withDefaults())
	}
	m.SetStore(m.options.Store, "")
	return m
}

// Kinds returns the kinds of game, with their defaults filled in.
func (m *Manager) Kinds() []Kind { return slices.Clone(m.kinds) }

// Logger returns the manager's logger.
func (m *Manager) Logger() *slog.Logger { return m.options.Logger }

// warn logs what clients can cause at will, so past a rate it logs at debug level.
// It returns at once: a slow log must not hold up a tick.
func (m *Manager) warn(message string, attributes ...any) {
	level := slog.LevelDebug
	allowed := m.warnings.Allow()
	if allowed {
		level = slog.LevelWarn
	}
	ctx := context.Background()
	if m.options.Logger.Enabled(ctx, level) {
		go m.options.Logger.Log(ctx, level, message, attributes...)
	}
}

// Create opens a room with nobody in it, from the request's Kind, Properties
// and Private.
//
// For a persistent kind it first calls [Manager.Restore]. If that has brought back
// such a world, which no earlier call has returned, Create returns it.
func (m *Manager) Create(req Request) (*Room, error) {
	kind, properties, err := m.resolve(req)
	if err != nil {
		return nil, err
	}
	if kind.Persistent {
		err = m.Restore(m.ctx)
		if mover, moves := m.Directory().(MovingDirectory); moves {
			mover.Recall(m.ctx, req)
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if world := m.restoredWorld(kind, properties, req.Private); world != nil {
		world.listing.restored = false
		return world, nil
	}
	if err != nil {
		return nil, err // the world may be in the store
	}
	return m.open(kind, properties, req.Private, m.options.IdleTimeout)
}

// Room returns the open room with that id, or nil. The id is trimmed and
// matched in any letter case.
func (m *Manager) Room(id string) *Room {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.find(id)
}

func (m *Manager) find(id string) *Room { return m.rooms[properRoomID(id)] }

func properRoomID(id string) string { return strings.ToUpper(strings.TrimSpace(id)) }

// resolve calls the game's Choices, so it runs outside the lock.
func (m *Manager) resolve(req Request) (*Kind, map[string]string, error) {
	i := 0
	if req.Kind != "" {
		i = slices.IndexFunc(m.kinds, func(k Kind) bool { return k.Name == req.Kind })
	}
	if i < 0 {
		return nil, nil, fmt.Errorf("%w: there is no kind of game %.40q", BadMessage, req.Kind)
	}
	properties, err := m.kinds[i].properties(nil, req.Properties)
	return &m.kinds[i], properties, err
}

// open starts a room that waits up to grace for its first seat to be taken.
// The caller holds m.mu.
func (m *Manager) open(kind *Kind, properties map[string]string, private bool, grace time.Duration) (*Room, error) {
	if m.draining {
		return nil, Draining
	}
	if m.load.overloaded {
		return nil, Overloaded
	}
	if most := m.options.MaxRooms; most > 0 && len(m.rooms) >= most {
		if len(m.deserted.all) == 0 {
			return nil, TooManyRooms
		}
		m.deserted.all.leastUsed().evict()
	}
	id := newRoomID()
	for m.rooms[id] != nil {
		id = newRoomID()
	}
	r := newRoom(m, id, kind, properties, private)
	r.keeper = newKeeper(r, m.storage.Load())
	m.launch(r, grace)
	return r, nil
}

// launch lists a room and starts its goroutine. The caller holds m.mu.
func (m *Manager) launch(r *Room, grace time.Duration) {
	if r.kind.Saves != nil {
		r.saves = r.kind.Saves.Open(m, r, r.life())
	}
	m.rooms[r.id] = r
	m.roomsMade++
	m.running[r] = struct{}{}
	m.watch()
	go r.run(grace)
}

const roomIDLength = 8

// newRoomID is random because the id is all that guards a private room.
func newRoomID() string {
	var id [roomIDLength]byte
	rand.Read(id[:])
	return spellRoomID(id)
}

// spellRoomID leaves out the characters that people confuse.
func spellRoomID(id [roomIDLength]byte) string {
	const alphabet = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
	for i, b := range id {
		id[i] = alphabet[int(b)%len(alphabet)]
	}
	return string(id[:])
}
