package state

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"

	json "github.com/goccy/go-json"
)

// maxDepth stops a slice that holds itself. Pointers add no depth.
const maxDepth = 200

type encoder struct {
	codec    *Codec
	learning bool
	out      []byte
	depth    int

	shared  []reflect.Value // each pointer and map, in the order of its number
	numbers map[identity]int
	paths   []string // by which each was first reached
	spans   []span
}

type identity struct {
	address uintptr
	typ     reflect.Type
}

// A span is the memory of a pointer's target or of a slice.
type span struct {
	start, end uintptr
	pointer    int // its number, or -1 for a slice
}

// Encode returns the same bytes for the same state.
func (c *Codec) Encode(value any) ([]byte, error) {
	e := encoder{codec: c, out: make([]byte, 0, c.size+c.size/8)}
	text, problem := e.document(value)
	if problem != nil {
		return nil, problem
	}
	c.size = len(text)
	return text, nil
}

func (e *encoder) document(value any) ([]byte, *fault) {
	e.write(`{"root":`)
	if f := e.untyped(reflect.ValueOf(value)); f != nil {
		return nil, f
	}
	e.write(`,"shared":[`)
	for i := 0; i < len(e.shared); i++ { //nolint:intrange // the list grows meanwhile
		e.comma(i)
		if f := e.target(e.shared[i]); f != nil {
			return nil, f.within(e.paths[i])
		}
	}
	e.write("]}")
	return e.out, e.checkOverlaps()
}

func (e *encoder) write(text string) { e.out = append(e.out, text...) }

func (e *encoder) comma(i int) {
	if i > 0 {
		e.write(",")
	}
}

// untyped writes what a pointer points to, or else the value itself.
func (e *encoder) untyped(v reflect.Value) *fault {
	if v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	if !v.IsValid() {
		e.write("null")
		return nil
	}
	return e.value(v)
}

func (e *encoder) value(v reflect.Value) *fault {
	switch {
	case v.Kind() == reflect.Bool:
		e.out = strconv.AppendBool(e.out, v.Bool())
	case v.CanInt():
		e.out = strconv.AppendInt(e.out, v.Int(), 10)
	case v.CanUint() && v.Kind() != reflect.Uintptr:
		e.out = strconv.AppendUint(e.out, v.Uint(), 10)
	case v.CanFloat():
		e.float(v.Float())
	case v.Kind() == reflect.String:
		e.text(v.String())
	case e.depth == maxDepth:
		return &fault{problem: "it is nested too deeply"}
	default:
		e.depth++
		f := e.composite(v)
		e.depth--
		return f
	}
	return nil
}

func (e *encoder) composite(v reflect.Value) *fault {
	switch v.Kind() {
	case reflect.Struct:
		return e.structure(addressable(v))
	case reflect.Array:
		return e.list(addressable(v))
	case reflect.Uintptr, reflect.Complex64, reflect.Complex128:
		return e.refuse(v)
	default:
	}
	if v.IsNil() {
		e.write("null")
		return nil
	}
	switch v.Kind() {
	case reflect.Slice:
		e.addSpan(v, v.Len(), -1)
		return e.list(v)
	case reflect.Pointer, reflect.Map:
		e.reference(v)
		return nil
	case reflect.Interface:
		return e.dynamic(v.Elem())
	default:
		return e.refuse(v)
	}
}

func (e *encoder) refuse(v reflect.Value) *fault {
	if e.learning {
		return nil
	}
	return &fault{problem: fmt.Sprintf("a %v cannot be saved; tag its field `save:\"-\"` if the game makes it again", v.Type())}
}

func (e *encoder) float(f float64) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		e.text(strconv.FormatFloat(f, 'g', -1, 64))
		return
	}
	e.out = strconv.AppendFloat(e.out, f, 'g', -1, 64)
}

func (e *encoder) text(s string) {
	if !utf8.ValidString(s) {
		e.bytes([]byte(s))
		return
	}
	quoted, _ := json.Marshal(s) // a string cannot fail
	e.out = append(e.out, quoted...)
}

func (e *encoder) bytes(b []byte) {
	e.write(`{"$bytes":"`)
	e.out = base64.StdEncoding.AppendEncode(e.out, b)
	e.write(`"}`)
}

