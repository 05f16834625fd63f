package main

import (
	"math/rand/v2"

	"github.com/gridtick/gridtick/examples/bomber/internal/rules"
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
)

const (
	winsNeeded = 3
	roundTicks = 90 * rules.Second
	pauseTicks = 3 * rules.Second
	stormTicks = 80 * rules.Second // of overtime, after which a bomb falls in every tick
)

// Round is the room-wide state.
type Round struct {
	Number int
	Clock  int    // ticks left; below zero, bombs rain
	Pause  int    // ticks until the next round, once this one is decided
	Winner string // a member's id, or "" for a draw
}

// game is a match's Data. With the players, entities and map, it is all that a checkpoint needs.
type game struct {
	round Round
	dice  rand.PCG
}

var roundState = netcode.NewState[Round]()

func newKind(level *gridmap.Map, bots int) room.Kind {
	newGame := match.Simple(level, spawn, rules.Step, &match.Options{
		Declare: []netcode.Declaration{rules.Bombs, rules.Flames, roundState},
		Start:   start,
		Tick:    tick,
		Bot:     newBot,
	})
	return room.Kind{NewGame: newGame, TickRate: rules.Second, SendRate: 30, MinPlayers: 2, LateJoin: true, Bots: bots}
}

func start(m *match.Match) {
	m.Data = &game{round: Round{Number: 1, Clock: roundTicks}, dice: *rand.NewPCG(rand.Uint64(), 0)}
}

func spawn(p *match.Player) rules.Player {
	x, y := p.Spawn()
	// One who joins a running round may land beside a bomb, and so gets a shield. At a round's start this is 0.
	shield := min(roundTicks-p.Match().Data.(*game).round.Clock, pauseTicks)
	return rules.Player{X: x, Y: y, Alive: true, Bombs: 1, Range: 2, Speed: 1, Seat: p.Index(), Shield: shield}
}

func tick(m *match.Match) {
	g := m.Data.(*game)
	g.explode(m.Context())
	switch g.round.Pause {
	case 0: // the round is on
		g.judge(m)
		g.runClock(m.Context())
	case 1: // the pause's last tick
		g.nextRound(m)
	default:
		g.round.Pause--
	}
	match.SetState(m, roundState, &g.round)
}

// judge puts out those who stand in fire, and decides the round when at most one is left.
func (g *game) judge(m *match.Match) {
	due := forecast(m.Context())
	var survivors []*match.Player
	onlyBots := true
	for _, p := range m.Players() {
		state := match.StateOf[rules.Player](p)
		state.Shield = max(state.Shield-1, 0)
		if state.Shield == 0 && due[gridmap.PointAt(state.X, state.Y)] == int(m.Tick()) {
			state.Alive = false
		}
		if state.Alive {
			survivors = append(survivors, p)
			onlyBots = onlyBots && p.Bot()
		}
	}
	switch {
	case len(survivors) == 0:
		g.round.Pause = pauseTicks
	case len(survivors) == 1:
		g.round.Pause = pauseTicks
		g.round.Winner = survivors[0].ID()
		match.StateOf[rules.Player](survivors[0]).Wins++
	case onlyBots: // nobody wants to watch them for long, so skip into the storm
		g.round.Clock = min(g.round.Clock, -stormTicks/8)
	}
}

// runClock drops ever more bombs once the time is up, so that each round ends.
func (g *game) runClock(c *rules.Context) {
	g.round.Clock--
	at := gridmap.Point{X: g.roll(c.World.Width()), Y: g.roll(c.World.Height())}
	bomb := rules.NewBomb(c, at, 4)
	// The clock is below zero by the ticks of overtime, so the chance grows from none to certain.
	if g.roll(stormTicks) < -g.round.Clock && rules.IsFree(c, bomb.X, bomb.Y) {
		netcode.Spawn(c, rules.Bombs, bomb)
	}
}

// nextRound sets the arena up again, unless somebody has won the match.
func (g *game) nextRound(m *match.Match) {
	for _, p := range m.Players() {
		if match.StateOf[rules.Player](p).Wins == winsNeeded {
			m.Room().End(map[string]string{"winner": p.Name()})
			return
		}
	}
	m.Reset()
	g.round = Round{Number: g.round.Number + 1, Clock: roundTicks}
	for _, p := range m.Players() {
		state := match.StateOf[rules.Player](p)
		wins := state.Wins
		*state = spawn(p)
		state.Wins = wins
	}
}

// roll returns a random number from 0 to n-1.
func (g *game) roll(n int) int { return rand.New(&g.dice).IntN(n) }
