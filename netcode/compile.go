package netcode

import (
	"maps"
	"math"
	"reflect"
	"sync"
)

const (
	defaultStringBytes = 128
	defaultAngleBits   = 16
	defaultFloatLimit  = 1e15    // keeps huge numbers out of a game's arithmetic
	maxSingleCode      = 1 << 22 // beyond it a float32 cannot tell neighbouring codes apart
)

// compiled lets every room and every bot share one layout for each type.
var compiled struct {
	sync.Mutex
	layouts map[reflect.Type]*layout
}

// compile reads a struct type's tags, once.
func compile(t reflect.Type) (*layout, error) {
	compiled.Lock()
	defer compiled.Unlock()
	if l := compiled.layouts[t]; l != nil {
		return l, nil
	}
	if t.Kind() != reflect.Struct {
		return nil, &detailed{errBadType, t.String() + " is not a struct"}
	}
	root, err := compileField(t, t.String(), parseTags(""), 0)
	if err != nil {
		return nil, err
	}
	if compiled.layouts == nil {
		compiled.layouts = map[reflect.Type]*layout{}
	}
	l := newLayout(root)
	if problem := l.findSolid(); problem != "" {
		return nil, &detailed{errBadType, t.String() + " " + problem}
	}
	compiled.layouts[t] = l
	return l, nil
}

func compileField(t reflect.Type, path string, tag *tags, depth int) (f field, err error) {
	f.path = path
	f.goType = t
	f.goKind = t.Kind()
	if depth > maxDepth {
		return f, &detailed{errBadType, path + " is nested more than 8 deep"}
	}
	switch f.goKind {
	case reflect.Struct:
		f.typ = structField
		err = f.compileMembers(t, path, 0, tag, depth)
	case reflect.Array, reflect.Slice:
		err = f.compileElements(path, tag, depth)
	case reflect.Bool:
	case reflect.String:
		f.typ = stringField
		f.size = int(tag.integer("bytes", defaultStringBytes, 1, 8*(maxWords-1)))
	case reflect.Float32, reflect.Float64:
		f.compileFloat(tag)
	default:
		f.compileInteger(tag)
	}
	if err != nil {
		return f, err
	}
	if tag.end() == "" {
		tag.fail(f.layOut())
	}
	if depth > 0 {
		tag.fail(f.checkNested())
	}
	if tag.problem != "" {
		return f, &detailed{errBadType, path + " " + tag.problem}
	}
	return f, nil
}

// compileMembers adds a struct's fields, with those of embedded structs in line. The options left on the struct's own
// tag pass to its untagged floats.
func (f *field) compileMembers(t reflect.Type, path string, base uintptr, outer *tags, depth int) error {
	inherited := maps.Clone(outer.options)
	for i := range t.NumField() {
		member := t.Field(i)
		text, tagged := member.Tag.Lookup("net")
		kind := member.Type.Kind()
		embedded := member.Anonymous && kind == reflect.Struct
		if tagged && text != "-" && !member.IsExported() && !embedded {
			return &detailed{errBadType, path + "." + member.Name + " has a tag but is not exported"}
		}
		if text == "-" || !member.IsExported() && !embedded {
			continue
		}
		tag := parseTags(text)
		if !tagged && (kind == reflect.Float32 || kind == reflect.Float64) {
			maps.Copy(tag.options, inherited)
			clear(outer.options)
		}
		add := f.compileMember
		if embedded {
			add = f.compileEmbedded
		}
		if err := add(member, path+"."+member.Name, base, tag, depth); err != nil {
			return err
		}
	}
	return nil
}

func (f *field) compileEmbedded(member reflect.StructField, path string, base uintptr, tag *tags, depth int) error {
	first := len(f.fields)
	owner := tag.flag("owner")
	cosmetic := tag.flag("cosmetic")
	if err := f.compileMembers(member.Type, path, base+member.Offset, tag, depth); err != nil {
		return err
	}
	if problem := tag.end(); problem != "" {
		return &detailed{errBadType, path + " " + problem}
	}
	for i := first; i < len(f.fields); i++ {
		f.fields[i].owner = f.fields[i].owner || owner
		f.fields[i].cosmetic = f.fields[i].cosmetic || cosmetic
	}
	return nil
}

func (f *field) compileMember(member reflect.StructField, path string, base uintptr, tag *tags, depth int) error {
	name, named := tag.take("name")
	if !named {
		name = wireName(member.Name)
	}
	owner := tag.flag("owner")
	cosmetic := tag.flag("cosmetic")
	solid := tag.solidSize()
	child, err := compileField(member.Type, path, tag, depth+1)
	if solid > 0 && depth > 0 && err == nil {
		err = &detailed{errBadType, path + " has the solid option, which only fields at the top level can"}
	}
	child.solid = solid
	child.name = name
	child.owner = owner
	child.cosmetic = cosmetic
	child.offset = base + member.Offset
	f.fields = append(f.fields, child)
	return err
}

