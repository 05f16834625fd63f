package match

import (
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
)

// Connections are read in join order, and most games put their players in that order too. Guessing the next player spares
// a tick its map lookups, each of which misses the CPU's cache on a busy server.

// sender returns the player of the member whose message is being read.
func (m *Match) sender(member *room.Player) *Player {
	for i := m.nextSender; i < min(m.nextSender+2, len(m.players)); i++ {
		if p := m.players[i]; p.Player == member {
			m.nextSender = i
			return p
		}
	}
	return m.members[member]
}

// guessController returns the player who controls the entity that is being put, or nil.
func (m *Match) guessController(id netcode.ID) *Player {
	if i := m.nextController; i < len(m.players) && id != 0 && m.players[i].Entity() == id {
		m.nextController++
		return m.players[i]
	}
	return m.controllers[id]
}
