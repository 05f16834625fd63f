package match

import (
	"errors"

	"github.com/gridtick/gridtick/netcode"
)

// These are functions because Go's methods cannot have type parameters. Each panics if its kind, state, event or
// command is not in [Options.Declare].

// Put says that an entity exists in this tick, with the given state, which it copies. An entity that is not put in a
// tick is gone. If id is a [Player.Entity], that player owns it.
func Put[T any](m *Match, kind *netcode.Kind[T], id netcode.ID, state *T) {
	if p := m.guessController(id); p != nil {
		PutOwned(p, kind, id, state)
		return
	}
	kind.Put(m.server, id, "", state)
}

// PutOwned is Put for any other entity that belongs to a player, such as its units. The owner always sees it, and
// alone gets its owner fields.
func PutOwned[T any](owner *Player, kind *netcode.Kind[T], id netcode.ID, state *T) {
	e := kind.Put(owner.match.server, id, owner.ID(), state)
	if owner.peer.Controlled() == id {
		owner.body = e
	}
	if !owner.left { // nothing would empty the list of one who has left
		owner.owned = append(owner.owned, e)
	}
}

// SetState changes the room-wide state, which stays until it is set again.
func SetState[T any](m *Match, state *netcode.State[T], value *T) { state.Set(m.server, value) }

// Rewind writes to dst an entity's state as the player's client was drawing it when it sent the input now running,
// within [Options.Rewind]. Call it from [Rules.Input] to judge a shot. It reports false if the entity did not exist
// then, is gone now, or is of another kind.
func Rewind[T any](p *Player, kind *netcode.Kind[T], id netcode.ID, dst *T) bool {
	return kind.Rewind(p.peer, id, dst)
}

// Emit sends an event to every player, spectator and watcher. Clients that speak JSON get no events. A player
// whose connection is lost gets them when it resumes, within [Options.MaxQueuedBytes].
func Emit[T any](m *Match, event *netcode.Event[T], value T) { event.Broadcast(m.server, value) }

// EmitTo sends an event to one player or spectator.
func EmitTo[T any](p *Player, event *netcode.Event[T], value T) {
	event.Send(p.match.server, value, p.peer)
}

// EmitAt is Emit for those whose view radius and fog let them see the position, so that it gives away nothing hidden.
func EmitAt[T any](m *Match, event *netcode.Event[T], x, y float64, value T) {
	event.Send(m.server, value, m.audienceAt(x, y)...)
}

func (m *Match) audienceAt(x, y float64) []*netcode.Peer {
	m.audience = m.audience[:0]
	for _, members := range [...][]*Player{m.players, m.spectators} {
		for _, p := range members {
			if m.sight.seesPlace(p, x, y, true, true) {
				m.audience = append(m.audience, p.peer)
			}
		}
	}
	for _, w := range m.watchers {
		m.audience = append(m.audience, w.peer)
	}
	return m.audience
}

var errSpectator = errors.New("spectators cannot do that")

// Handle sets what happens on a command. The handler runs in order with the player's inputs, and the client gets its
// reply or the text of its error. A spectator's commands are refused.
func Handle[Request, Reply any](m *Match, command *netcode.Command[Request, Reply], handler func(p *Player, request Request) (Reply, error)) {
	command.Handle(m.server, func(_ *netcode.Peer, request Request) (reply Reply, err error) {
		if m.stepping.Spectator() {
			return reply, errSpectator
		}
		return handler(m.stepping, request)
	})
}
