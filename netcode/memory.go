package netcode

import (
	"reflect"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// This file moves values between Go structs and records, by the offsets that compile found. It is the only one that
// follows raw pointers, and it does so that the steady path needs no reflection.

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// store quantises the Go value at p into record. It tells onCut, unless that is nil, of each string and slice that
// does not fit.
func (f *field) store(p unsafe.Pointer, record []uint64, onCut func(*field)) {
	switch f.typ {
	case structField:
		for i := range f.fields {
			member := &f.fields[i]
			at := unsafe.Add(p, member.offset)
			if member.typ < stringField { // most members are numbers, and this spares each a call
				record[member.at] = member.word(at)
			} else {
				member.store(at, member.of(record), onCut)
			}
		}
	case arrayField:
		f.storeElements(p, f.size, record, onCut)
	case listField:
		list := (*sliceHeader)(p)
		length := min(list.len, f.size)
		record[0] = uint64(length)
		f.storeElements(list.data, length, record, onCut)
		clear(record[f.elementAt(length):])
		if list.len > f.size && onCut != nil {
			onCut(f)
		}
	case stringField:
		text := validText(*(*string)(p))
		clear(record)
		length := copy(textRoom(record), cutValidText(text, f.size))
		record[0] = uint64(length)
		if len(text) > f.size && onCut != nil {
			onCut(f)
		}
	default:
		record[0] = f.word(p)
	}
}

func (f *field) storeElements(first unsafe.Pointer, n int, record []uint64, onCut func(*field)) {
	for i := range n {
		f.elem.store(unsafe.Add(first, uintptr(i)*f.stride), f.element(record, i), onCut)
	}
}

// word quantises the Go number or bool at p.
func (f *field) word(p unsafe.Pointer) uint64 {
	var code int64
	switch f.goKind {
	case reflect.Float64:
		return uint64(f.code(*(*float64)(p)) - f.blank)
	case reflect.Float32:
		return uint64(f.code(float64(*(*float32)(p))) - f.blank)
	case reflect.Bool:
		return bit(*(*bool)(p))
	case reflect.Int8:
		code = int64(*(*int8)(p))
	case reflect.Int16:
		code = int64(*(*int16)(p))
	case reflect.Int32:
		code = int64(*(*int32)(p))
	case reflect.Int:
		code = int64(*(*int)(p))
	case reflect.Int64:
		code = *(*int64)(p)
	case reflect.Uint8:
		code = int64(*(*uint8)(p))
	case reflect.Uint16:
		code = int64(*(*uint16)(p))
	case reflect.Uint32:
		code = int64(*(*uint32)(p))
	case reflect.Uint:
		code = int64(min(uint64(*(*uint)(p)), maxCode))
	default:
		if f.typ == longField {
			return *(*uint64)(p)
		}
		code = int64(min(*(*uint64)(p), maxCode))
	}
	if f.typ == intField {
		code = min(max(code, f.lo), f.hi)
	}
	return uint64(code - f.blank)
}

// load writes the part of v that starts at the given word to the Go value at p.
func (f *field) load(p unsafe.Pointer, v *Value, word int) {
	switch f.typ {
	case structField:
		for i := range f.fields {
			member := &f.fields[i]
			member.load(unsafe.Add(p, member.offset), v, word+member.at)
		}
	case arrayField:
		f.loadElements(p, f.size, v, word)
	case listField:
		list := (*sliceHeader)(p)
		// A Value that was kept too long can hold any length.
		list.len = int(min(v.record[word], uint64(f.size)))
		if list.cap < list.len {
			list.data = reflect.MakeSlice(f.goType, f.size, f.size).UnsafePointer()
			list.cap = f.size
		}
		f.loadElements(list.data, list.len, v, word)
	case stringField:
		if text := textOf(v.record[word : word+f.words]); *(*string)(p) != string(text) {
			*(*string)(p) = string(text)
		}
	default:
		if f.lerp && v.smooth != nil {
			f.setFloat(p, v.smooth[word])
		} else {
			f.setWord(p, v.record[word])
		}
	}
}

func (f *field) loadElements(first unsafe.Pointer, n int, v *Value, word int) {
	for i := range n {
		f.elem.load(unsafe.Add(first, uintptr(i)*f.stride), v, word+f.elementAt(i))
	}
}

func (f *field) setWord(p unsafe.Pointer, word uint64) {
	code := word + uint64(f.blank)
	switch f.goKind {
	case reflect.Float32, reflect.Float64:
		f.setFloat(p, f.number(word))
	case reflect.Bool:
		*(*bool)(p) = code != 0
	case reflect.Int8, reflect.Uint8:
		*(*uint8)(p) = uint8(code)
	case reflect.Int16, reflect.Uint16:
		*(*uint16)(p) = uint16(code)
	case reflect.Int32, reflect.Uint32:
		*(*uint32)(p) = uint32(code)
	case reflect.Int, reflect.Uint:
		*(*uint)(p) = uint(code)
	default:
		*(*uint64)(p) = code
	}
}

func (f *field) setFloat(p unsafe.Pointer, v float64) {
	if f.goKind == reflect.Float32 {
		*(*float32)(p) = float32(v)
	} else {
		*(*float64)(p) = v
	}
}

// snap is store followed by load, with no record between them. Unless cut is set, it changes numbers only, and only
// those that would be sent.
func (f *field) snap(p unsafe.Pointer, cut bool) {
	switch f.typ {
	case structField:
		for i := range f.fields {
			f.fields[i].snap(unsafe.Add(p, f.fields[i].offset), cut)
		}
	case arrayField:
		f.snapElements(p, f.size, cut)
	case listField:
		list := (*sliceHeader)(p)
		sent := min(list.len, f.size)
		f.snapElements(list.data, sent, cut)
		if cut {
			list.len = sent
		}
	case stringField:
		if cut {
			*(*string)(p) = cutText(*(*string)(p), f.size)
		}
	default:
		f.setWord(p, f.word(p))
	}
}

func (f *field) snapElements(first unsafe.Pointer, n int, cut bool) {
	for i := range n {
		f.elem.snap(unsafe.Add(first, uintptr(i)*f.stride), cut)
	}
}

// textRoom is the bytes that follow a string's length in its record.
func textRoom(record []uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&record[1])), 8*(len(record)-1))
}

func textOf(record []uint64) []byte { return textRoom(record)[:record[0]] }

// cutText makes s valid UTF-8 of at most size bytes.
func cutText(s string, size int) string { return cutValidText(validText(s), size) }

func validText(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}

func cutValidText(s string, size int) string {
	if len(s) <= size {
		return s
	}
	for !utf8.RuneStart(s[size]) {
		size--
	}
	return s[:size]
}
