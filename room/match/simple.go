package match

import (
	"fmt"
	"reflect"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/state"
)

// Simple returns a [room.Kind.NewGame] for a game in which each player is one entity, of the kind "player". Spawn makes
// its state when it joins, and step runs each of its inputs; clients predict with the same step. [Options.Start] and
// [Options.Tick] add the rest of the game. A nil spawn gives the zero state, and a nil step changes nothing.
//
// The match plays on a copy of the level, which is [Match.Map]. Use [netcode.Spawn] in the step, or with
// [Match.Context], for bombs, coins and other entities, and list their kinds in [Options.Declare].
//
// For a step to see the other players, make their kind yourself, as netcode.NewKind[S]("player"). List it in
// [Options.Declare], and give it to [netcode.Near].
//
// On a server with a room.Store the game outlives its process: the players' states and [Match.Data] are saved whole.
// [Options.Start] then runs again, and the saved state is laid over what it made. Variables that the functions capture,
// and bots' memories, are not saved.
//
// Like [New], which it is built on, it panics if S or I has a bad tag or the options are invalid.
func Simple[S, I any](
	level *gridmap.Map, spawn func(p *Player) S, step netcode.Step[*gridmap.Map, S, I], options *Options,
) func(*room.Room) (room.Game, error) {
	var o Options
	if options != nil {
		o = *options
	}
	if spawn == nil {
		spawn = func(*Player) (zero S) { return zero }
	}
	stay := func(*netcode.Context[*gridmap.Map], *S, I) {}
	if step == nil {
		step = stay
	}
	kind := declarePlayer[S](&o)
	return New(level, func(m *Match) Rules[I] {
		m.stateType = reflect.TypeFor[S]()
		m.beforeLoad = func(document *state.Document, read reader) { spawnIfFieldsWereAdded(m, spawn, document, read) }
		return Rules[I]{
			Save: func() any { return simpleState[S](m) },
			Load: func(read reader) error { return loadSimple[S](m, read) },
			Join: func(p *Player) {
				if !p.Spectator() {
					p.Data = new(S) // spawn may range over the players, this one included
					state := spawn(p)
					*StateOf[S](p) = state
					// So that the next player to join in this tick finds the place taken.
					netcode.RunStep(m.stage, p.peer, kind, stay, &state, *new(I))
				}
			},
			Input: func(p *Player, input I) { Step(m, kind, step, StateOf[S](p), input) },
			Tick: func() {
				for _, p := range m.Players() {
					if p.Entity() != 0 {
						PutOwned(p, kind, p.Entity(), StateOf[S](p))
					}
				}
			},
		}
	}, &o)
}

// declarePlayer returns the kind "player", which it adds to the options unless the game has declared it.
func declarePlayer[S any](o *Options) *netcode.Kind[S] {
	const name = "player"
	for _, declared := range o.Declare {
		kind, isOfState := declared.(*netcode.Kind[S])
		if isOfState && kind.Name() == name {
			return kind
		}
	}
	kind := netcode.NewKind[S](name)
	o.Declare = append([]netcode.Declaration{kind}, o.Declare...)
	return kind
}

// StateOf returns a player's state in a [Simple] game, to read or change. It panics for a spectator, or if S is not the
// game's state.
func StateOf[S any](p *Player) *S {
	state, ok := p.Data.(*S)
	if !ok {
		panic(fmt.Sprintf("match: StateOf[%v]: %s", reflect.TypeFor[S](), whyNoState(p, reflect.TypeFor[S]())))
	}
	return state
}

func whyNoState(p *Player, asked reflect.Type) string {
	switch actual := p.Match().stateType; {
	case actual == nil:
		return fmt.Sprintf("the game was not made by Simple, and Player.Data has type %T", p.Data)
	case actual != asked:
		return fmt.Sprintf("the game's state is %v", actual)
	case p.Spectator():
		return "a spectator has no state"
	default:
		return fmt.Sprintf("Player.Data, where Simple keeps the state, was replaced with type %T", p.Data)
	}
}
