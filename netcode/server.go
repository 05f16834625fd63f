package netcode

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"time"
)

// ServerOptions configure a [Server]. The zero value works.
type ServerOptions struct {
	// TickRate is ticks per second, at most 1,000. The default is 30.
	TickRate int
	// FirstTick is the number of the first tick. The default is 1.
	FirstTick uint64
	// Rewind is how far [Kind.Rewind] can look back, at most 2 s. By default no history is kept.
	Rewind time.Duration
	// NeutralAfter is how many ticks in a row a peer may have no input before [Peer.Step] makes up neutral ones.
	// By default it never does.
	NeutralAfter int
	// MaxQueuedBytes limits the events that are kept for one peer until its client confirms them. Past it the oldest
	// are forgotten, which matters only to a client that resumes without them. The default is 256 KiB.
	MaxQueuedBytes int
	// Constants is a struct that every client gets in its welcome, such as speeds and sizes.
	Constants any
	// Map returns the map as it is now, for a welcome or [Server.ReplaceMap]. The bytes mean nothing to this package.
	Map func() []byte
	// Seed should differ between games that can follow each other on one connection, so that inputs still in flight
	// from one are not taken for the next.
	Seed uint32
	// Warn gets a sentence for the log when the game sends what does not fit: once for each string or slice field that
	// is cut, and once if a client is shown more entities than it can hold. It must not call the server.
	Warn func(problem string)
}

const (
	defaultTickRate  = 30
	defaultMaxQueued = 256 << 10
	maxRewind        = 2 * time.Second
)

// A Server replicates one room's entities to its peers. It is not safe for concurrent use, does no networking and
// reads no clock. Package room/match drives one for you. By hand, each tick is:
//
//  1. [Peer.Receive] for each message, then [Peer.Step] for each peer;
//  2. [Kind.Put] for each entity that exists, or [Kind.Keep] for those that have changed;
//  3. [Server.Commit];
//  4. [Peer.Update] for each peer that can take more data.
type Server struct {
	options  ServerOptions
	declared [roles][]*declaration
	input    *layout
	schemas  bitWriter // the part of the welcome that never changes
	handlers []commandHandler
	rewind   uint64 // in ticks

	tick      uint64 // the last one committed
	needed    neededTicks
	state     versioned
	replicas  []*Replica // all but those that rest
	roster    roster
	expected  int // the index in replicas that the next Put probably wants
	byID      map[ID]*Replica
	spare     []*Replica
	firstGone int // in spare, of those that the last Commit found gone
	lastID    ID
	peers     []*Peer
	serial    uint64 // source of marks that are never repeated

	handedOverAt  uint64 // the last tick in which an entity changed hands
	heaviest      int    // the greatest weight of a kind
	warnedOfCuts  []*field
	warnedOfCrowd bool

	out       bitWriter
	scratch   []uint64
	smooth    []float64
	entered   []*Replica
	owned     []ownedChange
	rationing *rationing // made by the first budget
}

