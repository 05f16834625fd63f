package netcode

import "slices"

// Stand-in ids are above those that a server is likely to reach, and rise as its own do, so that [Near] keeps its order.
const (
	firstStandIn = 0xF000_0000
	standIns     = 0x1000_0000
)

// A foreseen entity is one that the player's step has spawned or changed. It is drawn ahead of the others, like the
// player, until it is gone or has come to rest.
type foreseen struct {
	motion
	entity        *Entity
	serverID      ID   // 0 until the server has named a predicted spawn
	exists        bool // after the inputs that have been run
	touched       bool // by one of them
	shown, flying bool // whether it existed, and was moving, before the running replay

	// The state as a pointer to its Go type, on which its own step runs.
	value any
	local *layout

	// Its own step has run once for each pending input, and lead times more. Lead keeps its motion even when the server
	// runs two inputs in one tick and none in another.
	lead, wait int
	anchored   bool // lead is known, because the server has said when it ran the spawn or the change
}

// inSnapshot reports whether the entity is the server's, and still there.
func (e *foreseen) inSnapshot() bool { return e.entity.client.byID[e.entity.id] == e.entity }

func (f *forecast) find(id ID) *foreseen {
	for _, e := range f.entities {
		if e.entity.id == id {
			return e
		}
	}
	return nil
}

func (f *forecast) follow(entity *Entity, serverID ID) *foreseen {
	e := &foreseen{entity: entity, serverID: serverID, exists: true}
	e.init(entity.kind.layout)
	e.restAt(entity.Latest().record)
	entity.foreseen = e
	entity.bornAt = 0
	f.entities = append(f.entities, e)
	return e
}

// predictSpawn returns the entity of the running spawn, which in a replay is the one that it made before.
func (f *forecast) predictSpawn(kind *declaration, record []uint64) *foreseen {
	c := f.client
	id := ID(firstStandIn + (f.input*maxSpawns+uint64(f.spawns))%standIns)
	e := f.find(id)
	if e == nil || e.entity.kind != kind {
		if e != nil {
			e.entity.id = 0 // it is dropped when the replay ends
		}
		entity := &Entity{client: c, id: id, kind: kind, owner: c.playerID, mine: true}
		entity.samples = []sample{{from: c.tick, tick: c.tick}}
		entity.records = record
		e = f.follow(entity, 0)
	}
	e.entity.records = record
	e.restAt(record)
	e.exists = true
	return e
}

// predictChange returns an entity that the running step may change, or nil.
func (f *forecast) predictChange(id ID) *foreseen {
	c := f.client
	if e := f.find(id); e != nil {
		if !e.exists {
			return nil
		}
		return e
	}
	entity := c.byID[id]
	if entity == nil || id == c.self {
		return nil
	}
	// It glides from where it is drawn, in the past, to the present.
	drawn := entity.Drawn()
	e := f.follow(entity, id)
	for i, field := range e.layout.smoothed {
		e.offset[i] = field.between(e.unEased(field, 0), drawn.number(field.field, field.word))
	}
	return e
}

// takeOver returns the predicted entity that a snapshot's new one replaces, or nil.
func (f *forecast) takeOver(id ID, kind *declaration) *Entity {
	for _, e := range f.entities {
		if e.serverID == id && e.entity.id != id && e.entity.kind == kind {
			return e.entity
		}
	}
	return nil
}

// rewind takes the entities back to the newest snapshot, for a replay.
func (f *forecast) rewind() {
	c := f.client
	f.effects = f.effects[:0]
	for _, e := range f.entities {
		e.shown = e.exists
		e.flying = e.moving()
		e.exists = e.inSnapshot()
		e.touched = false
		e.beginCorrection(c.pacer.phase)
		if e.exists {
			e.restAt(e.entity.Latest().record)
		}
		e.lead = min(max(e.lead, -len(c.predictor.sentAt)), c.tickRate)
		e.wait = max(-e.lead, 0)
	}
	for _, e := range f.entities {
		for range e.lead {
			e.rest()
			f.stepEntity(e)
		}
	}
}

// stepEntities runs the entities' own steps, after the player's.
func (f *forecast) stepEntities() {
	for _, e := range f.entities {
		if e.wait > 0 {
			e.wait--
			continue
		}
		f.stepEntity(e)
		e.endStep()
	}
}

func (f *forecast) stepEntity(e *foreseen) {
	if !e.exists || e.value == nil {
		return
	}
	f.stepping = e
	e.local.load(pointerOf(e.value), &Value{record: e.current}, 0)
	f.client.predictor.runOwnStep(e.value)
	e.local.store(pointerOf(e.value), e.current, nil)
	f.stepping = nil
}

// settle ends a replay that began with the given number of entities, and lets go of those that need no more predicting.
func (f *forecast) settle(rewound int) {
	for _, e := range f.entities[:rewound] {
		e.endCorrection(f.client.pacer.phase)
		if !e.shown {
			clear(e.offset)
		}
	}
	f.entities = slices.DeleteFunc(f.entities, f.release)
}

func (f *forecast) release(e *foreseen) bool {
	c := f.client
	switch {
	case e.touched:
		return false
	case !e.inSnapshot():
		// At rest it goes when the others see it go, as a bomb does with its flames. In flight it must not hang in the air.
		e.exists = e.shown && !e.flying
		return true
	case e.entity.id != c.self && c.predictor.entity != nil && !e.caughtUp():
		return false
	}
	e.entity.foreseen = nil
	return true
}

// caughtUp reports whether interpolation would draw the entity just as prediction does.
func (e *foreseen) caughtUp() bool {
	eased := !slices.ContainsFunc(e.offset, func(offset float64) bool { return offset != 0 })
	still := slices.Equal(e.previous, e.current) && slices.Equal(e.current, e.entity.Latest().record)
	return e.exists && eased && still && float64(e.entity.newest().tick) <= e.entity.client.timeline.drawn
}
