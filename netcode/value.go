package netcode

import (
	"reflect"
	"unsafe"
)

// A Value is a struct as it travels: an entity's state, an input, an event or the room's state. [Decode] turns it into
// a Go struct, and its methods read it with no Go type. It is a view of its source's memory, valid until that
// [Client] or [Server] is next called to change anything. The zero Value is empty.
type Value struct {
	layout *layout
	record []uint64
	smooth []float64 // if not nil, stands in for the words of lerp fields
}

// Decode writes v to dst, whose type must have the fields and tags of the server's; if not, the error wraps
// [ErrMismatch] and names the field. It reuses dst's slices, and allocates only for a string that changed. It leaves
// dst alone if v is the zero Value, and returns [ErrNoGame].
func Decode[T any](v Value, dst *T) error {
	if v.layout == nil {
		return ErrNoGame
	}
	local, err := v.layout.bind(reflect.TypeFor[T]())
	if err == nil {
		local.load(unsafe.Pointer(dst), &v, 0)
	}
	return err
}

// Number returns the top-level number with the given wire name, such as "x", or 0 if there is none.
func (v Value) Number(name string) float64 {
	if v.layout != nil {
		if f := v.layout.member(name); f.numeric() {
			return v.number(f, f.at)
		}
	}
	return 0
}

// Position returns the numbers named x and y: the struct's own, or those of the first struct in it that has both.
func (v Value) Position() (x, y float64, ok bool) {
	if v.layout == nil || v.layout.x == nil {
		return 0, 0, false
	}
	return v.number(v.layout.x.field, v.layout.x.word), v.number(v.layout.y.field, v.layout.y.word), true
}

// Map copies v into a new map by wire name. Its values are bool, int64, uint64, float64, [ID], string, []any and
// map[string]any.
func (v Value) Map() map[string]any {
	if v.layout == nil {
		return map[string]any{}
	}
	return v.members(&v.layout.field, 0, everything)
}

func (v Value) number(f *field, word int) float64 {
	if f.lerp && v.smooth != nil {
		return v.smooth[word]
	}
	return f.number(v.record[word])
}

func (v Value) members(f *field, word int, which part) map[string]any {
	members := make(map[string]any, len(f.fields))
	for i := range f.fields {
		if member := &f.fields[i]; which.covers(member) {
			members[member.name] = v.boxed(member, word+member.at)
		}
	}
	return members
}

func (v Value) boxed(f *field, word int) any {
	record := v.record[word : word+f.words]
	switch {
	case f.typ == structField:
		return v.members(f, word, everything)
	case f.elem != nil:
		elements := make([]any, f.length(record))
		for i := range elements {
			elements[i] = v.boxed(f.elem, word+f.elementAt(i))
		}
		return elements
	case f.typ == stringField:
		return string(textOf(record))
	case f.typ == boolField:
		return record[0] != 0
	case f.typ == refField:
		return ID(record[0])
	case f.typ == intField || f.signed:
		return int64(record[0]) + f.blank
	case f.typ == longField:
		return record[0]
	}
	return v.number(f, word)
}

// quantize stores a Go value of the layout's own type in scratch's memory.
func quantize[T any](l *layout, v *T, scratch *[]uint64) []uint64 {
	*scratch = resized(*scratch, l.words)
	l.store(unsafe.Pointer(v), *scratch, nil)
	return *scratch
}

// quantizeOutgoing is quantize for what a game gives its server to send, and warns of anything that is cut.
func quantizeOutgoing[T any](s *Server, l *layout, v *T, scratch *[]uint64) []uint64 {
	*scratch = resized(*scratch, l.words)
	l.store(unsafe.Pointer(v), *scratch, s.warnOfCut)
	return *scratch
}
