package match

import (
	"cmp"
	"slices"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
)

const (
	smallEdit      = 1024 // changed cells, which are sent as they are
	bytesPerChange = 4    // on the wire, about
)

// A world is the match's copy of the map, and how much of it clients have been told.
type world struct {
	grid      *gridmap.Map // nil in a game with no map
	level     *gridmap.Map // that grid is a copy of
	published uint64       // a revision of grid
	changes   []netcode.CellChange

	encoded   []byte
	encodedAt uint64
}

func newWorld(level *gridmap.Map) world {
	if level == nil {
		return world{}
	}
	grid := level.Clone()
	return world{grid: grid, level: level, published: grid.Revision()}
}

// encode returns the map for a welcome. Everyone who joins between two changes shares the bytes.
func (w *world) encode() []byte {
	if w.grid != nil && (w.encoded == nil || w.encodedAt != w.grid.Revision()) {
		w.encoded, _ = w.grid.AppendBinary(w.encoded[:0]) // it has an error only to satisfy encoding.BinaryAppender
		w.encodedAt = w.grid.Revision()
	}
	return w.encoded
}

// publish sends the changes of this tick.
func (w *world) publish(server *netcode.Server) {
	if w.grid == nil || w.published == w.grid.Revision() {
		return
	}
	cells, listed := w.grid.Changes(w.published)
	w.published = w.grid.Revision()
	if !listed {
		server.ReplaceMap()
		return
	}
	w.changes = w.changes[:0]
	for _, at := range cells {
		w.changes = append(w.changes, netcode.CellChange{X: at.X, Y: at.Y, Cell: uint8(w.grid.At(at.X, at.Y))})
	}
	if len(w.changes) <= smallEdit {
		server.ChangeCells(w.changes)
		return
	}
	w.publishLargeEdit(server)
}

// publishLargeEdit sends each changed cell once, or the whole map if that is shorter.
func (w *world) publishLargeEdit(server *netcode.Server) {
	slices.SortFunc(w.changes, func(a, b netcode.CellChange) int { return cmp.Or(a.Y-b.Y, a.X-b.X) })
	changes := slices.Compact(w.changes)
	w.changes = nil // too large to keep
	size := len(changes) * bytesPerChange
	// The last encoding is a free estimate, which spares most edits of a large map a new one.
	if size > len(w.encoded) && size > len(w.encode()) {
		server.ReplaceMap()
		return
	}
	server.ChangeCells(changes)
}

// scene draws the match for the inspector: players by name, and other entities by kind.
func (m *Match) scene() (scene room.Scene) {
	if grid := m.Map(); grid != nil {
		scene.Width, scene.Height = grid.Width(), grid.Height()
		scene.Walls = make([]bool, scene.Width*scene.Height)
		for i := range scene.Walls {
			scene.Walls[i] = grid.Blocked(i%scene.Width, i/scene.Width)
		}
	}
	for _, e := range m.server.Replicas() {
		if x, y, placed := e.Position(); placed {
			mark := room.Mark{X: x, Y: y, Label: e.Kind()}
			if p := m.controllers[e.ID()]; p != nil {
				mark.Label = p.Name()
			}
			scene.Marks = append(scene.Marks, mark)
		}
	}
	return scene
}
