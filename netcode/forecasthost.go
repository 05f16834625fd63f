package netcode

import "slices"

// This file is the client's host: what a step's Context does in prediction.

func (f *forecast) self() ID {
	if f.stepping != nil {
		return f.stepping.entity.id
	}
	return f.client.self
}

// present calls visit for each entity but Self that exists after the inputs that have been run.
func (f *forecast) present(visit func(e *Entity)) {
	self := f.self()
	for _, e := range f.client.known {
		if e.id != self && !e.hidden() {
			visit(e)
		}
	}
	for _, e := range f.entities {
		if e.entity.id != self && e.exists && !e.inSnapshot() {
			visit(e.entity)
		}
	}
}

func (f *forecast) solids(area box, groups uint32) []box {
	f.boxes = f.boxes[:0]
	f.present(func(e *Entity) {
		if s := solidOf(e.id, e.Predicted()); s.blocks(area, groups) {
			f.boxes = append(f.boxes, s.box)
		}
	})
	if f.stepping != nil {
		return f.boxes
	}
	var seen solidFrame
	for _, frame := range f.seen {
		if frame.tick <= f.drawn {
			seen = frame
		}
	}
	for _, s := range seen.solids {
		if s.id == f.client.self || !s.blocks(area, groups) {
			continue
		}
		// What the player has pushed since, it saw in its new place.
		e := f.find(s.id)
		if f.changed[s.id] <= seen.tick && (e == nil || !e.touched) {
			f.boxes = append(f.boxes, s.box)
		}
	}
	return f.boxes
}

// theirs returns the server's declaration that matches a local one, or nil after noting the error.
func (f *forecast) theirs(local *declaration) *declaration {
	i, err := f.client.find(local)
	if err != nil {
		f.err = err
		return nil
	}
	return f.client.declared[local.role][i]
}

func (f *forecast) near(local *declaration, x, y, radius float64) (ids []ID) {
	kind := f.theirs(local)
	f.present(func(e *Entity) {
		if e.kind == kind && within(e.Predicted(), x, y, radius) {
			ids = append(ids, e.id)
		}
	})
	slices.Sort(ids)
	return ids
}

func (f *forecast) read(local *declaration, id ID, value any) bool {
	e := f.client.Entity(id)
	if e == nil || e.hidden() {
		return false
	}
	state := e.Predicted()
	local.layout.load(pointerOf(value), &state, 0)
	return true
}

func (f *forecast) spawn(local anyKind, value any) ID {
	kind := f.theirs(local.declared())
	if kind == nil || f.stepping != nil || f.spawns == maxSpawns {
		return 0
	}
	e := f.predictSpawn(kind, local.declared().layout.recordOf(value))
	f.spawns++
	e.value = value
	e.local = local.declared().layout
	f.touch(e, causedSpawn)
	return e.entity.id
}

func (f *forecast) change(local anyKind, id ID, value any) {
	entity := f.client.Entity(id)
	if f.stepping != nil || entity == nil || entity.kind != f.theirs(local.declared()) {
		return
	}
	e := f.predictChange(id)
	if e != nil {
		e.value = value
		e.local = local.declared().layout
		e.local.store(pointerOf(value), e.current, nil)
		f.touch(e, causedChange)
	}
}

func (f *forecast) remove(id ID) {
	if f.stepping != nil {
		f.stepping.exists = f.stepping.exists && id != f.stepping.entity.id
		return
	}
	e := f.predictChange(id)
	if e != nil {
		e.exists = false
		f.touch(e, causedChange)
	}
}

func (f *forecast) touch(e *foreseen, what cause) {
	e.touched = true
	e.wait = 0
	f.effects = append(f.effects, effect{f.input, what, e.entity.kind, e})
}

func (f *forecast) emit(local anyEvent, value any) {
	of := f.theirs(local.declared())
	if of == nil || f.stepping != nil {
		return
	}
	emitted := effect{input: f.input, what: causedEvent, of: of}
	f.effects = append(f.effects, emitted)
	// One that only a replay emits is heard when the server sends it.
	if !f.replay {
		f.heard = append(f.heard, emitted)
		f.unheard = append(f.unheard, event{of, local.declared().layout.recordOf(value)})
	}
}
