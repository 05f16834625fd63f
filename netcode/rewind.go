package netcode

import "unsafe"

// viewTime is the moment, in parts of a tick, that the peer was drawing when it sent the input now running. Whatever the
// peer says, it never runs backwards, lies in the future or lies further back than the Rewind option.
func (p *Peer) viewTime() uint64 {
	s := p.server
	return min(max(p.view, (s.tick-min(s.rewind, s.tick))*viewSteps), s.tick*viewSteps)
}

// Rewind writes to dst an entity's state as p's client was drawing it when it sent the input that is now running:
// lerp fields are interpolated just as they were on its screen. It reports false if the entity did not exist then, is
// gone now, or is of another kind. With no Rewind option it gives the state of the last Commit.
func (k *Kind[T]) Rewind(p *Peer, id ID, dst *T) bool {
	s := p.server
	e := s.byID[id]
	tick := p.viewTime() / viewSteps
	fraction := p.viewTime() % viewSteps
	if e == nil || e.kind != &k.declaration || e.bornAt > tick {
		return false
	}
	then, _ := e.at(tick) // every tick that viewTime allows is kept
	value := Value{layout: k.layout, record: then.record}
	if fraction > 0 && then.until == tick+1 && !then.endsInJump {
		next, _ := e.at(tick + 1)
		s.smooth = resized(s.smooth, k.layout.words)
		value = k.layout.blend(then.record, next.record, float64(fraction)/viewSteps, s.smooth)
	}
	k.layout.load(unsafe.Pointer(dst), &value, 0)
	return true
}
