package netcode

import (
	"iter"
	"math"
	"reflect"
	"unsafe"
)

// maxSpawns is how many entities one step may spawn.
const maxSpawns = 64

// Context is what a [Step] may know and do besides its state and input. More fields may be added.
//
// Through it a step can edit the map, [Spawn], [Change] and remove entities, [Emit] events, and see what is [Near].
// On the server these simply take effect. A client shows them at once, and takes them back if the server disagrees.
// In a Context that a test has made by hand, they do nothing and find nothing.
type Context[W any] struct {
	// World is the room's own world on the server, and the client's copy of it in prediction. A step may edit it if W has
	// the method Try of gridmap.Map, with which a client takes the edits back.
	World W
	// Tick is the tick that the input runs in. A client can only estimate it, and one tick can run two inputs or none,
	// so predicted state should count steps instead.
	Tick uint64
	// DT is the length of a step in seconds.
	DT float64
	// Replay is set when a client runs an input again. Sounds and other effects belong in steps that are not replays,
	// or better, in listeners to what the step emits.
	Replay bool

	host host
}

// A Step applies one input to one entity. The server and the client's predictor run the same one, and quantise the state
// after it. It must depend on nothing but its arguments, and keep none of them.
type Step[W, S, I any] func(c *Context[W], state *S, input I)

// A host stands behind a Context: a [Stage] on the server, a forecast on a client, or a [Remote].
// Each value is a pointer to the declaration's Go type, which the host may keep.
type host interface {
	self() ID
	solids(area box, groups uint32) []box
	near(kind *declaration, x, y, radius float64) []ID // in rising order, in a slice of their own
	read(kind *declaration, id ID, value any) bool
	spawn(kind anyKind, value any) ID
	change(kind anyKind, id ID, value any)
	remove(id ID)
	emit(event anyEvent, value any)
}

// anyKind and anyEvent let a host use a declaration without knowing its Go type.
type (
	anyKind interface {
		Declaration
		putAny(s *Server, id ID, owner string, value any) *Replica
	}
	anyEvent interface {
		Declaration
		sendAny(s *Server, value any, to []*Peer)
	}
)

func (k *Kind[T]) putAny(s *Server, id ID, owner string, value any) *Replica {
	return k.Put(s, id, owner, value.(*T))
}

func (d *Event[T]) sendAny(s *Server, value any, to []*Peer) { d.Send(s, *value.(*T), to...) }

// A stepper is the state of an entity that has a step of its own. See [Spawn].
type stepper[W any] interface{ Step(c *Context[W]) }

// A trier is a world whose edits can be taken back, as a gridmap.Map's can.
type trier interface {
	Try(change func(), edited func(x, y int, before, after uint8)) (undo func())
}

func pointerOf(value any) unsafe.Pointer { return reflect.ValueOf(value).UnsafePointer() }

// recordOf returns a new record for a pointer to the layout's Go type.
func (l *layout) recordOf(value any) []uint64 {
	record := make([]uint64, l.words)
	l.store(pointerOf(value), record, nil)
	return record
}

// Self returns the id of the entity whose step is running, or 0.
func (c *Context[W]) Self() ID {
	if c.host == nil {
		return 0
	}
	return c.host.self()
}

// Solids returns the left, top, right and bottom of each solid entity but Self that overlaps the area and is in one of
// the groups. Zero means every group. The slice is valid until the next call. Movers and walkers call this for you.
//
// In a player's step an entity is solid both where it is and where that player saw it. So whatever stopped the
// player on its own screen stops it on the server too, and one who follows another is never corrected.
func (c *Context[W]) Solids(left, top, right, bottom float64, groups uint32) [][4]float64 {
	if c.host == nil {
		return nil
	}
	return c.host.solids(box{left, top, right, bottom}, groups)
}

// Occupied reports whether [Context.Solids] finds anything in the cell that holds (x, y). Groups are bits, and zero
// means every group.
func (c *Context[W]) Occupied(x, y float64, groups uint32) bool {
	left, top := math.Floor(x), math.Floor(y)
	return len(c.Solids(left, top, left+1, top+1, groups)) > 0
}

// Remove ends an entity that was made by [Spawn]. An entity's own step may remove Self.
func (c *Context[W]) Remove(id ID) {
	if c.host != nil {
		c.host.remove(id)
	}
}

// Spawn makes an entity, which lasts until it is removed and needs no Put. One that a player's step makes belongs to
// that player, whose client draws it at once; the server's then takes it over, as the same [Entity]. Until then its id is
// a stand-in, so do not keep the id in predicted state. The kind must be one that the server has declared.
//
// If *T has the method Step(*Context[W]), that runs once a tick, and the client runs it ahead of the server. There it can
// only change or remove the entity itself. Whatever else it does happens on the server, and is then sent as usual.
//
// A step may spawn 64 entities. Past that Spawn returns 0, and the server reports an error.
func Spawn[W, T any](c *Context[W], kind *Kind[T], state T) ID {
	if c.host == nil {
		return 0
	}
	return c.host.spawn(kind, &state)
}

// Change replaces the state of an entity that was made by [Spawn], as in pushing or kicking it.
func Change[W, T any](c *Context[W], kind *Kind[T], id ID, state T) {
	if c.host != nil {
		c.host.change(kind, id, &state)
	}
}

// Emit sends an event to those who can see the place of Self, or to all if it has none. The client whose input is
// running hears it at once, and not again from the server.
func Emit[W, T any](c *Context[W], event *Event[T], value T) {
	if c.host != nil {
		c.host.emit(event, &value)
	}
}

// Near iterates, in order of id, over copies of the entities of a kind whose x and y are within a radius. Self is left
// out. A client has only those that it is sent, as of its newest snapshot and with what it has predicted since.
// The loop may spawn, change and remove entities. An edit to a copy, also to a slice in it, needs a call to [Change].
func Near[W, T any](c *Context[W], kind *Kind[T], x, y, radius float64) iter.Seq2[ID, T] {
	return func(yield func(ID, T) bool) {
		if c.host == nil {
			return
		}
		for _, id := range c.host.near(&kind.declaration, x, y, radius) {
			var state T
			if c.host.read(&kind.declaration, id, &state) && !yield(id, state) {
				return
			}
		}
	}
}

// All is [Near] for every entity of a kind, also of one that has no position.
func All[W, T any](c *Context[W], kind *Kind[T]) iter.Seq2[ID, T] {
	return Near(c, kind, 0, 0, math.Inf(1))
}

// within is Near's test.
func within(v Value, x, y, radius float64) bool {
	atX, atY, placed := v.Position()
	dx, dy := atX-x, atY-y
	return math.IsInf(radius, 1) || placed && math.Sqrt(float64(dx*dx)+float64(dy*dy)) <= radius
}
