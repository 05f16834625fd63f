package netcode

import (
	"reflect"
	"unsafe"
)

// A Schema is what the `net` tags of the struct T say; the package overview lists them. It is safe for concurrent
// use. A game needs one only to check or convert values by hand, as when a step runs in WebAssembly.
//
// The zero Schema works, but panics on a bad tag where [NewSchema] returns an error.
type Schema[T any] struct{ layout *layout }

// NewSchema reads T's tags. The error names the field that is wrong.
func NewSchema[T any]() (Schema[T], error) {
	l, err := compile(reflect.TypeFor[T]())
	return Schema[T]{l}, err
}

func (s Schema[T]) compiled() *layout {
	if s.layout != nil {
		return s.layout
	}
	l, err := compile(reflect.TypeFor[T]())
	if err != nil {
		panic(err)
	}
	return l
}

// Snap changes v to exactly what a client would receive: numbers are clamped and quantised, NaN becomes zero, and
// strings and slices are cut to their limits.
func (s Schema[T]) Snap(v *T) { s.compiled().snap(unsafe.Pointer(v), true) }

// Append adds v to buf as a full value of the binary protocol, owner fields included.
func (s Schema[T]) Append(buf []byte, v *T) []byte {
	var scratch []uint64
	w := bitWriter{buf: buf}
	l := s.compiled()
	l.writeFull(&w, quantize(l, v, &scratch))
	return w.finish()
}

// Parse reads what Append wrote. On an error, which wraps [ErrMalformed], v is unchanged.
func (s Schema[T]) Parse(data []byte, v *T) error {
	var scratch []uint64
	r := bitReader{data: data}
	value := s.compiled().readFull(&r, &scratch)
	if err := r.end(); err != nil {
		return err
	}
	return Decode(value, v)
}
