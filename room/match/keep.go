package match

import (
	"slices"

	"github.com/gridtick/gridtick/netcode"
)

// Keep is [Put] for an entity that seldom changes. It stays, with that state and owner, until the next Keep or
// [Match.Remove], and costs nothing in the ticks between. Keep it again after each change, and after a [Player.Control]
// that takes or leaves it. [Options.CheckKept] finds a change that the game forgot.
func Keep[T any](m *Match, kind *netcode.Kind[T], id netcode.ID, state *T) {
	if p := m.guessController(id); p != nil {
		KeepOwned(p, kind, id, state)
		return
	}
	kind.Keep(m.server, id, "", state)
}

// KeepOwned is [PutOwned] for an entity that seldom changes. It also stays when its owner leaves.
func KeepOwned[T any](owner *Player, kind *netcode.Kind[T], id netcode.ID, state *T) {
	e := kind.Keep(owner.match.server, id, owner.ID(), state)
	owner.noteKept(e)
}

func (p *Player) noteKept(e *netcode.Replica) {
	if p.left {
		return
	}
	if p.kept == nil {
		p.kept = &replicaSet{}
	}
	p.kept.add(e)
}

// Remove ends a kept entity at the end of this tick. An unknown id is ignored.
func (m *Match) Remove(id netcode.ID) { m.server.Remove(id) }

// A replicaSet lists entities in the order that they were added.
type replicaSet struct {
	all    []*netcode.Replica
	listed map[*netcode.Replica]bool
}

func (s *replicaSet) add(e *netcode.Replica) {
	if s.listed[e] {
		return
	}
	if s.listed == nil {
		s.listed = map[*netcode.Replica]bool{}
	}
	s.listed[e] = true
	s.all = append(s.all, e)
}

// remove must get the entities that each commit finds gone, since their memory is then reused.
func (s *replicaSet) remove(gone []*netcode.Replica) {
	for _, e := range gone {
		delete(s.listed, e)
	}
	if len(s.listed) < len(s.all) {
		s.all = slices.DeleteFunc(s.all, func(e *netcode.Replica) bool { return !s.listed[e] })
	}
}

// addKept counts the player's kept entities among those that were put for it in this tick.
func (p *Player) addKept() {
	_, gone := p.match.server.Touched()
	p.kept.remove(gone)
	p.owned = append(p.owned, p.kept.all...)
	for _, e := range p.kept.all {
		if e.ID() == p.Entity() {
			p.body = e
		}
	}
}

// checkKept panics, which ends the room and so fails its test.
func (g *game[I]) checkKept() {
	if g.rules.KeepAll == nil {
		panic("match: Options.CheckKept needs Rules.KeepAll")
	}
	if err := g.match.server.CheckKept(g.rules.KeepAll); err != nil {
		panic(err)
	}
}