func (e *encoder) structure(v reflect.Value) *fault {
	p := planOf(v.Type())
	if p.binary {
		b, err := v.Addr().Interface().(binaryCodec).MarshalBinary()
		if err != nil {
			return &fault{problem: err.Error()}
		}
		e.bytes(b)
		return nil
	}
	e.write("{")
	written := 0
	for _, member := range p.fields {
		if e.codec.remade(member.typ) {
			continue
		}
		e.comma(written)
		written++
		e.write(`"`)
		e.write(member.name)
		e.write(`":`)
		known := len(e.shared)
		var f *fault
		if member.untyped {
			f = e.untyped(member.in(v).Elem())
		} else {
			f = e.value(member.in(v))
		}
		if f != nil {
			return f.within("." + member.name)
		}
		for i := known; i < len(e.shared); i++ {
			e.paths[i] = cmp.Or(e.paths[i], v.Type().String()+"."+member.name)
		}
	}
	e.write("}")
	return nil
}

func (e *encoder) list(v reflect.Value) *fault {
	if v.Type().Elem().Kind() == reflect.Uint8 {
		e.bytes(v.Bytes())
		return nil
	}
	e.write("[")
	for i := range v.Len() {
		e.comma(i)
		if f := e.value(v.Index(i)); f != nil {
			return f.within("[" + strconv.Itoa(i) + "]")
		}
	}
	e.write("]")
	return nil
}

func (e *encoder) dynamic(v reflect.Value) *fault {
	if e.outside(v) {
		return nil
	}
	name := v.Type().String()
	if e.learning {
		e.codec.types[name] = v.Type()
	}
	if e.codec.typeNamed(name) != v.Type() {
		return &fault{problem: "an interface holds a " + name + ", but none did when the game began, so it could not be made again"}
	}
	e.write(`{"$type":`)
	e.text(name)
	e.write(`,"$value":`)
	f := e.value(v)
	e.write("}")
	return f
}

// outside writes the name of a pointer that leads out of the state, or reports false.
func (e *encoder) outside(v reflect.Value) bool {
	if v.Kind() != reflect.Pointer || v.IsNil() || e.codec.Name == nil {
		return false
	}
	name, outside := e.codec.Name(v.Interface())
	if outside {
		e.write(`{"$name":`)
		e.text(name)
		e.write("}")
	}
	return outside
}

func (e *encoder) reference(v reflect.Value) {
	if e.outside(v) {
		return
	}
	key := identity{v.Pointer(), v.Type()}
	number, known := e.numbers[key]
	if !known {
		if e.numbers == nil {
			e.numbers = map[identity]int{}
		}
		number = len(e.shared)
		e.numbers[key] = number
		e.shared = append(e.shared, reflect.ValueOf(v.Interface())) // v may be in memory that is reused
		e.paths = append(e.paths, "")
		if v.Kind() == reflect.Pointer {
			e.addSpan(v, 1, number)
		}
	}
	e.write(`{"$ref":`)
	e.out = strconv.AppendInt(e.out, int64(number), 10)
	e.write("}")
}

func (e *encoder) target(v reflect.Value) *fault {
	if v.Kind() == reflect.Pointer {
		return e.value(v.Elem())
	}
	keys, values := e.sortedEntries(v)
	e.write("[")
	for i := range keys {
		e.comma(i)
		e.write("[")
		f := e.value(keys[i])
		e.write(",")
		f = cmp.Or(f, e.value(values[i]))
		e.write("]")
		if f != nil {
			return f.within("[key]")
		}
	}
	e.write("]")
	return nil
}

// sortedEntries orders a map by the text of its keys.
func (e *encoder) sortedEntries(m reflect.Value) (keys, values []reflect.Value) {
	type entry struct {
		text       []byte
		key, value reflect.Value
	}
	entries := make([]entry, 0, m.Len())
	for key, value := range m.Seq2() {
		alone := encoder{codec: e.codec}
		_ = alone.value(key) // the caller meets the same fault
		for _, pointer := range alone.shared {
			alone.out = fmt.Appendf(alone.out, "%016x", pointer.Pointer())
		}
		entries = append(entries, entry{alone.out, key, value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.text, b.text) })
	for _, entry := range entries {
		keys = append(keys, entry.key)
		values = append(values, entry.value)
	}
	return keys, values
}

func (e *encoder) addSpan(v reflect.Value, count, pointer int) {
	size := v.Type().Elem().Size() * uintptr(count)
	if size > 0 {
		e.spans = append(e.spans, span{v.Pointer(), v.Pointer() + size, pointer})
	}
}

// checkOverlaps refuses a pointer to a field or an element, which would come back pointing to a copy.
func (e *encoder) checkOverlaps() *fault {
	slices.SortFunc(e.spans, func(a, b span) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(a.pointer, b.pointer))
	})
	var end uintptr
	for _, s := range e.spans {
		if s.start < end && s.pointer >= 0 {
			return &fault{e.paths[s.pointer], "it points into a slice or struct, and would point to a copy; keep an index in its place"}
		}
		end = max(end, s.end)
	}
	return nil
}
