package match

import (
	"iter"
	"slices"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// A Player is a player or a spectator of one match. Use it only on the room's goroutine.
type Player struct {
	*room.Player
	// Data is the game's own. [Simple] keeps the player's state in it.
	Data any

	match *Match
	peer  *netcode.Peer
	index int
	send  func(message []byte)

	sendRate, budget int // as the game has set them
	linkBudget       int // as last applied
	downloading      int // the size of a large message in its last update, or 0

	binary  bool // it speaks the SDK's protocol
	left    bool
	greeted bool  // a plain client has had its first message
	updates uint8 // counts its snapshots, and wraps

	body  *netcode.Replica   // the controlled entity, if it was put in this tick
	owned []*netcode.Replica // put in this tick
	kept  *replicaSet        // its own that are kept; nil if it has had none
	eye   eye
	seen  *seenCells // nil without fog
}

// An eye is where a player looks from.
type eye struct {
	x, y         float64
	placed, held bool // held: the game chose it for this tick
}

// Match returns the player's match.
func (p *Player) Match() *Match { return p.match }

// Index returns the lowest number from 0 that no other player had when this one joined, or -1 for a spectator.
// It suits choosing a colour or a team.
func (p *Player) Index() int { return p.index }

// Spawn returns the map's spawn point for the player's Index, or the origin if there is no map.
func (p *Player) Spawn() (x, y float64) {
	if grid := p.match.Map(); grid != nil {
		return grid.Spawn(max(p.index, 0))
	}
	return 0, 0
}

// Entity returns the id of the entity that the player owns, predicts and looks from. Each player starts with a new
// id, for the game to [Put]. A spectator's is zero.
func (p *Player) Entity() netcode.ID { return p.peer.Controlled() }

// Control changes the player's Entity, as when it takes over a vehicle. Zero is none. A player who controlled that
// entity before is left with none. Call it before the tick's Put of either entity. Clients go on drawing both.
func (p *Player) Control(id netcode.ID) {
	m := p.match
	delete(m.controllers, p.Entity())
	if previous := m.controllers[id]; previous != nil {
		previous.Control(0)
	}
	p.peer.Control(id)
	if id != 0 {
		m.controllers[id] = p
	}
	p.body = nil
}

// LookFrom moves the centre of the player's view for this tick, and for later ones in which it has no entity.
// A player with no entity otherwise looks from where it last was, and a spectator sees everything.
func (p *Player) LookFrom(x, y float64) { p.eye = eye{x: x, y: y, placed: true, held: true} }

// Visible iterates over the entities that the player was last sent, in the order that they came into view.
func (p *Player) Visible() iter.Seq[*netcode.Replica] { return p.peer.Visible() }

// Acknowledged returns the sequence number of the player's last input that was applied or dropped, or 0 before any.
func (p *Player) Acknowledged() uint64 { return p.peer.Acknowledged() }

func (m *Match) add(member *room.Player) *Player {
	p := &Player{Player: member, match: m, peer: m.server.Join(member.ID()), index: -1}
	p.send = func(message []byte) {
		if len(message) > largeMessage {
			p.announce(len(message))
		}
		member.Send(transport.Message{Data: message})
	}
	_ = p.SetSendRate(0) // both defaults were checked at start-up
	_ = p.SetBudget(0)
	m.members[member] = p
	if member.Spectator() {
		m.spectators = append(m.spectators, p)
	} else {
		p.index = slices.Index(m.seats, false)
		if p.index < 0 {
			p.index = len(m.seats)
			m.seats = append(m.seats, true)
		}
		m.seats[p.index] = true
		m.players = append(m.players, p)
		p.Control(m.NewID())
	}
	p.connect()
	return p
}

func (m *Match) remove(p *Player) {
	isLeaver := func(other *Player) bool { return other == p }
	m.players = slices.DeleteFunc(m.players, isLeaver)
	m.spectators = slices.DeleteFunc(m.spectators, isLeaver)
	delete(m.members, p.Player)
	p.left = true
	if p.index >= 0 {
		m.seats[p.index] = false
	}
	p.peer.Leave()
}

// connect starts afresh with whatever connection the player has now.
func (p *Player) connect() {
	p.binary = p.Protocol() == lobbymsg.Protocol
	p.greeted = false
	p.updates = 0
	p.downloading = 0
	p.seen = nil
	if p.binary {
		p.AllowLane()
		p.peer.Connect() // also for one who is away, so that its events are kept
	}
	if !p.binary || !p.Connected() {
		p.peer.Disconnect()
	}
}
