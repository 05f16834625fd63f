package state

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"reflect"
	"strconv"

	json "github.com/goccy/go-json"
)

// A Document is saved state that is being read.
type Document struct {
	// InPlace is a pointer or map of the program's that is filled where it is, since functions may have captured it.
	// Any other is replaced, since other games may share it.
	InPlace any
	// Added reports whether a struct had a field that the document lacks. Such a field keeps its value.
	Added bool
	// Gone counts the pointers for which Find had nothing. A map loses an entry that has one as its key.
	Gone int

	codec   *Codec
	root    any
	shared  []any
	made    map[int]reflect.Value // by number
	pending []func() *fault       // fill those that are made, so that a long chain needs no deep stack
}

// Open parses what Encode wrote.
func (c *Codec) Open(text []byte) (*Document, error) {
	var parsed struct {
		Root   any   `json:"root"`
		Shared []any `json:"shared"`
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&parsed)
	if err != nil {
		return nil, fmt.Errorf("the saved state is not JSON: %w", err)
	}
	return &Document{codec: c, root: parsed.Root, shared: parsed.Shared, made: map[int]reflect.Value{}}, nil
}

// Read fills what into points to. A field tagged `save:"untyped"` gets a func(into any) error that reads its value.
func (d *Document) Read(into any) error { return d.read(d.root, into) }

// Forget lets the document be read again, into other values.
func (d *Document) Forget() {
	clear(d.made)
	d.Gone = 0
}

func (d *Document) read(saved, into any) error {
	v := reflect.ValueOf(into)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		return errors.New("saved state must be read into a pointer")
	}
	f := d.value(saved, v.Elem()).within(v.Type().Elem().String())
	for f == nil && len(d.pending) > 0 {
		fill := d.pending[0]
		d.pending = d.pending[1:]
		f = fill()
	}
	if f != nil {
		return f
	}
	return nil
}

func mismatch(saved any, v reflect.Value) *fault {
	return &fault{problem: fmt.Sprintf("%.40s was saved, which is no %v", fmt.Sprint(saved), v.Type())}
}

func (d *Document) value(saved any, v reflect.Value) *fault {
	if saved == nil {
		v.SetZero()
		return nil
	}
	object, _ := saved.(map[string]any)
	if name, outside := object["$name"].(string); outside {
		return d.outside(name, v)
	}
	if text, binary := object["$bytes"].(string); binary {
		return setBytes(text, v)
	}
	switch list, isList := saved.([]any); {
	case v.Kind() == reflect.Interface:
		return d.dynamic(object, v)
	case object["$ref"] != nil:
		return d.reference(object["$ref"], v)
	case v.Kind() == reflect.Struct && object != nil:
		return d.structure(object, v)
	case isList && (v.Kind() == reflect.Slice || v.Kind() == reflect.Array):
		return d.list(list, v)
	case !setScalar(saved, v):
		return mismatch(saved, v)
	}
	return nil
}

// setScalar lets a number change its type, if it fits.
func setScalar(saved any, v reflect.Value) bool {
	number, _ := saved.(json.Number)
	text, isText := saved.(string)
	switch truth, isBool := saved.(bool); {
	case isBool && v.Kind() == reflect.Bool:
		v.SetBool(truth)
	case isText && v.Kind() == reflect.String:
		v.SetString(text)
	case v.CanInt():
		n, err := strconv.ParseInt(string(number), 10, v.Type().Bits())
		v.SetInt(n)
		return err == nil
	case v.CanUint():
		n, err := strconv.ParseUint(string(number), 10, v.Type().Bits())
		v.SetUint(n)
		return err == nil
	case v.CanFloat():
		f, err := strconv.ParseFloat(string(number)+text, v.Type().Bits()) // NaN and the infinities are text
		v.SetFloat(f)
		return err == nil
	default:
		return false
	}
	return true
}

func setBytes(text string, v reflect.Value) *fault {
	b, err := base64.StdEncoding.DecodeString(text)
	switch kind := v.Kind(); {
	case err != nil:
	case kind == reflect.String:
		v.SetString(string(b))
	case kind == reflect.Struct && planOf(v.Type()).binary:
		v.SetZero()
		err = v.Addr().Interface().(binaryCodec).UnmarshalBinary(b)
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		v.SetBytes(b)
	case kind == reflect.Array && v.Type().Elem().Kind() == reflect.Uint8:
		copy(v.Bytes(), b)
	default:
		return mismatch("a list of bytes", v)
	}
	if err != nil {
		return &fault{problem: err.Error()}
	}
	return nil
}

