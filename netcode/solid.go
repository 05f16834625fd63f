package netcode

// maxSolidSize bounds how far around a place the server must look.
const maxSolidSize = 64

// A box is a left, top, right and bottom.
type box = [4]float64

// A solid is the square that an entity blocks. With no groups it blocks nothing.
type solid struct {
	id     ID
	box    box
	groups uint32
}

// solidOf reads the field with the solid option, if there is one.
func solidOf(id ID, v Value) solid {
	f := v.layout.solidField
	if f == nil {
		return solid{}
	}
	x, y, _ := v.Position()
	half := f.solid / 2
	return solid{id, box{x - half, y - half, x + half, y + half}, uint32(int64(v.record[f.at]) + f.blank)}
}

func (s solid) blocks(area box, groups uint32) bool {
	inGroup := s.groups != 0 && (groups == 0 || s.groups&groups != 0)
	return inGroup && s.box[0] < area[2] && s.box[2] > area[0] && s.box[1] < area[3] && s.box[3] > area[1]
}

func (t *tags) solidSize() float64 {
	if !t.has("solid") {
		return 0
	}
	size := t.number("solid", 1)
	if size <= 0 || size > maxSolidSize {
		t.fail("needs solid to be a size above 0 and at most 64")
	}
	return size
}

// findSolid notes the field with the solid option, and returns what is wrong with it, if anything.
func (l *layout) findSolid() (problem string) {
	for i := range l.fields {
		f := &l.fields[i]
		switch {
		case f.solid == 0:
			continue
		case l.solidField != nil || f.owner:
			return "may have the solid option on only one field, and not with the owner option"
		case f.typ != boolField && f.typ != intField:
			return "has the solid option on a field that is neither a bool nor an integer"
		case l.x == nil:
			return "has the solid option, and so needs the fields x and y"
		}
		l.solidField = f
	}
	return ""
}

func hasSolids(kinds []*declaration) bool {
	for _, kind := range kinds {
		if kind.layout.solidField != nil {
			return true
		}
	}
	return false
}