func (f *field) compileElements(path string, tag *tags, depth int) error {
	if f.goKind == reflect.Array {
		f.typ = arrayField
		f.size = f.goType.Len()
	} else {
		f.typ = listField
		f.size = int(tag.integer("len", 0, 1, maxWords-1))
	}
	elem, err := compileField(f.goType.Elem(), path, tag, depth+1)
	f.elem = &elem
	f.stride = f.goType.Elem().Size()
	return err
}

func (f *field) compileInteger(tag *tags) {
	f.typ = intField
	switch f.goKind {
	case reflect.Int8, reflect.Int16, reflect.Int32:
		f.lo, f.hi = -1<<(f.goType.Bits()-1), 1<<(f.goType.Bits()-1)-1
	case reflect.Uint8, reflect.Uint16, reflect.Uint32:
		f.hi = 1<<f.goType.Bits() - 1
	case reflect.Int, reflect.Int64:
		f.lo, f.hi = -maxCode, maxCode
	case reflect.Uint, reflect.Uint64:
		f.hi = maxCode
	default:
		tag.fail("has the type " + f.goType.String() + ", which cannot be sent; leave it out with `net:\"-\"`")
	}
	limited := tag.has("min") || tag.has("max")
	switch {
	case f.goType == reflect.TypeFor[ID]():
		f.shape = shape{typ: refField}
	case !limited && (f.goKind == reflect.Int64 || f.goKind == reflect.Uint64):
		f.shape = shape{typ: longField, signed: f.goKind == reflect.Int64}
	default:
		f.lo, f.hi = tag.integer("min", f.lo, f.lo, f.hi), tag.integer("max", f.hi, f.lo, f.hi)
	}
}

func (f *field) compileFloat(tag *tags) {
	codeLimit := float64(maxCode)
	bitLimit := int64(32)
	if f.goKind == reflect.Float32 {
		codeLimit = maxSingleCode
		bitLimit = 22
	}
	f.lerp = tag.flag("lerp")
	if f.lerp {
		f.teleport = tag.number("teleport", 0)
		if f.teleport < 0 {
			tag.fail("needs a teleport distance above zero")
		}
	}
	switch {
	case tag.flag("angle"):
		f.setAngle(uint(tag.integer("bits", defaultAngleBits, 2, bitLimit)))
	case tag.has("step"):
		f.compileStep(tag, codeLimit)
	case tag.has("bits"):
		if !tag.has("min") || !tag.has("max") {
			tag.fail("has bits, which needs min and max, or angle")
		}
		f.setRange(tag.number("min", 0), tag.number("max", 0), uint(tag.integer("bits", 0, 2, bitLimit)))
	default:
		f.typ = floatField
		f.wide = f.goKind == reflect.Float64
		f.min, f.max = tag.number("min", -defaultFloatLimit), tag.number("max", defaultFloatLimit)
		if !f.wide {
			f.min, f.max = float64(float32(f.min)), float64(float32(f.max))
		}
	}
}

func (f *field) setAngle(bits uint) {
	f.typ = angleField
	f.lo = 1 - 1<<(bits-1)
	f.hi = 1 << (bits - 1)
}

// setRange shares the levels between the two sides of zero, so that zero and both ends are exact.
func (f *field) setRange(from, to float64, bits uint) {
	f.typ = rangeField
	f.min = from
	f.max = to
	levels := int64(1)<<bits - 1
	switch {
	case from >= 0:
		f.hi = levels
	case to <= 0:
		f.lo = -levels
	default:
		levels-- // an even number of intervals keeps a symmetric range symmetric
		f.hi = int64(clamp(round(float64(to/(to-from)*float64(levels))), 1, float64(levels-1)))
		f.lo = f.hi - levels
	}
}

func (f *field) compileStep(tag *tags, codeLimit float64) {
	f.typ = stepField
	f.num, f.den = tag.fraction("step", 1)
	// As 1/10 rather than 0.1, the third step is 0.3 rather than 0.30000000000000004.
	if inverse := f.den / f.num; inverse >= 1 && inverse == math.Trunc(inverse) {
		f.num, f.den = 1, inverse
	}
	limit := func(key string, fallback float64) int64 {
		if !tag.has(key) {
			return int64(fallback)
		}
		steps := tag.number(key, 0) * f.den / f.num
		if !(math.Abs(steps) <= codeLimit) || math.Abs(steps-round(steps)) > 1e-6 {
			tag.fail("needs " + key + " to be a multiple of its step that its type can hold exactly")
		}
		return int64(round(steps))
	}
	f.lo, f.hi = limit("min", -codeLimit), limit("max", codeLimit)
}
