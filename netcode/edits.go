package netcode

import (
	"slices"
	"strconv"
)

// edits keeps a client's map right while steps edit it. The map is always the server's, with the edits of the pending
// inputs on top, so the server's changes must go in underneath them.
type edits struct {
	pending []cellEdit
	undo    []func()      // of the pending inputs, oldest first
	held    []timedChange // the server's, which wait for the snapshot that says which inputs they include
	undrawn []timedChange // the server's, which wait for the drawn time
}

type cellEdit struct {
	CellChange
	before uint8
	input  uint64
}

type timedChange struct {
	CellChange
	tick uint64
}

func (a CellChange) sameCell(b CellChange) bool { return a.X == b.X && a.Y == b.Y }

func (e *edits) busy() bool { return len(e.undo) > 0 || len(e.held) > 0 }

// acceptCells takes the server's changes of one tick.
func (c *Client) acceptCells(tick uint64, changes []CellChange) {
	if !c.edits.busy() {
		c.applyCells(tick, changes)
		return
	}
	for _, change := range changes {
		c.edits.held = append(c.edits.held, timedChange{change, tick})
	}
}

func (c *Client) applyCells(tick uint64, changes []CellChange) {
	c.predictor.stale = true
	if c.options.OnDrawnCell != nil {
		if len(c.edits.undrawn)+len(changes) > maxWaitingCells {
			c.drawCellsUntil(maxTick) // early, rather than hold more
		}
		for _, change := range changes {
			c.edits.undrawn = append(c.edits.undrawn, timedChange{change, tick})
		}
	}
	if c.options.OnCells != nil {
		c.options.OnCells(tick, changes)
	}
}

// noteEdit is told of each cell that the running input sets.
func (c *Client) noteEdit(x, y int, before, after uint8) {
	change := CellChange{x, y, after}
	c.edits.pending = append(c.edits.pending, cellEdit{change, before, c.forecast.input})
	c.drawCellNow(change)
}

// checkEdits appends the cells that acknowledged inputs set, and the server did not.
func (c *Client) checkEdits(found []Difference) []Difference {
	acked := c.edits.pending
	for len(acked) > 0 && acked[len(acked)-1].input > c.forecast.acked {
		acked = acked[:len(acked)-1]
	}
	for i, edit := range acked {
		sameCell := func(other cellEdit) bool { return other.sameCell(edit.CellChange) }
		if slices.ContainsFunc(acked[i+1:], sameCell) {
			continue
		}
		actual := acked[slices.IndexFunc(acked, sameCell)].before
		for _, change := range c.edits.held {
			if change.tick <= c.tick && change.sameCell(edit.CellChange) {
				actual = change.Cell
			}
		}
		if actual != edit.Cell {
			found = append(found, Difference{"cell " + strconv.Itoa(edit.X) + "," + strconv.Itoa(edit.Y), edit.Cell, actual})
		}
	}
	return found
}

// undoEdits leaves the map as the server had it at a tick.
func (c *Client) undoEdits(tick uint64) {
	e := &c.edits
	if !e.busy() {
		return
	}
	undo, undone := e.undo, e.pending
	e.undo = nil
	e.pending = nil
	for _, back := range slices.Backward(undo) {
		back()
	}
	for _, edit := range slices.Backward(undone) {
		c.drawCellNow(CellChange{edit.X, edit.Y, edit.before})
	}
	for len(e.held) > 0 && e.held[0].tick <= tick {
		var changes []CellChange
		at := e.held[0].tick
		for len(e.held) > 0 && e.held[0].tick == at {
			changes = append(changes, e.held[0].CellChange)
			e.held = e.held[1:]
		}
		c.applyCells(at, changes)
		// The player has seen its own edits already.
		for _, change := range changes {
			if slices.ContainsFunc(undone, func(edit cellEdit) bool { return edit.sameCell(change) }) {
				c.drawCellNow(change)
			}
		}
	}
}

func (c *Client) drawCellNow(change CellChange) {
	if c.options.OnDrawnCell == nil {
		return
	}
	c.edits.undrawn = slices.DeleteFunc(c.edits.undrawn, func(older timedChange) bool { return older.sameCell(change) })
	c.options.OnDrawnCell(change)
}

// drawWithSnapshot makes the changes since the previous snapshot due with this one. That is when the entities that
// came and went in those ticks appear and vanish.
func (e *edits) drawWithSnapshot(previous, tick uint64) {
	for i := range e.undrawn {
		change := &e.undrawn[i]
		if change.tick > previous {
			change.tick = max(change.tick, tick)
		}
	}
}

// drawCellsUntil passes on the server's changes up to a time.
func (c *Client) drawCellsUntil(tick float64) {
	e := &c.edits
	for len(e.undrawn) > 0 && float64(e.undrawn[0].tick) <= tick {
		change := e.undrawn[0].CellChange
		e.undrawn = e.undrawn[1:]
		c.options.OnDrawnCell(change)
	}
}
