package netcode

import (
	"errors"
	"iter"
	"maps"
	"reflect"
	"slices"
)

// These types are stored by the names of their fields; docs/checkpoint-format.md specifies them. Each untyped field
// points to a value of a declared type when it is saved, and is a reader when it is restored.

type reader = func(into any) error

type savedStage struct {
	LastID   ID
	State    any `save:"untyped"`
	Indexed  []string
	Entities []savedEntity
	Peers    []savedPeer
}

type savedEntity struct {
	ID            ID
	Kind, Owner   string
	Spawned, Kept bool
	State         any `save:"untyped"`
}

type savedPeer struct {
	Player    string
	LastInput any `save:"untyped"`
	Connected bool

	Stream           uint32
	First, Confirmed uint64
	Events           []savedEvent
}

type savedEvent struct {
	Name  string
	Tick  uint64
	Value any `save:"untyped"`
}

// Save is for package room/match, not for games.
// It returns, between two ticks, what the stage and its server hold that the game does not put again in each tick:
// ids, the room-wide state, spawned and kept entities, and the events that clients have not confirmed. It shares memory
// with the stage.
func (st *Stage[W]) Save() any { return st.save() }

func (st *stageCore) save() *savedStage {
	s := st.server
	saved := &savedStage{LastID: s.lastID, State: s.state.layout.goValue(s.state.next)}
	for _, kind := range st.indexed {
		saved.Indexed = append(saved.Indexed, kind.name)
	}
	isSpawned := map[ID]bool{}
	for _, e := range st.spawned {
		isSpawned[e.id] = true
		if e.removed {
			continue
		}
		entity := savedEntity{ID: e.id, Kind: e.kind.declared().name, Spawned: true, State: e.value}
		if e.owner != nil {
			entity.Owner = e.owner.id
		}
		saved.Entities = append(saved.Entities, entity)
	}
	for _, id := range slices.Sorted(maps.Keys(s.byID)) {
		// The first steps after a restore come before the game's Puts, and must find what they look for.
		e := s.byID[id]
		if !isSpawned[id] && (e.keep || slices.Contains(st.indexed, e.kind)) {
			state := e.kind.layout.goValue(e.next)
			saved.Entities = append(saved.Entities, savedEntity{ID: id, Kind: e.kind.name, Owner: e.owner, Kept: e.keep, State: state})
		}
	}
	for _, p := range s.peers {
		if p.id != "" {
			saved.Peers = append(saved.Peers, p.save())
		}
	}
	return saved
}

// goValue returns a pointer to a record's value, or nil for a layout that was not declared.
func (l *layout) goValue(record []uint64) any {
	if l.goType == nil {
		return nil
	}
	value := reflect.New(l.goType)
	l.load(value.UnsafePointer(), &Value{record: record}, 0)
	return value.Interface()
}

func (p *Peer) save() savedPeer {
	s := p.server
	j := &p.journal
	saved := savedPeer{Player: p.id, Connected: p.connected, Stream: j.stream, First: j.first, Confirmed: j.confirmed}
	if s.options.NeutralAfter > 0 {
		saved.LastInput = s.input.goValue(p.lastInput)
	}
	// By name, since the next build may number its events and their fields in another way.
	events := s.declared[eventRole]
	sendRecords(j.records[j.head:], func(message []byte) {
		r := bitReader{data: message[1:]}
		tick := r.tick()
		event := events[r.index(len(events), 4, "event")]
		value := event.layout.goValue(event.layout.readFull(&r, &s.scratch).record)
		saved.Events = append(saved.Events, savedEvent{Name: event.name, Tick: tick, Value: value})
	})
	return saved
}

// RestoreOptions describe what [Stage.Restore] puts back.
type RestoreOptions struct {
	// Read fills a pointer with what [Stage.Save] returned, as room/match's checkpoints do.
	Read func(into any) error
	// Tick is the last that was committed.
	Tick uint64
	// RolledBack says that the game went on after it was saved, so that clients may have heard later events.
	RolledBack bool
	// Declarations are those of the server.
	Declarations []Declaration
}

// Restore is for package room/match, not for games. It replaces all that a stage and its server hold, before their
// first tick, and after each peer has joined. It ends with a Commit, unless no tick had run. Entities of a kind that is
// no longer declared are left out, with a warning.
func (st *Stage[W]) Restore(from RestoreOptions) error { return st.restore(from) }

