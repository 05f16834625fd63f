package netcode

import "slices"

// An entity's owner is sent only with a new entity, so a snapshot tells of a change of owner as one entity gone and one
// new. When the cause is Peer.Control, a handover message comes first and says that the two are the same.

// expectHandover allows for a Control that comes after this tick's Put, whose change of owner is in the next tick.
func (s *Server) expectHandover(id ID) {
	if e := s.byID[id]; e != nil {
		e.handoverUntil = s.Tick() + 1
	}
}

func (s *Server) changeOwner(e *Replica, owner string) *Replica {
	if s.Tick() > e.handoverUntil {
		return s.spawn(e.kind, e.id, owner)
	}
	// It goes last, as a new entity would, so that snapshots are the same with or without the handover message.
	i := slices.Index(s.replicas, e)
	s.replicas = append(slices.Delete(s.replicas, i, i+1), e)
	e.owner = owner
	e.life = s.Tick()
	s.handedOverAt = s.Tick()
	return e
}

func (e *Replica) handedOverSince(tick uint64) bool { return e.bornAt <= tick && tick < e.life }

// sendHandovers names the entities that the client knows under an earlier owner, and still sees.
func (p *Peer) sendHandovers(mark uint64, send func([]byte)) {
	s := p.server
	if s.handedOverAt <= p.sentTick {
		return
	}
	w := &s.out
	w.start(handoverMessage)
	count := 0
	for _, k := range p.known {
		if k.seenBy == mark && k.handedOverSince(p.sentTick) {
			w.flag(true)
			w.uvar(uint64(k.id), 7)
			w.flag(k.teleportedAt > p.heldTick(&k))
			count++
		}
	}
	w.flag(false)
	if count > 0 {
		send(w.finish())
	}
}

// A handover is an entity that the next snapshot will list as gone and new.
type handover struct {
	entity     *Entity
	teleported bool
}

func (c *Client) receiveHandovers(r *bitReader) error {
	c.handovers = map[ID]handover{}
	for r.flag() { // another entity
		id := r.id()
		teleported := r.flag()
		if e := c.byID[id]; e != nil {
			c.handovers[id] = handover{e, teleported}
		}
	}
	return r.end()
}
