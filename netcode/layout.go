package netcode

import (
	"reflect"
	"slices"
)

// A layout is a schema with what the steady path needs worked out beforehand. One compiled from a Go type is shared
// and never changes. One read from a welcome belongs to its client.
type layout struct {
	field
	blankRecord []uint64
	leaves      []leaf // numbers, strings and lists: whatever is not a struct or an array
	smoothed    []leaf // those that lerp
	x, y        *leaf  // the position, if there is one
	solidField  *field // the one with the solid option, if any
	private     bool   // some field is for the owner only

	matched []*layout // Go types known to equal this schema of the server's
}

// A leaf is a field with its place in the whole record.
type leaf struct {
	*field
	word   int
	exempt bool // it or something around it is cosmetic
}

func (l leaf) in(record []uint64) []uint64 { return record[l.word : l.word+l.words] }

func newLayout(root field) *layout {
	l := &layout{field: root, blankRecord: make([]uint64, root.words)}
	l.collect(&l.field, 0, false)
	l.findPosition(&l.field, 0)
	l.private = slices.ContainsFunc(l.fields, func(f field) bool { return f.owner })
	return l
}

func (l *layout) collect(f *field, word int, exempt bool) {
	exempt = exempt || f.cosmetic
	switch f.typ {
	case structField:
		for i := range f.fields {
			l.collect(&f.fields[i], word+f.fields[i].at, exempt)
		}
	case arrayField:
		for i := range f.size {
			l.collect(f.elem, word+f.elementAt(i), exempt)
		}
	default:
		l.leaves = append(l.leaves, leaf{f, word, exempt})
		if f.lerp {
			l.smoothed = append(l.smoothed, leaf{f, word, exempt})
		}
	}
}

// findPosition takes the numbers named x and y, of the struct itself or else of the first struct in it that has both.
func (l *layout) findPosition(f *field, word int) {
	x, y := f.member("x"), f.member("y")
	if x.numeric() && y.numeric() {
		l.x, l.y = &leaf{field: x, word: word + x.at}, &leaf{field: y, word: word + y.at}
	}
	for i := 0; l.x == nil && i < len(f.fields); i++ {
		l.findPosition(&f.fields[i], word+f.fields[i].at)
	}
}

func (f *field) member(name string) *field {
	for i := range f.fields {
		if f.fields[i].name == name {
			return &f.fields[i]
		}
	}
	return nil
}

func (f *field) numeric() bool { return f != nil && f.typ >= intField && f.typ <= angleField }

// bind returns the layout of a Go type, if it is the same schema.
func (l *layout) bind(t reflect.Type) (*layout, error) {
	if l.goType == t {
		return l, nil
	}
	for _, local := range l.matched {
		if local.goType == t {
			return local, nil
		}
	}
	local, err := compile(t)
	if err == nil {
		err = local.mismatch(l)
	}
	if err != nil {
		return nil, err
	}
	if l.goType == nil {
		l.matched = append(l.matched, local)
	}
	return local, nil
}

// mispredicted reports whether two records differ in a field that is not cosmetic.
func (l *layout) mispredicted(a, b []uint64) bool {
	for _, leaf := range l.leaves {
		if !leaf.exempt && leaf.differs(leaf.in(a), leaf.in(b)) {
			return true
		}
	}
	return false
}

// differs compares what is not cosmetic, which can also lie inside a list.
func (f *field) differs(a, b []uint64) bool {
	switch {
	case f.cosmetic:
		return false
	case f.typ == structField:
		return slices.ContainsFunc(f.fields, func(m field) bool { return m.differs(m.of(a), m.of(b)) })
	case f.elem != nil:
		for i := range f.length(a) {
			if f.elem.differs(f.element(a, i), f.element(b, i)) {
				return true
			}
		}
		return f.length(a) != f.length(b)
	}
	return !slices.Equal(a, b)
}

// jumped reports whether a field moved further than its teleport option allows for gliding.
func (l *layout) jumped(from, to []uint64) bool {
	for _, f := range l.smoothed {
		if f.teleport > 0 && f.tooFar(f.between(f.number(from[f.word]), f.number(to[f.word]))) {
			return true
		}
	}
	return false
}

func (f *field) tooFar(moved float64) bool { return f.teleport > 0 && max(moved, -moved) > f.teleport }

// blend is a with its lerp fields mixed towards b. It keeps them in smooth, which is as long as a record.
func (l *layout) blend(a, b []uint64, t float64, smooth []float64) Value {
	for _, f := range l.smoothed {
		smooth[f.word] = f.mix(a[f.word], b[f.word], t)
	}
	return Value{l, a, smooth}
}

// resized returns n zero elements, in s's memory if it is large enough.
func resized[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
