package game

import (
	"github.com/gridtick/gridtick/ecs"
	"github.com/gridtick/gridtick/room/match"
)

// systems is shared by every room.
var systems = func() (s ecs.Schedule[*session]) {
	s.Add(1, inputSystem)
	s.Add(2, stateSyncSystem)
	return s
}()

// inputSystem takes one step for each input that is due.
func inputSystem(w *ecs.World, s *session) {
	for e, row := range ecs.Query2[PlayerInput, Collision](w) {
		input, collision := row.Get()
		player := s.players.Get(e)
		for _, in := range input.Due {
			match.Step(s.match, Players, collision.step, player, in)
		}
		s.players.Save(e)
		input.Due = input.Due[:0]
	}
}

// stateSyncSystem hands the match what to replicate.
func stateSyncSystem(_ *ecs.World, s *session) {
	for _, player := range s.players.All() {
		match.Put(s.match, Players, player.ID, player)
	}
}
