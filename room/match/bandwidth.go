package match

import "cmp"

// SetSendRate changes how many snapshots a second this player gets, as for a spectator or a phone. Zero restores
// [room.Kind.SendRate]. It lasts for the match, across resumes. It is an error to ask for more than the tick rate.
func (p *Player) SetSendRate(perSecond int) error {
	return p.peer.SetSendRate(cmp.Or(perSecond, p.match.room.SendRate()))
}
