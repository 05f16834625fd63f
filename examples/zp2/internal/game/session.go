package game

import (
	"errors"
	"slices"

	"github.com/gridtick/gridtick/ecs"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
)

// session is one game in one room.
type session struct {
	match   *match.Match
	world   ecs.World
	players *ecs.Bundle[Player]
}

func newSession(m *match.Match, limitedView bool) match.Rules[Input] {
	s := &session{match: m}
	s.players = ecs.NewBundle[Player](&s.world)
	plain := &plainDialect{session: s, limitedView: limitedView}
	match.Handle(m, End, s.end)
	return match.Rules[Input]{
		Join:  s.join,
		Leave: s.leave,
		Input: s.input,
		Tick:  func() { systems.Run(&s.world, s) },
		Save:  s.save,
		Load:  s.load,
		Plain: match.Plain[Input]{Start: plain.sendStart, State: plain.sendState, Receive: receivePlain},
	}
}

func (s *session) join(p *match.Player) {
	if p.Spectator() {
		return
	}
	w := &s.world
	e := w.Create()
	x, y := p.Spawn()
	ecs.Set(w, e, p.Entity())
	ecs.Set(w, e, Position{X: x, Y: y})
	ecs.Set(w, e, Health{fullHealth})
	ecs.Set(w, e, Collision{Body})
	ecs.Set(w, e, RenderInfo{Name: p.Name(), Color: colors[p.Index()%len(colors)]})
	ecs.Set(w, e, PlayerInput{Player: p, Due: make([]Input, 0, 2)})
	p.Data = e
}

func entityOf(p *match.Player) ecs.Entity { return p.Data.(ecs.Entity) }

func (s *session) leave(p *match.Player, _ room.Reason) {
	if !p.Spectator() {
		s.world.Destroy(entityOf(p))
	}
}

func (s *session) input(p *match.Player, in Input) {
	input := ecs.Get[PlayerInput](&s.world, entityOf(p))
	input.Due = append(input.Due, in)
}

func (s *session) end(p *match.Player, _ struct{}) (done struct{}, err error) {
	r := s.match.Room()
	if r.Host() != p.Player {
		return done, errors.New("only the host can end the game")
	}
	// The ZP2 protocol has no message for the end of a game.
	if slices.ContainsFunc(s.match.Players(), func(p *match.Player) bool { return p.Protocol() == "" }) {
		return done, errors.New("the game cannot end while a plain JSON client is playing")
	}
	r.End(nil)
	return done, nil
}
