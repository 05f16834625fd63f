package netcode

import (
	"math"
	"slices"
)

// ChangeCells tells every client of changes to the map in the tick that is being built. Coordinates cannot be negative.
func (s *Server) ChangeCells(changes []CellChange) {
	s.replacePiledUpCells()
	for len(changes) > maxCellChanges {
		s.queueCells(changes[:maxCellChanges])
		changes = changes[maxCellChanges:]
	}
	s.queueCells(changes)
}

// ReplaceMap sends every client the whole map again, from the Map option.
func (s *Server) ReplaceMap() {
	message := s.wholeMapMessage()
	for _, p := range s.peers {
		if p.welcomed { // else its welcome will hold the map
			p.outbox.addWholeMap(message)
		}
	}
}

func (s *Server) queueCells(changes []CellChange) {
	w := s.stamped(cellsMessage)
	w.uvar(uint64(len(changes)), 4)
	for _, change := range changes {
		w.uvar(uint64(change.X), 7)
		w.uvar(uint64(change.Y), 7)
		w.bits(uint64(change.Cell), 8)
	}
	message := w.finish()
	for _, p := range s.peers {
		if p.welcomed {
			p.outbox.addCells(message)
		}
	}
}

// replacePiledUpCells bounds what waits for a client that is not reading, without dropping it.
func (s *Server) replacePiledUpCells() {
	if s.options.Map == nil {
		return
	}
	var message []byte
	for _, p := range s.peers {
		if p.outbox.cellBytes <= s.options.MaxQueuedBytes {
			continue
		}
		if message == nil {
			message = s.wholeMapMessage()
		}
		p.outbox.dropMapChanges()
		p.outbox.addWholeMap(message)
	}
}

func (s *Server) wholeMapMessage() []byte {
	return slices.Clone(s.stamped(mapMessage).finishWithBlob(s.mapBytes()))
}

func (s *Server) mapBytes() []byte {
	if s.options.Map == nil {
		return nil
	}
	return s.options.Map()
}

func (c *Client) receiveCells(r *bitReader) error {
	tick := r.tick()
	count := r.upTo(maxCellChanges, 4, "the number of changed cells")
	c.cells = c.cells[:0]
	for ; count > 0 && r.ok(); count-- {
		x := r.upTo(math.MaxInt32, 7, "a cell's x")
		y := r.upTo(math.MaxInt32, 7, "a cell's y")
		cell := r.bits(8)
		c.cells = append(c.cells, CellChange{int(x), int(y), uint8(cell)})
	}
	if len(c.edits.held)+len(c.cells) > maxWaitingCells {
		r.fail("at most 4194304 changed cells may wait for a snapshot")
	}
	if err := r.end(); err != nil {
		return err
	}
	c.acceptCells(tick, c.cells)
	return nil
}

func (c *Client) receiveMap(r *bitReader) error {
	tick := r.tick()
	data := r.blob()
	if err := r.end(); err != nil {
		return err
	}
	return c.loadMap(tick, data)
}

func (c *Client) loadMap(tick uint64, data []byte) error {
	c.undoEdits(forever)
	c.edits.undrawn = nil
	c.predictor.stale = true
	if c.options.OnMap == nil {
		return nil
	}
	return c.options.OnMap(tick, data)
}
