package game

import (
	"math"

	"github.com/gridtick/gridtick/ecs"
	"github.com/gridtick/gridtick/gridmap"
)

const (
	medkitReach   = 0.7 // cells
	medkitHealing = 40
	medkitReturn  = 20 * second
)

// taken marks a medkit that is gone for now.
type taken struct{ until uint64 } // a tick

func (s *session) addMedkit(at gridmap.Point) {
	x, y := at.Center()
	e := s.world.Create()
	ecs.Set(s.world, e, Medkit{X: x, Y: y})
	ecs.Set(s.world, e, s.match.NewID())
}

func (s *session) tendMedkits() {
	for e, kit := range ecs.Query[Medkit](s.world, ecs.Without[taken]()) {
		for _, p := range s.match.Players() {
			me := survivorOf(p)
			if me.Down || me.health == fullHealth || math.Hypot(me.X-kit.X, me.Y-kit.Y) > medkitReach {
				continue
			}
			me.health = min(me.health+medkitHealing, fullHealth)
			s.takeMedkit(e, s.match.Room().Tick()+medkitReturn)
			break
		}
	}
}

func (s *session) takeMedkit(e ecs.Entity, until uint64) {
	r := s.match.Room()
	ecs.Set(s.world, e, taken{until})
	r.After(int(until-r.Tick()), func() { ecs.Remove[taken](s.world, e) })
}
