package netcode

import "math"

// Receive takes one binary message from the client. An error wraps [ErrMalformed], and means that nothing changed.
func (p *Peer) Receive(message []byte) error {
	r := bitReader{data: message}
	switch messageType(r.bits(8)) {
	case inputMessage:
		return p.receiveInput(&r)
	case commandMessage:
		return p.receiveCommand(&r)
	case receiptMessage:
		return p.receiveReceipt(&r)
	case beginMessage:
		epoch := uint32(r.bits(32))
		if r.end() == nil && p.welcomed && epoch == p.epoch {
			p.begun = true
		}
	case pingMessage:
		ping := uint8(r.bits(8))
		if r.end() == nil {
			p.ping = ping
			p.pinged = true
		}
	default:
		r.fail("its type is unknown")
	}
	return r.end()
}

func (p *Peer) receiveInput(r *bitReader) error {
	if !p.begun {
		return nil
	}
	s := p.server
	view := p.lastView + viewSteps + r.svar(3)
	if view < 0 || view > maxTick*viewSteps {
		r.fail("its view time is out of range")
	}
	s.scratch = append(s.scratch[:0], p.baseline...)
	s.input.readMembers(r, s.scratch, everything)
	if err := r.end(); err != nil {
		return err
	}
	copy(p.baseline, s.scratch)
	p.lastView = view
	p.inputs.push(p.inputs.received()+1, uint64(view), p.baseline)
	return nil
}

// Push queues an input that came in another protocol, after snapping it. Sequence numbers start anywhere and may skip;
// an input whose number is not above the last is ignored, and Push reports false. It gets no lag compensation.
func (d *Input[T]) Push(p *Peer, seq uint64, input *T) bool {
	p.server.indexOf(&d.declaration)
	if p.inputs.received() > 0 && seq <= p.pushedSeq {
		return false
	}
	p.pushedSeq = seq
	p.inputs.push(seq, math.MaxUint64, quantize(d.layout, input, &p.server.scratch))
	return true
}

// Step runs this tick's share of the peer's inputs, usually one and never more than two, and the commands among them.
// Call it once a tick. If the NeutralAfter option has been passed, apply gets the last real input with starved set,
// and should run a neutral one. Step returns the number of inputs dropped since the previous call.
func (p *Peer) Step(apply func(input Value, starved bool)) (dropped int) {
	s := p.server
	q := &p.inputs
	steps := q.tick()
	input := Value{layout: s.input, record: p.lastInput}
	p.runCommands()
	// A callback may disconnect the peer, which empties the queue.
	for i := 0; i < steps && q.length > 0; i++ {
		view, record := q.pop()
		p.view = max(p.view, min(view, s.tick*viewSteps))
		copy(p.lastInput, record)
		p.running = q.consumed
		apply(input, false)
		p.running = 0
		p.runCommands()
	}
	if after := s.options.NeutralAfter; after > 0 && q.starved > after && p.index >= 0 {
		q.spend()
		p.view = s.tick * viewSteps
		apply(input, true)
	}
	dropped = q.dropped
	q.dropped = 0
	return dropped
}
