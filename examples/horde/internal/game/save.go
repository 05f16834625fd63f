package game

import (
	"math/rand/v2"

	"github.com/gridtick/gridtick/ecs"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/match"
)

// saved is a game in a checkpoint. The match keeps the rest: seats, ids and the map.
type saved struct {
	Random    rand.Rand
	Status    Status
	Waves     waves
	Doors     []*door
	Survivors map[*match.Player]*survivor
	Zombies   []savedZombie
	Medkits   []savedMedkit
}

type savedZombie struct {
	ID netcode.ID
	Zombie
}

type savedMedkit struct {
	ID netcode.ID
	Medkit
	TakenUntil uint64
}

func (s *session) save() any {
	state := &saved{Random: *s.random, Status: s.status, Waves: s.waves, Doors: s.doors, Survivors: map[*match.Player]*survivor{}}
	for _, p := range s.match.Players() {
		state.Survivors[p] = survivorOf(p)
	}
	for _, row := range ecs.Query2[netcode.ID, Zombie](s.world) {
		id, z := row.Get()
		state.Zombies = append(state.Zombies, savedZombie{*id, *z})
	}
	for e, row := range ecs.Query2[netcode.ID, Medkit](s.world) {
		id, kit := row.Get()
		medkit := savedMedkit{ID: *id, Medkit: *kit}
		if gone := ecs.Get[taken](s.world, e); gone != nil {
			medkit.TakenUntil = gone.until
		}
		state.Medkits = append(state.Medkits, medkit)
	}
	return state
}

func (s *session) load(read func(into any) error) error {
	var state saved
	err := read(&state)
	if err != nil {
		return err
	}
	s.random = &state.Random
	s.status = state.Status
	s.waves = state.Waves
	s.doors = state.Doors
	for p, me := range state.Survivors {
		p.Data = me
	}
	s.world = ecs.NewWorld()
	for _, kit := range state.Medkits {
		e := s.world.Create()
		ecs.Set(s.world, e, kit.Medkit)
		ecs.Set(s.world, e, kit.ID)
		if kit.TakenUntil > 0 {
			s.takeMedkit(e, kit.TakenUntil)
		}
	}
	for _, z := range state.Zombies {
		e := s.world.Create()
		ecs.Set(s.world, e, z.Zombie)
		ecs.Set(s.world, e, z.ID)
	}
	return nil
}
