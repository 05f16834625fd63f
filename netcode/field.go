package netcode

import (
	"math"
	"math/bits"
	"reflect"
)

type fieldType uint8

const (
	boolField fieldType = iota
	intField
	longField
	floatField
	stepField
	rangeField
	angleField
	refField
	stringField
	structField
	arrayField
	listField
)

const (
	maxCode  = 1 << 48 // so that the difference of two codes fits a variable-length number
	maxWords = 4096
	maxDepth = 8
	maxName  = 64
)

// A field is one node of a schema.
//
// A value is held as a record: a fixed number of words, one for each number, so that copying and comparing need no
// allocation. A word is the number's code minus the blank code, which makes the blank record all zeros. A string or
// a list is its length followed by room for its largest content, with the unused part zero.
type field struct {
	name string
	shape
	fields []field // of a struct
	elem   *field  // of an array or a list

	at, words int // place in the parent's record, and length
	blank     int64
	width     uint // of a code that is sent whole
	whole     bool
	teleport  float64 // a larger change in one step is a jump; 0 for never
	solid     float64 // the side of the square that the entity blocks while this field is set; 0 for none

	// Set only when the schema was compiled from a Go type.
	path   string // such as "game.Player.Items"
	goType reflect.Type
	goKind reflect.Kind
	offset uintptr
	stride uintptr // between elements
}

// A shape is what travels in a welcome, and so what both ends must agree on.
type shape struct {
	typ                   fieldType
	lerp, cosmetic, owner bool
	wide, signed          bool
	lo, hi                int64
	min, max              float64
	num, den              float64
	size                  int
}

func (f *field) fractional() bool { return f.typ >= floatField && f.typ <= angleField }

// layOut checks a field whose children are laid out, and places them. It returns what is wrong, if anything.
func (f *field) layOut() (problem string) {
	f.words = 1
	switch f.typ {
	case intField, stepField, rangeField, angleField:
		problem = f.layOutCode()
	case floatField:
		if !(f.min <= f.max) || !finite(f.min) || !finite(f.max) || !f.wide && (!single(f.min) || !single(f.max)) {
			return "needs finite limits with min <= max"
		}
		f.blank = f.code(0)
	case stringField, arrayField, listField:
		problem = f.layOutSequence()
	case structField:
		problem = f.layOutStruct()
	default:
	}
	switch {
	case f.words > maxWords:
		return "is too large: a schema holds at most 4096 numbers, with 8 bytes of string counting as one"
	case f.lerp && !f.fractional():
		return "cannot lerp: only floats do"
	}
	return problem
}

func (f *field) layOutCode() (problem string) {
	if f.lo > f.hi || f.lo < -maxCode || f.hi > maxCode {
		return "needs min <= max, within 2^48 steps of zero"
	}
	span := uint64(f.hi - f.lo)
	f.blank = min(max(0, f.lo), f.hi)
	f.width = uint(bits.Len64(span))
	f.whole = f.typ == rangeField || f.typ == angleField || f.typ == intField && span < 256
	switch {
	case f.typ == stepField && !(f.num > 0 && f.den > 0 && finite(f.den) && finite(maxCode*f.num/f.den)):
		return "needs a step above zero"
	case f.typ == rangeField && !(f.min < f.max && finite((f.max-f.min)*maxCode) && f.blank == 0 && f.width <= 32):
		return "needs finite limits with min < max"
	}
	return ""
}

func (f *field) layOutSequence() (problem string) {
	if f.size < 1 || f.size > 8*maxWords {
		return "needs a size from 1 to 32768"
	}
	switch f.typ {
	case stringField:
		f.words = 1 + (f.size+7)/8
	case listField:
		f.words = 1 + f.size*f.elem.words
	default:
		f.words = f.size * f.elem.words
	}
	switch {
	case f.elem != nil && f.elem.owner:
		return "has an owner option below the top level"
	case f.typ == listField && f.elem.lerps():
		return "cannot lerp inside a slice: use an array, or entities"
	}
	return ""
}

func (f *field) layOutStruct() (problem string) {
	f.words = 0
	names := make(map[string]bool, len(f.fields))
	for i := range f.fields {
		member := &f.fields[i]
		if !validName(member.name) || names[member.name] {
			return "has a repeated or invalid field name, " + quote(member.name)
		}
		names[member.name] = true
		member.at = f.words
		f.words += member.words
	}
	return ""
}

// checkNested holds for every struct but the outermost.
func (f *field) checkNested() (problem string) {
	if f.typ == structField && len(f.fields) == 0 {
		return "has no fields to send"
	}
	for i := range f.fields {
		if f.fields[i].owner {
			return "has an owner option below the top level"
		}
	}
	return ""
}

func (f *field) lerps() bool {
	for i := range f.fields {
		if f.fields[i].lerps() {
			return true
		}
	}
	return f.lerp || f.elem != nil && f.elem.lerps()
}

// of returns a struct member's part of the struct's record.
func (f *field) of(record []uint64) []uint64 { return record[f.at : f.at+f.words] }

// elementAt is the place of an element in the record of an array or a list.
func (f *field) elementAt(i int) int { return int(bit(f.typ == listField)) + i*f.elem.words }

func (f *field) element(record []uint64, i int) []uint64 {
	return record[f.elementAt(i):f.elementAt(i+1)]
}

// length counts the elements of an array or a list.
func (f *field) length(record []uint64) int {
	if f.typ == listField {
		return int(record[0])
	}
	return f.size
}

func validName(name string) bool {
	for i, c := range name {
		letter := c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
		if !letter && (i == 0 || c != '_' && (c < '0' || c > '9')) {
			return false
		}
	}
	return name != "" && len(name) <= maxName
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func single(v float64) bool { return float64(float32(v)) == v }
