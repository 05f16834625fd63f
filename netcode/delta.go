package netcode

import (
	"math"
	"slices"
)

// A part selects top-level fields by their owner option.
type part uint8

const (
	everything part = iota
	public
	private
)

func (p part) covers(f *field) bool { return p == everything || f.owner == (p == private) }

// writeMembers writes a struct's delta, and reports whether anything in it changed.
func (f *field) writeMembers(w *bitWriter, from, to []uint64, which part) (changed bool) {
	for i := range f.fields {
		member := &f.fields[i]
		if !which.covers(member) {
			continue
		}
		memberChanged := member.writeChange(w, member.of(from), member.of(to))
		changed = changed || memberChanged
	}
	return changed
}

func (f *field) writeChange(w *bitWriter, from, to []uint64) (changed bool) {
	changed = !slices.Equal(from, to)
	w.flag(changed)
	if !changed {
		return false
	}
	code := int64(to[0]) + f.blank
	switch {
	case f.whole:
		w.bits(uint64(code-f.lo), f.width)
	case f.typ == stepField:
		w.svar(int64(to[0]-from[0]), 7)
	case f.typ == intField:
		w.svar(int64(to[0]-from[0]), 4)
	case f.typ == longField || f.wide:
		w.bits(uint64(code), 64)
	case f.typ == floatField:
		w.bits(uint64(math.Float32bits(float32(f.number(to[0])))), 32)
	case f.typ == refField:
		w.uvar(to[0], 7)
	case f.typ == stringField:
		w.uvar(to[0], 4)
		for _, b := range textOf(to) {
			w.bits(uint64(b), 8)
		}
	case f.typ == structField:
		f.writeMembers(w, from, to, everything)
	case f.elem != nil:
		if f.typ == listField {
			w.uvar(to[0], 4)
		}
		for i := range f.length(to) {
			f.elem.writeChange(w, f.element(from, i), f.element(to, i))
		}
	}
	return true
}

// mostBits is the most that writeChange can write.
func (f *field) mostBits() uint {
	bits := uint(1)
	switch {
	case f.whole:
		bits += f.width
	case f.typ == stepField:
		bits += uvarBits(2*uint64(f.hi-f.lo), 7)
	case f.typ == intField:
		bits += uvarBits(2*uint64(f.hi-f.lo), 4)
	case f.typ == longField || f.wide:
		bits += 64
	case f.typ == floatField:
		bits += 32
	case f.typ == refField:
		bits += uvarBits(math.MaxUint32, 7)
	case f.typ == stringField:
		bits += uvarBits(uint64(f.size), 4) + 8*uint(f.size)
	case f.elem != nil:
		bits += uvarBits(uint64(f.size), 4) + f.elem.mostBits()*uint(f.size)
	}
	for i := range f.fields {
		bits += f.fields[i].mostBits()
	}
	return bits
}

// readMembers applies a struct's delta to record. If the reader fails, record is partly changed but safe to read.
func (f *field) readMembers(r *bitReader, record []uint64, which part) {
	for i := range f.fields {
		member := &f.fields[i]
		if !which.covers(member) {
			continue
		}
		changed := r.flag()
		if changed {
			member.read(r, member.of(record))
		}
	}
}

func (f *field) read(r *bitReader, record []uint64) {
	switch f.typ {
	case intField, stepField, rangeField, angleField:
		f.readCode(r, record)
	case boolField:
		record[0] ^= 1
	case longField:
		record[0] = r.bits(64)
	case floatField:
		f.readFloat(r, record)
	case refField:
		record[0] = uint64(r.id())
	case stringField:
		clear(record)
		record[0] = r.upTo(uint64(f.size), 4, "a string")
		r.utf8(textOf(record))
	case structField:
		f.readMembers(r, record, everything)
	case listField, arrayField:
		if f.typ == listField {
			record[0] = r.upTo(uint64(f.size), 4, "a list")
			clear(record[f.elementAt(f.length(record)):])
		}
		for i := range f.length(record) {
			changed := r.flag()
			if changed {
				f.elem.read(r, f.element(record, i))
			}
		}
	}
}

func (f *field) readCode(r *bitReader, record []uint64) {
	code := int64(record[0]) + f.blank
	switch {
	case f.whole:
		code = f.lo + int64(r.bits(f.width))
	case f.typ == stepField:
		code += r.svar(7)
	default:
		code += r.svar(4)
	}
	if code < f.lo || code > f.hi {
		r.fail("a number is out of its range")
		return
	}
	record[0] = uint64(code - f.blank)
}

func (f *field) readFloat(r *bitReader, record []uint64) {
	var v float64
	if f.wide {
		v = r.float()
	} else {
		v = float64(math.Float32frombits(uint32(r.bits(32))))
	}
	code := f.code(v)
	if code != int64(math.Float64bits(v)) {
		r.fail("a number is out of its range")
		return
	}
	record[0] = uint64(code - f.blank)
}

func (l *layout) writeFull(w *bitWriter, record []uint64) {
	l.writeMembers(w, l.blankRecord, record, everything)
}

// readFull reads a full value into scratch's memory.
func (l *layout) readFull(r *bitReader, scratch *[]uint64) Value {
	*scratch = resized(*scratch, l.words)
	l.readMembers(r, *scratch, everything)
	return Value{layout: l, record: *scratch}
}
