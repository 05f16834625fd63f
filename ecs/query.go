package ecs

import "iter"

// Query visits each entity that has a component of type A and passes the filters, in order of
// [Entity.Index]. The pointers are those that [Get] returns.
//
// The loop's body may change the world, run other queries and break. Changes take effect at once:
//
//   - An entity is visited if it matches when its turn comes, and never twice. One that is destroyed
//     or stops matching before its turn is skipped.
//   - An entity created during the loop is not visited by that loop.
//
// Ranging directly over the call allocates nothing, because the compiler inlines it. Keeping the
// iterator in a field or passing it on works, but can move the loop's variables to the heap.
func Query[A any](w *World, filters ...Filter) iter.Seq2[Entity, *A] {
	return func(yield func(Entity, *A) bool) {
		a := findStore[A](w)
		if a == nil {
			return
		}
		cur := newCursor(w, filters, &a.owners)
		for cur.ready() || cur.refill() {
			i := cur.pop()
			if !yield(w.entity(i), a.at(i)) {
				return
			}
		}
	}
}

// Query2 is [Query] for the entities that have two given components.
func Query2[A, B any](w *World, filters ...Filter) iter.Seq2[Entity, Row2[A, B]] {
	return func(yield func(Entity, Row2[A, B]) bool) {
		a := findStore[A](w)
		b := findStore[B](w)
		if a == nil || b == nil {
			return
		}
		cur := newCursor(w, filters, &a.owners, &b.owners)
		for cur.ready() || cur.refill() {
			i := cur.pop()
			if !yield(w.entity(i), Row2[A, B]{a.at(i), b.at(i)}) {
				return
			}
		}
	}
}

// Query3 is [Query] for the entities that have three given components.
func Query3[A, B, C any](w *World, filters ...Filter) iter.Seq2[Entity, Row3[A, B, C]] {
	return func(yield func(Entity, Row3[A, B, C]) bool) {
		a := findStore[A](w)
		b := findStore[B](w)
		c := findStore[C](w)
		if a == nil || b == nil || c == nil {
			return
		}
		cur := newCursor(w, filters, &a.owners, &b.owners, &c.owners)
		for cur.ready() || cur.refill() {
			i := cur.pop()
			if !yield(w.entity(i), Row3[A, B, C]{a.at(i), b.at(i), c.at(i)}) {
				return
			}
		}
	}
}

// Query4 is [Query] for the entities that have four given components.
func Query4[A, B, C, D any](w *World, filters ...Filter) iter.Seq2[Entity, Row4[A, B, C, D]] {
	return func(yield func(Entity, Row4[A, B, C, D]) bool) {
		a := findStore[A](w)
		b := findStore[B](w)
		c := findStore[C](w)
		d := findStore[D](w)
		if a == nil || b == nil || c == nil || d == nil {
			return
		}
		cur := newCursor(w, filters, &a.owners, &b.owners, &c.owners, &d.owners)
		for cur.ready() || cur.refill() {
			i := cur.pop()
			if !yield(w.entity(i), Row4[A, B, C, D]{a.at(i), b.at(i), c.at(i), d.at(i)}) {
				return
			}
		}
	}
}
