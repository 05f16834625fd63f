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
		p.linkBudget = 0 // so that the next tick applies it again
	}
	return err
}

// followLinkBudget keeps snapshots within what a datagram lane carries best, while the player has one.
func (p *Player) followLinkBudget() {
	link := p.LinkBudget()
	if link == p.linkBudget {
		return
	}
	p.linkBudget = link
	own := cmp.Or(p.budget, p.match.options.Budget)
	bytes := min(cmp.Or(own, link), cmp.Or(link, own))
	// It fails if one entity can outgrow the link's budget. The game's then stays, and what is too large takes the socket.
	_ = p.peer.SetBudget(bytes, p.priority)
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
