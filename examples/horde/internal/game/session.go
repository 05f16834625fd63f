package game

import (
	"math/rand/v2"

	"github.com/gridtick/gridtick/ecs"
	"github.com/gridtick/gridtick/examples/horde/internal/rules"
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/match"
)

const fullHealth = 100

// session is one game, from the first wave to the last player's fall.
type session struct {
	match  *match.Match
	world  *ecs.World // zombies and medkits, each with its netcode.ID
	random *rand.Rand
	status Status

	waves   waves
	doors   []*door
	field   *gridmap.FlowField
	targets []gridmap.Point
	crowd   crowd
}

// survivor is a player's match.Player.Data.
type survivor struct {
	rules.Player
	health, kills int
	safeUntil     uint64 // the tick from which it can be bitten again
}

func survivorOf(p *match.Player) *survivor { return p.Data.(*survivor) }

func newSession(m *match.Match, level *gridmap.Map) *session {
	s := &session{
		match:  m,
		world:  ecs.NewWorld(),
		random: rand.New(rand.NewPCG(1, 2)), // every game has the same waves, so scores compare
		waves:  waves{rest: restTicks, spawns: level.ZombieSpawns()},
		// The level itself has no doors, so the field leads zombies to shut ones, which they then break.
		// A door may be drawn over a wall, and a player who stands in it must still be chased.
		field: gridmap.NewFlowField(level, &gridmap.PathOptions{BlockedEnds: true}),
		crowd: newCrowd(level),
	}
	m.Data = s
	m.Map().Define(doorShut, gridmap.BlocksMovement|gridmap.BlocksSight)
	for _, marker := range level.Markers() {
		switch marker.Type {
		case "door":
			s.addDoor(marker)
		case "medkit":
			for _, at := range level.CellsUnder(marker) {
				s.addMedkit(at)
			}
		}
	}
	return s
}

func (s *session) join(p *match.Player) {
	if !p.Spectator() {
		x, y := p.Spawn()
		p.Data = &survivor{Player: rules.Player{X: x, Y: y, Seat: uint8(p.Index())}, health: fullHealth}
	}
}

func (s *session) input(p *match.Player, in rules.Input) {
	me := survivorOf(p)
	shotsBefore := me.Shots
	match.Step(s.match, players, rules.Step, &me.Player, in)
	if me.Shots != shotsBefore {
		s.shoot(p, in.AimX, in.AimY)
	}
}

func (s *session) tick() {
	s.runWaves()
	s.moveZombies()
	s.strainDoors()
	s.tendMedkits()
	s.publish()
	if len(s.match.Players()) > 0 && s.everyoneIsDown() {
		s.match.Room().End(Result{Wave: s.status.Wave, Score: s.status.Score})
	}
}

func (s *session) everyoneIsDown() bool {
	for _, p := range s.match.Players() {
		if !survivorOf(p).Down {
			return false
		}
	}
	return true
}

// publish hands the match everything that exists. The match works out who may see what.
func (s *session) publish() {
	s.status.Team = s.status.Team[:0]
	for _, p := range s.match.Players() {
		me := survivorOf(p)
		match.Put(s.match, players, p.Entity(), &me.Player)
		s.status.Team = append(s.status.Team,
			Teammate{Name: p.Name(), Seat: me.Seat, Health: me.health, Kills: me.kills, Away: !p.Connected()})
	}
	for _, row := range ecs.Query2[netcode.ID, Zombie](s.world) {
		id, z := row.Get()
		match.Put(s.match, zombies, *id, z)
	}
	for _, row := range ecs.Query2[netcode.ID, Medkit](s.world, ecs.Without[taken]()) {
		id, kit := row.Get()
		match.Put(s.match, medkits, *id, kit)
	}
	match.SetState(s.match, status, &s.status)
}
