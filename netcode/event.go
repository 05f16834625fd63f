package netcode

// Broadcast sends the event to every peer, stamped with the tick that is being built.
func (d *Event[T]) Broadcast(s *Server, v T) { d.Send(s, v, s.peers...) }

// Send is Broadcast for some peers only. The event is encoded once.
func (d *Event[T]) Send(s *Server, v T, to ...*Peer) {
	w := s.stamped(eventMessage)
	w.uvar(uint64(s.indexOf(&d.declaration)), 4)
	d.layout.writeFull(w, quantizeOutgoing(s, d.layout, &v, &s.scratch))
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

func (s *Server) stamped(t messageType) *bitWriter {
	s.out.start(t)
	s.out.uvar(s.Tick(), 7)
	return &s.out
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
	heard := c.forecast.muted
	c.forecast.muted = false
	if !isNew || heard {
		return nil
	}
	return c.announce(tick, event.name, value)
}

// announce gives an event to its listeners.
func (c *Client) announce(tick uint64, name string, value Value) error {
	if c.options.OnEvent != nil {
		c.options.OnEvent(tick, name, value)
	}
	for _, l := range c.listeners {
		if l.event.name == name {
			if err := l.handle(tick, value); err != nil {
				return err
			}
		}
	}
	return nil
}
