package match

import (
	"cmp"
	"math"

	"github.com/gridtick/gridtick/netcode"
)

// SetSendRate changes how many snapshots a second this player gets, as for a spectator or a phone. Zero restores
// [room.Kind.SendRate]. It lasts for the match, across resumes. It is an error to ask for more than the tick rate.
func (p *Player) SetSendRate(perSecond int) error {
	err := p.peer.SetSendRate(cmp.Or(perSecond, p.match.room.SendRate()))
	if err == nil {
		p.sendRate = perSecond
	}
	return err
}

// SetBudget changes the most bytes in each of this player's snapshots. Zero restores [Options.Budget]. It lasts for the
// match, across resumes. It is an error if the budget could not hold an entity of the largest kind.
func (p *Player) SetBudget(bytes int) error {
	err := p.peer.SetBudget(cmp.Or(bytes, p.match.options.Budget), p.priority)
	if err == nil {
		p.budget = bytes
	}
	return err
}

// Distance returns how far an entity is from where the player looks, in cells, or 0 if either has no position.
func (p *Player) Distance(e *netcode.Replica) float64 {
	x, y, placed := e.Position()
	if !placed || !p.eye.placed {
		return 0
	}
	dx, dy := x-p.eye.x, y-p.eye.y
	return math.Sqrt(dx*dx + dy*dy)
}

func (p *Player) priority(e *netcode.Replica) float64 {
	if rule := p.match.options.Priority; rule != nil {
		return rule(p, e)
	}
	return -p.Distance(e)
}
