package ecs

import (
	"iter"
	"reflect"
)

// A Bundle copies several of an entity's components into one struct and back, for code that wants them as one value,
// such as a network layer. Each field of T, named or embedded, stands for the component of its type.
//
// A Bundle has one T, which each Get and each turn of All overwrites, so it allocates nothing. For the same reason
// only one goroutine at a time may use it.
type Bundle[T any] struct {
	world *World
	value T
	parts []bundlePart
}

// A bundlePart ties one field of a bundle's value to the components of its type.
type bundlePart struct {
	field  any    // a pointer to it
	column column // has only its key until some entity has had such a component
}

// NewBundle returns a bundle for w. It panics unless T is a struct whose fields are exported and differ in type.
func NewBundle[T any](w *World) *Bundle[T] {
	b := &Bundle[T]{world: w}
	value := reflect.ValueOf(&b.value).Elem()
	if value.Kind() != reflect.Struct || value.NumField() == 0 {
		panic("ecs: a bundle needs a struct of components, not " + value.Type().String())
	}
	seen := map[reflect.Type]bool{}
	b.parts = make([]bundlePart, value.NumField())
	for i := range b.parts {
		field := value.Type().Field(i)
		if !field.IsExported() || seen[field.Type] {
			panic("ecs: " + value.Type().String() + "." + field.Name + " is unexported, or has the type of an earlier field")
		}
		seen[field.Type] = true
		b.parts[i].field = value.Field(i).Addr().Interface()
		b.parts[i].column.key = reflect.Zero(reflect.PointerTo(field.Type)).Interface()
	}
	return b
}

// Get returns a copy of e's components, or nil if e lacks one or is not alive.
func (b *Bundle[T]) Get(e Entity) *T {
	if !b.matches(e) {
		return nil
	}
	for i := range b.parts {
		b.parts[i].column.store.copyTo(e.Index(), b.parts[i].field)
	}
	return &b.value
}

// Save writes the value that Get or All last gave to e's components. If e lacks one or is not alive, it changes
// nothing and reports false.
func (b *Bundle[T]) Save(e Entity) bool {
	if !b.matches(e) {
		return false
	}
	for i := range b.parts {
		b.parts[i].column.store.copyFrom(e.Index(), b.parts[i].field)
	}
	return true
}

// All visits each entity that has all the components and passes the filters, with a copy as from Get. It follows the
// rules of [Query].
func (b *Bundle[T]) All(filters ...Filter) iter.Seq2[Entity, *T] {
	return func(yield func(Entity, *T) bool) {
		if !b.findColumns() {
			return
		}
		cur := newCursor(b.world, filters, b.parts[0].column.owners)
		for cur.ready() || cur.refill() {
			e := b.world.entity(cur.pop())
			value := b.Get(e)
			if value != nil && !yield(e, value) {
				return
			}
		}
	}
}

func (b *Bundle[T]) matches(e Entity) bool {
	if !b.world.Alive(e) || !b.findColumns() {
		return false
	}
	for i := range b.parts {
		if !b.parts[i].column.owners.has(e.Index()) {
			return false
		}
	}
	return true
}

// findColumns reports whether the world has ever had each of the components.
func (b *Bundle[T]) findColumns() bool {
	for i := range b.parts {
		part := &b.parts[i]
		if part.column.store == nil {
			part.column = b.world.columnOf(part.column.key)
		}
		if part.column.store == nil {
			return false
		}
	}
	return true
}
