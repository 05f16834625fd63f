package game

import "github.com/gridtick/gridtick/room/match"

// saved is a game in a checkpoint. The match keeps the rest: seats, ids and the map.
type saved struct {
	Players map[*match.Player]Player
}

func (s *session) save() any {
	state := saved{Players: map[*match.Player]Player{}}
	for _, p := range s.match.Players() {
		state.Players[p] = *s.players.Get(entityOf(p))
	}
	return state
}

// load lays the saved players over new ones, so that a component which this build has added starts as a newcomer's does.
func (s *session) load(read func(into any) error) error {
	for _, p := range s.match.Players() {
		s.join(p)
	}
	state := s.save().(saved)
	err := read(&state)
	for p, player := range state.Players {
		*s.players.Get(entityOf(p)) = player
		s.players.Save(entityOf(p))
	}
	return err
}
