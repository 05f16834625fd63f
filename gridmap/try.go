package gridmap

import "slices"

// A trial notes the cells that are set during a [Map.Try].
type trial struct {
	running bool
	edits   []edit
}

type edit struct {
	at            Point
	before, after Cell
}

// Try is for package netcode, not for games.
// It runs change, and returns a function that takes back whatever it did to the cells, flags and terrain, or nil if it
// did nothing. Undo the latest Try first. Edited is then told of each cell that was set, in order.
//
// A client's predictor runs each step so, which is why a step may edit its map. On a nil map Try only runs change.
func (m *Map) Try(change func(), edited func(x, y int, before, after uint8)) (undo func()) {
	if m == nil {
		change()
		return nil
	}
	if m.trial == nil {
		m.trial = new(trial)
	}
	start := *m
	t := m.trial
	t.running = true
	t.edits = t.edits[:0]
	change()
	t.running = false
	if m.revision == start.revision {
		return nil
	}
	edits := slices.Clone(t.edits)
	for _, e := range edits {
		edited(e.at.X, e.at.Y, uint8(e.before), uint8(e.after))
	}
	var whole *Map // only if more than cells changed
	if m.revision != start.revision+uint64(len(edits)) {
		whole = new(Map)
		*whole = start
	}
	return func() {
		if whole != nil {
			m.replace(whole)
		}
		for _, e := range slices.Backward(edits) {
			m.Set(e.at.X, e.at.Y, e.before)
		}
	}
}

func (t *trial) note(e edit) {
	if t != nil && t.running {
		t.edits = append(t.edits, e)
	}
}
