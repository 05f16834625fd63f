package match

import (
	"cmp"
	"errors"
	"math"
	"time"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
)

// Options configure a match. A nil or zero value means the defaults. The tick rate is [room.Kind.TickRate].
//
// Every room of a kind shares them, and calls their functions on its own goroutine: keep a match's state in
// [Match.Data], not in variables that the functions capture.
type Options struct {
	// Declare lists the kinds of entity, events, commands and room-wide state that the game sends. The input is
	// declared for you.
	Declare []netcode.Declaration
	// Constants is a struct that clients get when they join, such as a gridmap.Body.
	Constants any

	// Start is called for each new match, after the setup function of [New] and before anyone joins, to [Handle]
	// commands, set timers or fill [Match.Data]. It also runs before a checkpoint is restored; see [room.Room.Restoring].
	Start func(m *Match)
	// Tick is called once a tick, after the inputs and before [Rules.Tick]. It may [Put] entities, [Emit] events and,
	// in a [Simple] game, change players' states through [StateOf].
	Tick func(m *Match)
	// Bot is [Rules.Bot] for a [Simple] game: a func(*Player) func() I, where I is the game's input. The outer
	// function is called once for each bot, and the inner one in each tick. [room.Kind.Bots] seats them.
	Bot any

	// ViewRadius is how near to a player, in cells, an entity must come to be sent. An entity's position is its fields
	// x and y; one with none is sent to all, and an owner always gets its own. Default: no limit.
	ViewRadius float64
	// ViewMargin is how much further an entity must go to leave the view again, so that it does not flicker.
	// Default: an eighth of the radius.
	ViewMargin float64
	// Fog withholds entities that cells which block sight hide from the player.
	Fog bool
	// FogMargin is how far round a corner, in cells, a player is taken to see, so that an entity is already there when it
	// comes into sight. It should be what a player walks in a round trip and four snapshots. Default 1.5.
	FogMargin float64
	// Visible is the game's own rule of who sees what. It is asked each tick about each entity that the view radius
	// and the fog let through, except the player's own. It must not change the match. Default: all are seen.
	Visible func(p *Player, e *netcode.Replica) bool

	// Budget is the most bytes in one snapshot for one player. Changes that do not fit are put off, and take turns. The
	// player's own entities never are. A slow link lowers its own budget. Default: no limit.
	Budget int
	// Priority says which changes a budget sends first: the highest. It must not change the match.
	// Default: minus [Player.Distance], so the nearest.
	Priority func(p *Player, e *netcode.Replica) float64
	// CheckKept is for tests. After each tick it runs [Rules.KeepAll], and panics if that adds, changes or leaves out an
	// entity: the game has then forgotten a [Keep] or a [Match.Remove].
	CheckKept bool

	// Rewind is the furthest that [Rewind] looks back, at most 2 s. It should cover a round trip and the client's
	// interpolation delay; 400 ms suits most. Default: no lag compensation.
	Rewind time.Duration
	// NeutralAfter is how many ticks in a row a player may send no input before neutral ones are run for it, so that a
	// hidden tab or a lost connection does not freeze a cooldown. Default: never; no input, no step.
	NeutralAfter int
	// MaxQueuedBytes limits the events and replies that wait for a client that is not reading. Past it the client is
	// dropped as a slow consumer. Changed cells drop nobody: past it they give way to the whole map. It also limits the
	// events kept for a client that has dropped, which loses the oldest and is told how many. They are sent at once, so
	// keep it well below transport.Limits.MaxBacklog. Default 256 KiB.
	MaxQueuedBytes int
}

// Rules are a game's callbacks for one match. Any of them may be nil.
type Rules[I any] struct {
	// Join is called for each player and spectator, also those who come late. Each gets one Leave.
	Join  func(p *Player)
	Leave func(p *Player, why room.Reason)
	// Drop is called when a player loses its connection and keeps its seat, and Resume when it has a new one.
	Drop   func(p *Player, why room.Reason)
	Resume func(p *Player)

	// Input runs one step of one player; see [Step]. In a tick a player usually has one, but may have none or two.
	// Slices in the input are reused after the call.
	Input func(p *Player, input I)
	// Bot is called once for each bot in the match, before its first step. The function that it returns gives that bot's
	// input in each tick, and may keep the bot's memory. By default a bot gives the zero input. [room.Kind.Bots] and
	// [room.Room.AddBot] seat bots.
	Bot func(p *Player) func() I
	// Neutral makes the input for [Options.NeutralAfter] from the last real one. Default: the zero input.
	Neutral func(last I) I
	// Tick is called once a tick, after the inputs and [Options.Tick]. By its end the game must have [Put] every entity
	// that exists and is not kept.
	Tick func()
	// KeepAll calls [Keep] for every entity that the game keeps. Only [Options.CheckKept] runs it.
	KeepAll func()

	// Save and Load let the game outlive its process, on a server with a room.Store. Save returns the game's own state as
	// plain data, between ticks, and once after the setup. The match keeps ids, the map, events, the room-wide state, and
	// spawned and kept entities. Unexported fields count, and are matched by name; docs/checkpoints.md has the rules.
	Save func() any
	// Load is called after the setup, in place of each Join. Its read fills a pointer to what Save returned.
	// A field that was not saved keeps its value. An error ends the room with room.BadCheckpoint.
	Load func(read func(into any) error) error

	// Plain serves clients that speak JSON.
	Plain Plain[I]
	// Close is the last call, after every Leave.
	Close func(why room.Reason)
}

const (
	defaultFogMargin = 1.5
	defaultMaxQueued = 256 << 10
)

func (o *Options) withDefaults() (Options, error) {
	var filled Options
	if o != nil {
		filled = *o
	}
	for _, distance := range []float64{filled.ViewRadius, filled.ViewMargin, filled.FogMargin} {
		if !(distance >= 0) || math.IsInf(distance, 0) {
			return filled, errors.New("match: ViewRadius, ViewMargin and FogMargin must be finite and not negative")
		}
	}
	if filled.MaxQueuedBytes < 0 {
		return filled, errors.New("match: MaxQueuedBytes must not be negative")
	}
	filled.ViewMargin = cmp.Or(filled.ViewMargin, filled.ViewRadius/8)
	filled.FogMargin = cmp.Or(filled.FogMargin, defaultFogMargin)
	filled.MaxQueuedBytes = cmp.Or(filled.MaxQueuedBytes, defaultMaxQueued)
	return filled, nil
}
