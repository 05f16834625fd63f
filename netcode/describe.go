package netcode

// This file sends schemas themselves, in the welcome.

// A hint comes before a type and carries its own length, so that clients can skip those that came after them.
const (
	hintCode     = 15
	teleportHint = 0
	solidHint    = 1
)

func (f *field) writeFields(w *bitWriter) {
	w.uvar(uint64(len(f.fields)), 4)
	for i := range f.fields {
		w.text(f.fields[i].name)
		f.fields[i].writeType(w)
	}
}

func writeHint(w *bitWriter, key uint64, distance float64) {
	if distance > 0 {
		w.bits(hintCode, 4)
		w.uvar(key, 4)
		w.uvar(64, 7)
		w.float(distance)
	}
}

func (f *field) writeType(w *bitWriter) {
	writeHint(w, teleportHint, f.teleport)
	writeHint(w, solidHint, f.solid)
	w.bits(uint64(f.typ), 4)
	w.flag(f.lerp)
	w.flag(f.cosmetic)
	w.flag(f.owner)
	switch f.typ {
	case intField, stepField, rangeField:
		w.svar(f.lo, 7)
		w.svar(f.hi, 7)
	case longField, floatField:
		w.flag(f.signed || f.wide)
	case angleField:
		w.bits(uint64(f.width), 6)
	case stringField, arrayField, listField:
		w.uvar(uint64(f.size), 7)
	default:
	}
	switch f.typ {
	case floatField, rangeField:
		w.float(f.min)
		w.float(f.max)
	case stepField:
		w.float(f.num)
		w.float(f.den)
	case structField:
		f.writeFields(w)
	case arrayField, listField:
		f.elem.writeType(w)
	default:
	}
}

// A schemaReader reads the schemas of one welcome, within their joint limit.
type schemaReader struct {
	*bitReader
	words int
}

func (r *schemaReader) layout() *layout {
	root := field{shape: shape{typ: structField}}
	r.fields(&root, 0)
	r.check(root.layOut())
	r.words += root.words
	if r.words > maxWelcomeWords {
		r.fail("its schemas are too large")
	}
	if !r.ok() {
		return emptyLayout()
	}
	l := newLayout(root)
	r.check(l.findSolid())
	return l
}

func emptyLayout() *layout { return newLayout(field{shape: shape{typ: structField}}) }

func (r *schemaReader) check(problem string) {
	if problem != "" {
		r.fail("a field " + problem)
	}
}

func (r *schemaReader) fields(parent *field, depth int) {
	count := r.upTo(maxWords, 4, "a struct")
	for ; count > 0 && r.ok(); count-- {
		name := r.text()
		member := r.field(depth + 1)
		member.name = name
		parent.fields = append(parent.fields, member)
	}
}

func (r *schemaReader) hint(f *field) {
	key := r.uvar(4)
	length := r.uvar(7)
	if key != teleportHint && key != solidHint {
		for ; length > 0 && r.ok(); length-- {
			r.flag()
		}
		return
	}
	distance := r.float()
	if length != 64 || !(distance > 0) {
		r.fail("a teleport distance or a solid's size is not a number above zero")
	}
	if key == teleportHint {
		f.teleport = distance
	} else {
		f.solid = distance
	}
}

func (r *schemaReader) field(depth int) (f field) {
	f.typ = fieldType(r.bits(4))
	for f.typ == hintCode {
		r.hint(&f)
		f.typ = fieldType(r.bits(4))
	}
	f.lerp = r.flag()
	f.cosmetic = r.flag()
	f.owner = r.flag()
	if depth > maxDepth || f.typ > listField {
		r.fail("a field's type is unknown or too deep")
		return field{}
	}
	switch f.typ {
	case intField:
		f.lo, f.hi = r.svar(7), r.svar(7)
	case longField:
		f.signed = r.flag()
	case floatField:
		f.wide = r.flag()
		f.min = r.float()
		f.max = r.float()
	case stepField:
		f.lo = r.svar(7)
		f.hi = r.svar(7)
		f.num = r.float()
		f.den = r.float()
	case rangeField:
		f.lo = r.svar(7)
		f.hi = r.svar(7)
		f.min = r.float()
		f.max = r.float()
	case angleField:
		bits := uint(r.bits(6))
		if bits < 2 || bits > 32 {
			r.fail("an angle needs 2 to 32 bits")
			return field{}
		}
		f.setAngle(bits)
	case structField:
		r.fields(&f, depth)
	case stringField, arrayField, listField:
		f.size = int(r.upTo(8*maxWords, 7, "a size"))
		if f.typ != stringField {
			elem := r.field(depth + 1)
			f.elem = &elem
		}
	default:
	}
	if r.ok() {
		r.check(f.layOut())
		r.check(f.checkNested())
	}
	if !r.ok() {
		return field{}
	}
	return f
}
