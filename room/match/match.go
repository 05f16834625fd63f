package match

import (
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/state"
)

// A Match is one game in one room. Use it only on the room's goroutine: in [Rules], timers and posted functions.
type Match struct {
	// Data is the game's own. Set it to a pointer in [Options.Start]. In a [Simple] game it is part of each checkpoint.
	Data any

	room    *room.Room
	options Options
	server  *netcode.Server
	world   world
	sight   sight
	stage   *netcode.Stage[*gridmap.Map]

	// Of a Simple game.
	stateType  reflect.Type
	beforeLoad func(document *state.Document, read reader)

	players     []*Player
	spectators  []*Player
	members     map[*room.Player]*Player
	controllers map[netcode.ID]*Player
	seats       []bool  // which indexes are taken
	stepping    *Player // whose inputs and commands are running
	watchers    []*watcher
	audience    []*netcode.Peer // scratch

	nextSender, nextController int // guesses, as indexes of players

	warnedOfDownload bool
}

// New returns a [room.Kind.NewGame] for a game that keeps its own state. For each match it calls setup, which makes
// that state and returns the rules that work on it. Each match has its own copy of level, which may be nil in a game with
// no map. To choose the level by a room's properties, call New, and then its result, inside a NewGame of your own.
//
// New panics if I has a bad tag or the options are invalid, so a mistake shows at start-up.
func New[I any](level *gridmap.Map, setup func(m *Match) Rules[I], options *Options) func(*room.Room) (room.Game, error) {
	input := netcode.NewInput[I]()
	filled, err := options.withDefaults()
	filled.Declare = append(slices.Clip(filled.Declare), input)
	if err == nil {
		err = tryOptions(&filled)
	}
	if err != nil {
		panic(err)
	}
	newBot, err := checkBot[I](filled.Bot)
	if err != nil {
		panic(err)
	}
	return func(r *room.Room) (room.Game, error) {
		m, err := newMatch(r, level, filled)
		if err != nil {
			return nil, err
		}
		rules := setup(m)
		if rules.Bot == nil {
			rules.Bot = newBot
		}
		g := newGame(m, input, rules)
		if filled.Start != nil {
			filled.Start(m)
		}
		return withSaving(g)
	}
}

func tryOptions(o *Options) error {
	server, err := netcode.NewServer(serverOptions(o), o.Declare...)
	if err != nil {
		return err
	}
	return server.Join("").SetBudget(o.Budget, nil)
}

func serverOptions(o *Options) *netcode.ServerOptions {
	return &netcode.ServerOptions{
		Rewind: o.Rewind, NeutralAfter: o.NeutralAfter, MaxQueuedBytes: o.MaxQueuedBytes, Constants: o.Constants,
	}
}

func newMatch(r *room.Room, level *gridmap.Map, options Options) (m *Match, err error) {
	m = &Match{
		room:        r,
		options:     options,
		world:       newWorld(level),
		members:     map[*room.Player]*Player{},
		controllers: map[netcode.ID]*Player{},
	}
	o := serverOptions(&options)
	o.TickRate = r.TickRate()
	o.Map = m.world.encode
	o.Seed = rand.Uint32()
	o.Warn = func(problem string) { r.Logger().Warn(problem) }
	m.server, err = netcode.NewServer(o, options.Declare...)
	if err != nil {
		return nil, err
	}
	m.stage = m.newStage()
	return m, m.sight.init(&m.options, m.world.grid)
}

// Room returns the match's room.
func (m *Match) Room() *room.Room { return m.room }

// Map returns the match's own copy of the level, or nil if it has none. Changes to its cells reach every client and
// its predictor, stamped with the tick.
func (m *Match) Map() *gridmap.Map { return m.world.grid }

// Tick returns the number of the tick that is running or, between ticks, of the next one. The first is 1.
func (m *Match) Tick() uint64 { return m.server.Tick() }

// DT returns the length of a tick in seconds.
func (m *Match) DT() float64 { return 1 / float64(m.room.TickRate()) }

// Players returns the players in join order, without the spectators. Do not change the slice.
func (m *Match) Players() []*Player { return m.players }

// Player returns the match's player or spectator for a member of the room, or nil.
func (m *Match) Player(member *room.Player) *Player { return m.members[member] }

// Controller returns the player whose [Player.Entity] is id, or nil.
func (m *Match) Controller(id netcode.ID) *Player { return m.controllers[id] }

// NewID returns an id for a new entity. Clients never mistake it for an earlier one.
func (m *Match) NewID() netcode.ID { return m.server.NewID() }

// Teleport marks an entity's move in this tick as a jump, which clients draw with no glide.
func (m *Match) Teleport(id netcode.ID) { m.server.Teleport(id) }
