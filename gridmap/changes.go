package gridmap

import "slices"

// A map is sure to remember keptChanges changed cells, or one for every cellsPerKeptChange of its cells if that is
// more. Past that, reading the whole map again costs about as much as reading the changes.
const (
	keptChanges        = 1024
	cellsPerKeptChange = 16
)

// Revision returns a number that rises whenever a cell or a cell's flags change.
func (m *Map) Revision() uint64 { return m.revision }

// Changes returns the cells that were [Map.Set] since this map had the given
// [Map.Revision], oldest first. A cell may be listed twice. The slice is the
// map's own, valid until the next change, so nothing is allocated.
//
// If ok is false the whole map must be read again: flags were redefined, the
// map was unmarshalled into, or the changes number more than 1,024 and more than
// a sixteenth of the cells.
func (m *Map) Changes(since uint64) (cells []Point, ok bool) {
	if since > m.revision || m.revision-since > uint64(len(m.changed)) {
		return nil, false
	}
	return slices.Clip(m.changed[len(m.changed)-int(m.revision-since):]), true
}

func (m *Map) recordChange(p Point) {
	kept := max(keptChanges, len(m.cells)/cellsPerKeptChange)
	if len(m.changed) >= 2*kept {
		m.changed = append(m.changed[:0], m.changed[kept:]...)
	}
	m.changed = append(m.changed, p)
	m.revision++
}

func (m *Map) recordReset() {
	m.changed = m.changed[:0]
	m.revision++
}
