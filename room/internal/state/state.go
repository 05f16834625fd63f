// Package state writes any plain Go data as JSON, and reads it into types that may have changed since.
//
// A JSON library would not do. It leaves out unexported fields without a word, has no NaN and no struct keys, and
// makes two values of one that two pointers share. Here whatever cannot come back as it was is an error that names
// the field. docs/checkpoint-format.md specifies the text.
package state

import (
	"encoding"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"time"
	"unsafe"
)

// A Codec serves one game. It is not safe for concurrent use.
type Codec struct {
	// Name gives a name to a pointer that leads out of the state, such as to a player, and Find is its reverse.
	// The pointer is nil if Find returns nil.
	Name func(pointer any) (name string, outside bool)
	Find func(name string) any
	// Remade reports whether a field of this type is left as the program has made it, like one tagged `save:"-"`.
	Remade func(t reflect.Type) bool

	types map[string]reflect.Type // that an interface may hold, beside the usual ones
	size  int                     // of the last document
}

// usualTypes may be in an interface with no Learn.
var usualTypes = typesByName(
	false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
	float32(0), 0.0, []byte{}, []string{}, []int{}, []float64{}, []any{}, map[string]any{},
	time.Time{}, time.Duration(0), &rand.PCG{}, &rand.ChaCha8{},
)

func typesByName(values ...any) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, value := range values {
		types[reflect.TypeOf(value).String()] = reflect.TypeOf(value)
	}
	return types
}

func (c *Codec) typeNamed(name string) reflect.Type {
	if t := c.types[name]; t != nil {
		return t
	}
	return usualTypes[name]
}

// Learn notes the types that value's interfaces hold. Only those can be saved, since nothing can make a Go type from
// its name. Call it on the state of a game that has just been made.
func (c *Codec) Learn(value any) {
	if c.types == nil {
		c.types = map[string]reflect.Type{}
	}
	e := encoder{codec: c, learning: true}
	_, _ = e.document(value) // Encode reports the same
}

// A fault is an error that gathers its path on the way out.
type fault struct {
	path    string
	problem string
}

func (f *fault) Error() string { return f.path + ": " + f.problem }

func (f *fault) within(step string) *fault {
	const longest = 300
	if f != nil && len(f.path) < longest {
		f.path = step + f.path
	}
	return f
}

// A plan is what reflection says about a struct or other named type.
type plan struct {
	fields []field
	binary bool // it has MarshalBinary and UnmarshalBinary of its own
}

type field struct {
	name    string
	index   int
	typ     reflect.Type
	untyped bool // an `any` whose type the reader chooses
}

type binaryCodec interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

var plans sync.Map // of *plan, by reflect.Type

func planOf(t reflect.Type) *plan {
	if known, ok := plans.Load(t); ok {
		return known.(*plan)
	}
	p := &plan{binary: hasBinaryCodec(t)}
	for i := range t.NumField() {
		f := t.Field(i)
		if f.Anonymous && hasBinaryCodec(f.Type) {
			p.binary = false // the methods may be the embedded field's, and would lose the others
		}
		tag := f.Tag.Get("save")
		if tag != "-" && f.Name != "_" && !slices.Contains(locks, f.Type) {
			p.fields = append(p.fields, field{name: f.Name, index: i, typ: f.Type, untyped: tag == "untyped"})
		}
	}
	plans.Store(t, p)
	return p
}

var locks = []reflect.Type{reflect.TypeFor[sync.Mutex](), reflect.TypeFor[sync.RWMutex]()}

func hasBinaryCodec(t reflect.Type) bool {
	codec := reflect.TypeFor[binaryCodec]()
	return t.Implements(codec) || reflect.PointerTo(t).Implements(codec)
}

func (c *Codec) remade(t reflect.Type) bool { return c.Remade != nil && c.Remade(t) }

// in returns the field of an addressable struct, to read and set whether or not it is exported.
func (f field) in(v reflect.Value) reflect.Value {
	member := v.Field(f.index)
	if member.CanSet() {
		return member
	}
	return reflect.NewAt(f.typ, unsafe.Pointer(member.UnsafeAddr())).Elem()
}

// addressable returns v, or a copy of it that has an address.
func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}
