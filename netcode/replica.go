package netcode

// A Replica is the server's copy of one entity. Its memory is reused once the entity is gone, so keep IDs, not
// pointers. Its state and position are those of the last Commit. Use it on its server's goroutine.
type Replica struct {
	// What every viewer reads comes first, within two cache lines: a large room is bound by memory.
	knownBy, seenBy uint64 // marks of the Update in progress
	life            uint64 // the tick at which it was born or handed over; forever when gone
	x, y            float64
	id              ID
	placed          bool
	put, teleport   bool  // in this tick
	keep, resting   bool  // see keep.go
	rosterPlace     int32 // from 1; 0 unless the last Commit kept it
	versioned

	owner         string
	kind          *declaration
	kindIndex     int
	handoverUntil uint64 // up to this tick, a change of owner is a handover
	bornAt        uint64
}

// ID returns the entity's id.
func (e *Replica) ID() ID { return e.id }

// Kind returns the name of the entity's kind.
func (e *Replica) Kind() string { return e.kind.name }

// Owner returns the id of the player who owns the entity, or "".
func (e *Replica) Owner() string { return e.owner }

// Value returns the entity's whole state, owner fields included.
func (e *Replica) Value() Value { return Value{layout: e.layout, record: e.current} }

// Public is [Value.Map] without the owner fields.
func (e *Replica) Public() map[string]any { return e.Value().members(&e.layout.field, 0, public) }

// Position returns what [Value.Position] would. Once a Commit has found the entity gone, ok is false.
func (e *Replica) Position() (x, y float64, ok bool) { return e.x, e.y, e.placed }

// Put says that the entity exists in this tick, with the state v, which it copies. The last Put before a Commit
// counts. Owner is the id of the player who also gets its owner fields, or "". A change of kind makes it a new entity to
// clients, and so does a change of owner, unless it follows [Peer.Control] taking or leaving the entity. Put panics if
// id is zero.
func (k *Kind[T]) Put(s *Server, id ID, owner string, v *T) *Replica {
	e := s.lookUp(id)
	if e != nil {
		s.wake(e)
	}
	if e == nil || e.kind != &k.declaration {
		e = s.spawn(&k.declaration, id, owner)
	} else if e.owner != owner {
		e = s.changeOwner(e, owner)
	}
	e.put = true
	e.keep = false
	quantizeOutgoing(s, k.layout, v, &e.next)
	return e
}

// lookUp usually spares the map, since most games put their entities in the same order every tick.
func (s *Server) lookUp(id ID) *Replica {
	if s.expected < len(s.replicas) {
		if e := s.replicas[s.expected]; e.id == id && e.life != forever {
			s.expected++
			return e
		}
	}
	return s.byID[id]
}

func (s *Server) spawn(kind *declaration, id ID, owner string) *Replica {
	if id == 0 {
		panic("netcode: an entity's id cannot be zero; use NewID")
	}
	index := s.indexOf(kind)
	if replaced := s.byID[id]; replaced != nil {
		s.drop(replaced)
		replaced.life = forever
	}
	var e *Replica
	if last := len(s.spare) - 1; last >= 0 {
		e = s.spare[last]
		s.spare = s.spare[:last]
	} else {
		e = &Replica{}
	}
	e.init(kind.layout)
	e.id = id
	e.kind = kind
	e.kindIndex = index
	e.owner = owner
	e.life = s.Tick()
	e.handoverUntil = 0
	e.bornAt = s.Tick()
	e.fresh = true
	e.teleport = false
	s.byID[id] = e
	s.replicas = append(s.replicas, e)
	return e
}

// Teleport marks an entity's move in this tick as a jump, which clients draw with no glide.
func (s *Server) Teleport(id ID) {
	if e := s.byID[id]; e != nil {
		s.wake(e)
		e.teleport = true
	}
}

func (e *Replica) commit(tick uint64, needed *neededTicks) {
	changed := e.versioned.commit(tick, needed)
	if changed {
		e.x, e.y, e.placed = e.Value().Position()
		if e.teleport || e.layout.jumped(e.previous, e.current) {
			e.teleportedAt = tick
		}
	}
	e.put = false
	e.teleport = false
}