func (st *stageCore) restore(from RestoreOptions) error {
	s := st.server
	var saved savedStage
	err := from.Read(&saved)
	if err != nil {
		return err
	}
	st.clear()
	s.tick = max(from.Tick, 1) - 1
	s.lastID = saved.LastID
	err = s.state.layout.readInto(saved.State, s.state.next)
	if err != nil {
		return err
	}
	for _, kind := range s.declared[kindRole] {
		if slices.Contains(saved.Indexed, kind.name) {
			st.index(kind)
		}
	}
	peers := map[string]*Peer{}
	for _, p := range s.peers {
		peers[p.id] = p
	}
	err = st.restoreEntities(saved.Entities, from.Declarations, peers)
	for _, peer := range saved.Peers {
		if p := peers[peer.Player]; p != nil && err == nil {
			err = p.restore(peer, from.RolledBack)
		}
	}
	if err == nil && from.Tick > 0 {
		st.commit()
	}
	return err
}

// clear takes away what the game has made in setting itself up, since the saved ids may be the same.
func (st *stageCore) clear() {
	s := st.server
	for id := range s.byID {
		s.Remove(id)
	}
	st.spawned = nil
	st.byID = map[ID]*spawned{}
	st.nearby = nearby{}
}

// readInto reads a saved value over a record, whose added fields stay as they are.
func (l *layout) readInto(saved any, record []uint64) error {
	read, found := saved.(reader)
	if !found || l.goType == nil {
		return nil
	}
	value := l.goValue(record)
	err := read(value)
	l.store(pointerOf(value), record, nil)
	return err
}

func (st *stageCore) restoreEntities(entities []savedEntity, declarations []Declaration, peers map[string]*Peer) error {
	s := st.server
	kinds := map[string]anyKind{}
	for _, d := range declarations {
		if kind, isKind := d.(anyKind); isKind {
			kinds[d.declared().name] = kind
		}
	}
	var removedKinds []string
	for _, saved := range entities {
		kind := kinds[saved.Kind]
		if kind == nil {
			removedKinds = append(removedKinds, saved.Kind)
			continue
		}
		read, found := saved.State.(reader)
		if !found {
			return errors.New("netcode: a saved " + quote(saved.Kind) + " has no state")
		}
		value := reflect.New(kind.declared().layout.goType).Interface()
		err := read(value)
		if err != nil {
			return err
		}
		if !saved.Spawned {
			kind.putAny(s, saved.ID, saved.Owner, value).keep = saved.Kept
			continue
		}
		if saved.Owner != "" && peers[saved.Owner] == nil {
			peers[saved.Owner] = &Peer{server: s, id: saved.Owner, index: -1} // it has left
		}
		e := &spawned{id: saved.ID, kind: kind, value: value}
		if saved.Owner != "" {
			e.owner = peers[saved.Owner]
		}
		st.byID[e.id] = e
		st.spawned = append(st.spawned, e)
		st.keep(e)
	}
	slices.Sort(removedKinds)
	for _, name := range slices.Compact(removedKinds) {
		if s.options.Warn != nil {
			s.options.Warn("the saved entities of the kind " + quote(name) + " are left out, since it is not declared")
		}
	}
	return nil
}

func (p *Peer) restore(saved savedPeer, rolledBack bool) error {
	s := p.server
	err := s.input.readInto(saved.LastInput, p.lastInput)
	if err != nil || !p.journal.open {
		return err
	}
	j := &p.journal
	*j = journal{stream: j.stream, open: true, resumed: true}
	// After a rollback the client may have counted further, so the numbering starts again under another name.
	// A client that was connected has then heard these events.
	if rolledBack && saved.Connected {
		return nil
	}
	if !rolledBack {
		j.stream = saved.Stream
	}
	j.first = saved.First
	j.end = saved.First
	j.confirmed = saved.Confirmed
	for _, event := range saved.Events {
		err = p.restoreEvent(event)
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Peer) restoreEvent(saved savedEvent) error {
	s := p.server
	j := &p.journal
	events := s.declared[eventRole]
	index := slices.IndexFunc(events, func(d *declaration) bool { return d.name == saved.Name })
	if index < 0 {
		// The numbering can have no hole, so the events up to this one count as lost.
		j.add(nil, 0)
		return nil
	}
	l := events[index].layout
	record := slices.Clone(l.blankRecord)
	err := l.readInto(saved.Value, record)
	if err != nil {
		return err
	}
	w := &s.out
	w.start(eventMessage)
	w.uvar(saved.Tick, 7)
	w.uvar(uint64(index), 4)
	l.writeFull(w, record)
	j.add(w.finish(), s.options.MaxQueuedBytes)
	return nil
}

// Kept is for package room/match, not for games. It iterates over the entities that are kept, in the order of their
// ids.
func (s *Server) Kept() iter.Seq[*Replica] {
	return func(yield func(*Replica) bool) {
		for _, id := range slices.Sorted(maps.Keys(s.byID)) {
			if e := s.byID[id]; e.keep && !yield(e) {
				return
			}
		}
	}
}
