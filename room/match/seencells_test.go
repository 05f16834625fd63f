package match

import (
	"testing"

	"github.com/gridtick/gridtick/gridmap"
)

func TestASeenCellIsRememberedAloneAndOnlyWhileNothingMoves(t *testing.T) {
	from, near := gridmap.Point{X: 100, Y: 100}, gridmap.Point{X: 100 - seenSide/2, Y: 103}
	var c seenCells
	c.lookFrom(from, 1)
	c.add(gridmap.Point{X: 100 + seenSide/2, Y: 100}) // too far to note
	c.add(near)
	c.lookFrom(from, 1)
	for i := range 200 * 200 {
		if at := (gridmap.Point{X: i % 200, Y: i / 200}); c.has(at) != (at == near) {
			t.Fatalf("has(%v) is %v", at, c.has(at))
		}
	}
	c.lookFrom(from, 2)
	if c.has(near) {
		t.Error("it outlasted a change to the map")
	}
	c.add(near)
	c.lookFrom(gridmap.Point{X: 100, Y: 101}, 2)
	if c.rows != [seenSide]uint64{} {
		t.Error("it outlasted a move")
	}
}
