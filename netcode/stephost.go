package netcode

import (
	"errors"
	"reflect"
	"slices"
)

var (
	errTooManySpawns = errors.New("netcode: too many spawns in one step: Spawn may be called 64 times")
	errNotSpawned    = errors.New("netcode: Change and Remove work only on an entity that was made by Spawn, and of its kind")
)

// A cause is what a step did, as the server tells the client whose input it ran.
type cause uint8

const (
	causedSpawn cause = iota
	causedChange
	causedEvent
)

// A stepHost is the server's host for one step, or for the game's own rules.
type stepHost struct {
	stage  *stageCore
	id     ID
	peer   *Peer // whose step it is, or nil
	inStep bool
	spawns int
}

func (h *stepHost) self() ID { return h.id }

func (h *stepHost) solids(area box, groups uint32) []box {
	st := h.stage
	seen := h.peer.seenTick()
	st.boxes = st.boxes[:0]
	for s := range st.nearby.around(area, st.nearby.reach) {
		if s.id == h.id || !s.blocks(area, groups) {
			continue
		}
		// What the player has pushed since, it saw in its new place.
		wasSeen := s.from <= seen && seen < s.until && h.peer.past.changed[s.id] <= seen
		if s.until == forever || wasSeen {
			st.boxes = append(st.boxes, s.box)
		}
	}
	return st.boxes
}

func (h *stepHost) near(kind *declaration, x, y, radius float64) (ids []ID) {
	h.stage.index(kind)
	for s := range h.stage.nearby.around(box{x, y, x, y}, radius) {
		if s.until == forever && s.kind == kind && s.id != h.id && within(s.value(), x, y, radius) {
			ids = append(ids, s.id)
		}
	}
	slices.Sort(ids)
	return ids
}

func (h *stepHost) read(kind *declaration, id ID, value any) bool {
	s := h.stage.nearby.current[id]
	if s == nil || s.kind != kind {
		return false
	}
	if e := h.stage.byID[id]; e != nil {
		// With the fields that are not sent.
		reflect.ValueOf(value).Elem().Set(reflect.ValueOf(e.value).Elem())
	} else {
		kind.layout.load(pointerOf(value), &Value{record: s.record}, 0)
	}
	return true
}

func (h *stepHost) spawn(kind anyKind, value any) ID {
	st := h.stage
	if h.inStep && h.spawns == maxSpawns {
		st.report(errTooManySpawns)
		return 0
	}
	h.spawns++
	st.index(kind.declared())
	e := &spawned{id: st.server.NewID(), kind: kind, value: value, owner: h.peer}
	if st.byID == nil {
		st.byID = map[ID]*spawned{}
	}
	st.byID[e.id] = e
	st.spawned = append(st.spawned, e)
	st.keep(e)
	h.tell(causedSpawn, kind, e.id)
	return e.id
}

func (h *stepHost) change(kind anyKind, id ID, value any) {
	e := h.find(id)
	if e == nil {
		return
	}
	if e.kind != kind {
		h.stage.report(errNotSpawned)
		return
	}
	e.value = value
	h.stage.keep(e)
	h.noteChange(e)
}

func (h *stepHost) remove(id ID) {
	e := h.find(id)
	if e == nil {
		return
	}
	st := h.stage
	e.removed = true
	delete(st.byID, id)
	st.nearby.end(id, st.server.Tick())
	h.noteChange(e)
}

// find returns a spawned entity. One that is gone is no mistake, but one that the game puts is.
func (h *stepHost) find(id ID) *spawned {
	st := h.stage
	e := st.byID[id]
	if e == nil && st.server.byID[id] != nil && !slices.ContainsFunc(st.spawned, func(e *spawned) bool { return e.id == id }) {
		st.report(errNotSpawned)
	}
	return e
}

func (h *stepHost) noteChange(e *spawned) {
	if h.peer != nil && h.peer.past != nil {
		h.peer.past.changed[e.id] = h.stage.server.Tick()
	}
	h.tell(causedChange, e.kind, e.id)
}

func (h *stepHost) emit(event anyEvent, value any) {
	st := h.stage
	audience := st.server.peers
	if x, y, placed := h.position(); placed && st.options.Audience != nil {
		audience = st.options.Audience(x, y)
	}
	if h.peer != nil && !slices.Contains(audience, h.peer) {
		audience = append(slices.Clip(audience), h.peer)
	}
	h.tell(causedEvent, event, 0)
	event.sendAny(st.server, value, audience)
}

func (h *stepHost) position() (x, y float64, placed bool) {
	if s := h.stage.nearby.current[h.id]; s != nil {
		return s.value().Position()
	}
	if e := h.stage.server.byID[h.id]; e != nil {
		return e.Position()
	}
	return 0, 0, false
}

// tell lets the client whose input is running match what it predicted with what happened.
func (h *stepHost) tell(what cause, d Declaration, id ID) {
	if h.peer == nil || h.peer.running == 0 {
		return
	}
	s := h.stage.server
	w := s.stamped(causeMessage)
	w.uvar(h.peer.running, 7)
	w.bits(uint64(what), 2)
	w.uvar(uint64(s.indexOf(d.declared())), 4)
	w.uvar(uint64(id), 7)
	h.peer.enqueue(w.finish())
}