// NewServer returns a server for a game that sends the declared things. Options may be nil.
func NewServer(options *ServerOptions, declarations ...Declaration) (*Server, error) {
	s := &Server{byID: map[ID]*Replica{}}
	if options != nil {
		s.options = *options
	}
	o := &s.options
	o.TickRate = cmp.Or(o.TickRate, defaultTickRate)
	o.MaxQueuedBytes = cmp.Or(o.MaxQueuedBytes, defaultMaxQueued)
	switch {
	case o.TickRate < 1 || o.TickRate > maxTickRate:
		return nil, &detailed{errBadOption, "TickRate must be from 1 to 1000"}
	case o.Rewind < 0 || o.Rewind > maxRewind:
		return nil, &detailed{errBadOption, "Rewind must be from 0 to 2s"}
	case o.FirstTick > maxTick || o.NeutralAfter < 0 || o.MaxQueuedBytes < 0:
		return nil, &detailed{errBadOption, "FirstTick must be below 2^44, and NeutralAfter and MaxQueuedBytes not negative"}
	}
	s.tick = max(o.FirstTick, 1) - 1
	s.rewind = uint64(math.Ceil(o.Rewind.Seconds() * float64(o.TickRate)))
	for _, d := range declarations {
		if err := s.declare(d.declared()); err != nil {
			return nil, err
		}
	}
	s.input = s.only(inputRole)
	s.state.init(s.only(stateRole))
	s.handlers = make([]commandHandler, len(s.declared[commandRole]))
	if err := s.writeSchemas(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Server) declare(d *declaration) error {
	same := s.declared[d.role]
	if slices.ContainsFunc(same, func(other *declaration) bool { return other.name == d.name }) {
		return &detailed{errBadOption, quote(d.name) + " is declared twice"}
	}
	if len(same) == maxDeclarations {
		return &detailed{errBadOption, "a game has at most 256 kinds, 256 events and 256 commands"}
	}
	s.declared[d.role] = append(same, d)
	if d.role == kindRole {
		s.heaviest = max(s.heaviest, weight(d))
	}
	return nil
}

func (s *Server) only(r role) *layout {
	if len(s.declared[r]) == 0 {
		return emptyLayout()
	}
	return s.declared[r][0].layout
}

func (s *Server) indexOf(d *declaration) int {
	i := slices.Index(s.declared[d.role], d)
	if i < 0 {
		panic("netcode: " + quote(d.name) + " is not among this game's declarations")
	}
	return i
}

func (s *Server) writeSchemas() error {
	constants, record, err := s.compileConstants()
	if err != nil {
		return err
	}
	w := &s.schemas
	words := 0
	write := func(l *layout) {
		l.writeFields(w)
		words += l.words
	}
	write(s.input)
	write(s.state.layout)
	write(constants)
	constants.writeFull(w, record)
	for _, list := range s.declared[:stateRole] {
		w.uvar(uint64(len(list)), 4)
		for _, d := range list {
			w.text(d.name)
			write(d.layout)
			if d.reply != nil {
				write(d.reply)
			}
		}
	}
	if words > maxWelcomeWords {
		return &detailed{errBadOption, "the declarations hold more than 65536 numbers in all"}
	}
	return nil
}

func (s *Server) compileConstants() (*layout, []uint64, error) {
	value := reflect.Indirect(reflect.ValueOf(s.options.Constants))
	if !value.IsValid() {
		return emptyLayout(), nil, nil
	}
	l, err := compile(value.Type())
	if err == nil {
		err = l.checkPublic()
	}
	if err != nil {
		return nil, nil, err
	}
	copied := reflect.New(value.Type())
	record := make([]uint64, l.words)
	copied.Elem().Set(value)
	l.store(copied.UnsafePointer(), record, s.warnOfCut)
	return l, record, nil
}

// Tick returns the number of the tick that is being built, which events are stamped with. Commit ends it.
func (s *Server) Tick() uint64 { return s.tick + 1 }

// NewID returns an id for a new entity. An id comes round again only after four billion others, and never while its
// entity exists.
func (s *Server) NewID() ID {
	s.lastID++
	for s.lastID == 0 || s.byID[s.lastID] != nil {
		s.lastID++
	}
	return s.lastID
}

// Commit ends the tick. An entity that is not kept, and was not put since the previous Commit, is gone.
func (s *Server) Commit() {
	s.tick++
	s.noteNeededTicks()
	s.state.commit(s.tick, &s.needed)
	s.firstGone = len(s.spare)
	touched := s.replicas[:0]
	for _, e := range s.replicas {
		if e.keep != (e.rosterPlace > 0) {
			s.roster.file(e)
		}
		switch {
		case e.put:
			e.commit(s.tick, &s.needed)
			touched = append(touched, e)
		case e.keep:
			e.resting = true
			e.teleport = false
		default:
			s.bury(e)
		}
	}
	s.replicas = touched
	s.expected = 0
	if s.roster.kept > 0 {
		s.roster.addPut(touched)
	}
}

func (s *Server) bury(e *Replica) {
	if s.byID[e.id] == e {
		delete(s.byID, e.id)
	}
	e.life = forever
	e.placed = false
	s.spare = append(s.spare, e)
}

// Replicas returns every entity. Call it after Commit; the slice is the server's, and valid until the next Put.
func (s *Server) Replicas() []*Replica {
	if s.roster.kept > 0 {
		return s.roster.all
	}
	return s.replicas
}

// State returns the room-wide state as of the last Commit.
func (s *Server) State() Value { return Value{layout: s.state.layout, record: s.state.current} }

// Set changes the room-wide state, which stays until it is set again.
func (d *State[T]) Set(s *Server, v *T) {
	s.indexOf(&d.declaration)
	quantizeOutgoing(s, d.layout, v, &s.state.next)
}

func (s *Server) mark() uint64 {
	s.serial++
	return s.serial
}
