package netcode

import "math"

// Broadcast sends the event to every peer, stamped with the tick that is being built.
func (d *Event[T]) Broadcast(s *Server, v T) { d.Send(s, v, s.peers...) }

// Send is Broadcast for some peers only. The event is encoded once.
func (d *Event[T]) Send(s *Server, v T, to ...*Peer) {
	w := s.stamped(eventMessage)
	w.uvar(uint64(s.indexOf(&d.declaration)), 4)
	d.layout.writeFull(w, quantize(d.layout, &v, &s.scratch))
	message := w.finish()
	for _, p := range to {
		if p.journal.open {
			p.journal.add(message, s.options.MaxQueuedBytes)
		}
		if p.welcomed || !p.journal.resumed { // else the recap will bring it
			p.enqueue(message)
		}
	}
}

// ChangeCells tells every client of changes to the map in the tick that is being built. Coordinates cannot be negative.
func (s *Server) ChangeCells(changes []CellChange) {
	w := s.stamped(cellsMessage)
	w.uvar(uint64(len(changes)), 4)
	for _, change := range changes {
		w.uvar(uint64(change.X), 7)
		w.uvar(uint64(change.Y), 7)
		w.bits(uint64(change.Cell), 8)
	}
	s.announce(w.finish())
}

// ReplaceMap sends every client the whole map again, from the Map option.
func (s *Server) ReplaceMap() { s.announce(s.stamped(mapMessage).finishWithBlob(s.mapBytes())) }

func (s *Server) mapBytes() []byte {
	if s.options.Map == nil {
		return nil
	}
	return s.options.Map()
}

func (s *Server) stamped(t messageType) *bitWriter {
	s.out.start(t)
	s.out.uvar(s.Tick(), 7)
	return &s.out
}

// announce queues a map change, except for peers whose welcome will hold it anyway.
func (s *Server) announce(message []byte) {
	for _, p := range s.peers {
		if p.welcomed {
			p.enqueue(message)
		}
	}
}

func (p *Peer) enqueue(message []byte) {
	if p.connected {
		p.outbox = appendRecord(p.outbox, message)
	}
}

// Flush sends the events, replies and map changes that wait, with no snapshot. Call it before Leave, so that a game's
// last events are not lost. A client that has had no welcome is sent nothing.
func (p *Peer) Flush(send func(message []byte)) {
	if p.welcomed {
		p.sendQueued(send)
	}
}

func (p *Peer) sendQueued(send func([]byte)) {
	sendRecords(p.outbox, send)
	p.outbox = p.outbox[:0]
}

// A listener is a typed handler of one event.
type listener struct {
	event  *declaration
	handle func(tick uint64, v Value) error
}

// On adds a handler that [Client.Receive] calls for each such event, in this game and later ones. If the server has no
// such event, or its type differs, the error from On or from receiving the welcome wraps [ErrMismatch].
func (d *Event[T]) On(c *Client, handler func(tick uint64, v T)) error {
	if c.welcomed {
		if _, err := c.find(&d.declaration); err != nil {
			return err
		}
	}
	c.listeners = append(c.listeners, listener{&d.declaration, func(tick uint64, value Value) error {
		var v T
		err := Decode(value, &v)
		if err == nil {
			handler(tick, v)
		}
		return err
	}})
	return nil
}

func (c *Client) receiveEvent(r *bitReader) error {
	events := c.declared[eventRole]
	tick := r.tick()
	index := r.index(len(events), 4, "event")
	if !r.ok() {
		return r.end()
	}
	event := events[index]
	value := event.layout.readFull(r, &c.scratch)
	if err := r.end(); err != nil {
		return err
	}
	isNew := c.countEvent()
	if !isNew {
		return nil
	}
	if c.options.OnEvent != nil {
		c.options.OnEvent(tick, event.name, value)
	}
	for _, l := range c.listeners {
		if l.event.name == event.name {
			if err := l.handle(tick, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Client) receiveCells(r *bitReader) error {
	tick := r.tick()
	c.cells = c.cells[:0]
	for n := r.uvar(4); n > 0 && r.ok(); n-- {
		x, y := r.upTo(math.MaxInt32, 7, "a cell's x"), r.upTo(math.MaxInt32, 7, "a cell's y")
		c.cells = append(c.cells, CellChange{int(x), int(y), uint8(r.bits(8))})
	}
	if err := r.end(); err != nil {
		return err
	}
	c.predictor.stale = true
	if c.options.OnCells != nil {
		c.options.OnCells(tick, c.cells)
	}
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
	c.predictor.stale = true
	if c.options.OnMap == nil {
		return nil
	}
	return c.options.OnMap(tick, data)
}