func (d *Document) structure(object map[string]any, v reflect.Value) *fault {
	for _, member := range planOf(v.Type()).fields {
		if d.codec.remade(member.typ) {
			continue
		}
		saved, found := object[member.name]
		if !found {
			d.Added = true
			continue
		}
		if member.untyped {
			member.in(v).Set(reflect.ValueOf(func(into any) error { return d.read(saved, into) }))
			continue
		}
		if f := d.value(saved, member.in(v)); f != nil {
			return f.within("." + member.name)
		}
	}
	return nil
}

// list starts each element from the program's, if it has one. An array that has shrunk loses its last.
func (d *Document) list(list []any, v reflect.Value) *fault {
	if v.Kind() == reflect.Slice {
		fresh := reflect.MakeSlice(v.Type(), len(list), len(list))
		reflect.Copy(fresh, v)
		v.Set(fresh)
	}
	for i := range min(len(list), v.Len()) {
		if f := d.value(list[i], v.Index(i)); f != nil {
			return f.within("[" + strconv.Itoa(i) + "]")
		}
	}
	return nil
}

func (d *Document) outside(name string, v reflect.Value) *fault {
	found := reflect.ValueOf(d.codec.Find(name))
	switch {
	case !found.IsValid():
		d.Gone++
		v.SetZero()
	case found.Type().AssignableTo(v.Type()):
		v.Set(found)
	default:
		return mismatch(name, v)
	}
	return nil
}

// dynamic falls back on the type that the interface holds, so that the program may rename it.
func (d *Document) dynamic(object map[string]any, v reflect.Value) *fault {
	name, typed := object["$type"].(string)
	t := d.codec.typeNamed(name)
	if t == nil && !v.IsNil() {
		t = v.Elem().Type()
	}
	if !typed || t == nil || !t.AssignableTo(v.Type()) {
		return &fault{problem: fmt.Sprintf("it held a %.60q, which this program cannot put there", name)}
	}
	held := reflect.New(t).Elem()
	if !v.IsNil() && v.Elem().Type() == t {
		held.Set(v.Elem())
	}
	f := d.value(object["$value"], held)
	v.Set(held)
	return f
}

func (d *Document) reference(saved any, v reflect.Value) *fault {
	number, err := strconv.Atoi(fmt.Sprint(saved))
	if err != nil || number < 0 || number >= len(d.shared) || v.Kind() != reflect.Pointer && v.Kind() != reflect.Map {
		return mismatch("a pointer or map", v)
	}
	made, known := d.made[number]
	if !known {
		made = d.makeShared(d.shared[number], v)
		d.made[number] = made
	}
	if !made.Type().AssignableTo(v.Type()) {
		return mismatch(made.Type(), v)
	}
	v.Set(made)
	return nil
}

// makeShared returns a pointer or map, which is filled later. It starts from a copy of what v has.
func (d *Document) makeShared(saved any, v reflect.Value) (made reflect.Value) {
	old := reflect.ValueOf(v.Interface())
	own := reflect.ValueOf(d.InPlace)
	switch {
	case own.IsValid() && own.Type() == v.Type() && !v.IsNil() && own.Pointer() == v.Pointer():
		made = old
		d.InPlace = nil
	case v.Kind() == reflect.Map:
		made = reflect.MakeMap(v.Type())
	default:
		made = reflect.New(v.Type().Elem())
		if !old.IsNil() {
			made.Elem().Set(old.Elem())
		}
	}
	d.pending = append(d.pending, func() *fault {
		if made.Kind() == reflect.Map {
			return d.entries(saved, old, made).within(made.Type().String())
		}
		return d.value(saved, made.Elem()).within(made.Type().Elem().String())
	})
	return made
}

func (d *Document) entries(saved any, old, m reflect.Value) *fault {
	list, isList := saved.([]any)
	if !isList {
		return mismatch(saved, m)
	}
	filled := reflect.MakeMap(m.Type()) // m may be old
	for _, item := range list {
		pair, _ := item.([]any)
		if len(pair) != 2 {
			return mismatch(saved, m)
		}
		key := reflect.New(m.Type().Key()).Elem()
		gone := d.Gone
		if f := d.value(pair[0], key); f != nil {
			return f.within("[key]")
		}
		if d.Gone > gone {
			continue
		}
		value := reflect.New(m.Type().Elem()).Elem()
		if before := old.MapIndex(key); before.IsValid() {
			value.Set(before)
		}
		if f := d.value(pair[1], value); f != nil {
			return f.within("[key]")
		}
		filled.SetMapIndex(key, value)
	}
	m.Clear()
	for key, value := range filled.Seq2() {
		m.SetMapIndex(key, value)
	}
	return nil
}
