package ecs

import "iter"

// World holds entities and their components. The zero World is empty and ready to use, and must not
// be copied once used.
//
// A World has no locks: one goroutine at a time may use it, or several if they all only read.
// It keeps the memory of its largest population, so that steady churn allocates nothing.
type World struct {
	_       noCopy
	slots   []slot
	free    []uint32 // indexes to reuse, the latest last
	alive   bitset
	living  int
	columns []column

	// version counts the changes that can alter what a query matches.
	version uint64
}

type slot struct {
	generation uint32 // of the living entity, or of the next one
	born       uint64 // the world's version when the entity was created
}

// NewWorld returns an empty world.
func NewWorld() *World { return new(World) }

// Create returns a new entity with no components.
func (w *World) Create() Entity {
	var index uint32
	if last := len(w.free) - 1; last >= 0 {
		index = w.free[last]
		w.free = w.free[:last]
	} else {
		index = uint32(len(w.slots))
		w.slots = append(w.slots, slot{generation: 1})
	}
	w.version++
	w.living++
	w.alive.add(int(index))
	w.slots[index].born = w.version
	return w.entity(int(index))
}

// Destroy removes e and its components, and reports whether e was alive.
func (w *World) Destroy(e Entity) bool {
	if !w.Alive(e) {
		return false
	}
	index := e.Index()
	for _, c := range w.columns {
		if c.owners.has(index) {
			c.store.remove(index)
		}
	}
	w.version++
	w.living--
	w.alive.remove(index)
	w.slots[index].generation++
	// An index whose generations have run out is retired, or old handles would come back to life.
	if w.slots[index].generation != 0 {
		w.free = append(w.free, uint32(index))
	}
	return true
}

// Alive reports whether e has been created and not yet destroyed.
func (w *World) Alive(e Entity) bool {
	return w.alive.has(e.Index()) && w.slots[e.Index()].generation == e.generation()
}

// Len returns the number of living entities.
func (w *World) Len() int { return w.living }

// Entities visits every entity that passes the filters. It follows the rules of [Query].
func (w *World) Entities(filters ...Filter) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		cur := newCursor(w, filters, &w.alive)
		for cur.ready() || cur.refill() {
			if !yield(w.entity(cur.pop())) {
				return
			}
		}
	}
}

func (w *World) entity(index int) Entity {
	return newEntity(uint32(index), w.slots[index].generation)
}

// noCopy makes go vet report a copied World.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}
