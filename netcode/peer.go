package netcode

import "iter"

// A Peer is a [Server]'s record of one client: its queued inputs and commands, the entities it knows, and the events
// that wait for it. Use it on its server's goroutine.
type Peer struct {
	server *Server
	id     string
	index  int // in server.peers; -1 after Leave

	// Towards the client.
	connected, welcomed bool
	updated             bool   // since the last Disconnect
	sendRate            uint16 // 0 for every tick
	sentExtraTicks      uint16
	known               []knownEntity
	sentTick            uint64
	sentAcks            uint64
	budget              *budget // nil for no limit
	self, sentSelf      ID
	outbox              outbox
	journal             journal
	epoch               uint32
	pinged              bool
	ping                uint8

	// From the client.
	begun     bool
	inputs    inputQueue
	baseline  []uint64 // the last input received, which the next is a delta from
	lastView  int64    // its view time
	lastInput []uint64 // the last input run
	view      uint64
	running   uint64    // the number of the input that is running, or 0
	past      *peerPast // nil in a game with no solids
	pushedSeq uint64
	commands  []queuedCommand
}

// A knownEntity is an entity that the client has. If its life began after the peer's sentTick, the one that the client
// has is gone, and the memory may be another's.
type knownEntity struct {
	*Replica

	// Only a budget sets these.
	behind uint32 // how many ticks before sentTick its state is from
	moving bool   // its last news was a change, so the client lets it coast
	putOff bool   // in the Update in progress
}

// heldTick is the tick whose state the client has of an entity.
func (p *Peer) heldTick(k *knownEntity) uint64 { return p.sentTick - uint64(k.behind) }

// Join adds a peer for the player with the given id, which must be UTF-8 of at most 1,024 bytes. It is sent nothing
// until Connect.
func (s *Server) Join(playerID string) *Peer {
	p := &Peer{
		server: s,
		id:     playerID,
		index:  len(s.peers),
		inputs: newInputQueue(s.options.TickRate, s.input.words),
	}
	records := make([]uint64, 2*s.input.words)
	p.baseline = records[:s.input.words]
	p.lastInput = records[s.input.words:]
	s.peers = append(s.peers, p)
	return p
}

// Leave removes the peer from its server. It does not remove the player's entities.
func (p *Peer) Leave() {
	if p.index < 0 {
		return
	}
	p.Disconnect()
	p.journal = journal{}
	s := p.server
	last := len(s.peers) - 1
	s.peers[p.index] = s.peers[last]
	s.peers[last].index = p.index
	s.peers[last] = nil
	s.peers = s.peers[:last]
	p.index = -1
}

// Connect starts the binary protocol with a client that knows nothing: the next Update sends a welcome and the
// present. Call it again when the player resumes on a new connection, which then also gets the events that it missed.
func (p *Peer) Connect() {
	p.Disconnect()
	p.connected = true
	p.epoch = p.server.options.Seed + uint32(p.server.mark())
	if p.id != "" {
		p.journal.connect(p.epoch)
	}
}

// Disconnect forgets what the client knew and sent. Its events are kept for the next Connect, unless its player id is
// empty or it never was connected. A peer that is not connected can still serve another protocol, through
// [Input.Push], Step, Update and Visible.
func (p *Peer) Disconnect() {
	p.connected = false
	p.welcomed = false
	p.updated = false
	p.begun = false
	p.pinged = false
	p.known = p.known[:0]
	if p.budget != nil {
		clear(p.budget.unsent)
		p.budget.forgetLink()
	}
	p.outbox.clear()
	p.commands = p.commands[:0]
	p.sentAcks = 0
	p.sentSelf = 0
	p.pushedSeq = 0
	p.inputs.clear()
	clear(p.baseline)
}

// PlayerID returns the id that the peer joined with.
func (p *Peer) PlayerID() string { return p.id }

// Control tells the client which entity its inputs move, and so which to predict. Zero is none.
func (p *Peer) Control(id ID) {
	if id == p.self {
		return
	}
	p.server.expectHandover(p.self)
	p.server.expectHandover(id)
	p.self = id
}

// Controlled returns the id last given to Control.
func (p *Peer) Controlled() ID { return p.self }

// Acknowledged returns the sequence number of the last input that was applied or dropped, or 0 before any.
func (p *Peer) Acknowledged() uint64 { return p.inputs.lastSeq }

// Visible iterates over the entities that the last Update chose, in the order that they came into view.
func (p *Peer) Visible() iter.Seq[*Replica] {
	return func(yield func(*Replica) bool) {
		for _, k := range p.known {
			if k.life <= p.sentTick && !yield(k.Replica) {
				return
			}
		}
	}
}
