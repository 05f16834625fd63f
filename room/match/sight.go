package match

import (
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
)

const (
	fogExitMargin = 0.5  // cells; keeps an entity at the edge of the fog from flickering
	maxBuckets    = 256  // along a side of the index
	mapLessExtent = 1024 // the index covers this far around the origin when there is no map; beyond, it is only slower
)

// A sight decides which entities each player is sent.
type sight struct {
	options *Options
	grid    *gridmap.Map
	rule    func(p *Player, e *netcode.Replica) bool

	index      *gridmap.Interest[*netcode.Replica] // nil with no view radius
	anywhere   replicaSet                          // those with no position
	candidates []*netcode.Replica

	viewer *Player
	filter func(e *netcode.Replica, known bool) bool // admits, bound once
}

func (s *sight) init(options *Options, grid *gridmap.Map) (err error) {
	s.options = options
	s.grid = grid
	s.filter = s.admits
	if options.ViewRadius == 0 {
		return nil
	}
	area := gridmap.InterestOptions{MinX: -mapLessExtent, MinY: -mapLessExtent, MaxX: mapLessExtent, MaxY: mapLessExtent}
	cellSize := options.ViewRadius + options.ViewMargin
	if grid != nil {
		cellSize /= 2 // a search then passes fewer entities that are out of view
		area = gridmap.InterestOptions{MaxX: float64(grid.Width()), MaxY: float64(grid.Height())}
	}
	area.CellSize = max(cellSize, max(area.MaxX-area.MinX, area.MaxY-area.MinY)/maxBuckets)
	s.index, err = gridmap.NewInterest[*netcode.Replica](area)
	return err
}

// refile brings the index up to the tick just committed.
func (s *sight) refile(touched, gone []*netcode.Replica) {
	if s.index == nil {
		return
	}
	for _, e := range gone {
		s.index.Remove(e)
	}
	s.anywhere.remove(gone)
	for _, e := range touched {
		if x, y, placed := e.Position(); placed {
			s.index.Set(e, x, y)
		} else {
			s.anywhere.add(e)
		}
	}
}

func (p *Player) placeEye() {
	if p.body != nil && !p.eye.held {
		if x, y, placed := p.body.Position(); placed {
			p.eye = eye{x: x, y: y, placed: true}
		}
	}
	p.eye.held = false
}

func (s *sight) limited(p *Player) bool {
	return (s.index != nil || s.options.Fog) && (p.eye.placed || p.index >= 0)
}

// update sends the player what it sees.
func (s *sight) update(p *Player, all []*netcode.Replica) {
	s.viewer = p
	p.updates++
	switch limited := s.limited(p); {
	case !limited && s.rule == nil:
		p.peer.Update(all, nil, p.send)
	case !limited || s.index == nil:
		p.peer.Update(all, s.filter, p.send)
	default:
		s.candidates = append(append(s.candidates[:0], p.owned...), s.anywhere.all...)
		if p.eye.placed {
			s.candidates = s.index.Within(s.candidates, p.eye.x, p.eye.y, s.options.ViewRadius+s.options.ViewMargin)
		}
		p.peer.Update(s.candidates, s.filter, p.send)
	}
}

func (s *sight) admits(e *netcode.Replica, known bool) bool {
	p := s.viewer
	x, y, placed := e.Position()
	// Most of the fog's cost is in proving that hidden entities are not nearly in sight, so they take turns at that.
	peeks := known || (uint8(e.ID())+p.updates)%2 == 0
	if placed && !s.seesPlace(p, x, y, known, peeks) {
		return e.Owner() == p.ID()
	}
	return s.rule == nil || e.Owner() == p.ID() || s.rule(p, e)
}

// seesPlace applies the radius and the fog. Both are wider for what the player already sees. Only a player who
// peeks sees round corners.
func (s *sight) seesPlace(p *Player, x, y float64, known, peeks bool) bool {
	if !p.eye.placed {
		return !s.limited(p)
	}
	o := s.options
	radius := o.ViewRadius
	fogMargin := o.FogMargin
	if known {
		radius += o.ViewMargin
		fogMargin += fogExitMargin
	} else if !peeks {
		fogMargin = 0
	}
	if dx, dy := x-p.eye.x, y-p.eye.y; o.ViewRadius > 0 && dx*dx+dy*dy > radius*radius {
		return false
	}
	if !o.Fog || s.grid == nil {
		return true
	}
	if p.seen == nil {
		p.seen = new(seenCells)
	}
	p.seen.lookFrom(gridmap.PointAt(p.eye.x, p.eye.y), s.grid.Revision())
	at := gridmap.PointAt(x, y)
	if known && p.seen.has(at) {
		return true
	}
	if !s.grid.NearlyInSight(p.eye.x, p.eye.y, x, y, fogMargin) {
		return false
	}
	p.seen.add(at)
	return true
}
