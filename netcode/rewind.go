package netcode

import "unsafe"

func (e *Replica) remember(tick, rewind uint64) {
	if e.bornAt == tick {
		e.history = resized(e.history, int(rewind+1)*(e.layout.words+1))
	}
	entry := e.remembered(tick, rewind)
	copy(entry, e.current)
	entry[e.layout.words] = bit(e.teleportedAt == tick)
}

func (e *Replica) remembered(tick, rewind uint64) []uint64 {
	size := e.layout.words + 1
	return e.history[int(tick%(rewind+1))*size:][:size]
}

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
	value := e.Value()
	if tick < s.tick {
		value.record = e.remembered(tick, s.rewind)
		if next := e.remembered(tick+1, s.rewind); fraction > 0 && next[k.layout.words] == 0 {
			s.smooth = resized(s.smooth, k.layout.words)
			value = k.layout.blend(value.record, next, float64(fraction)/viewSteps, s.smooth)
		}
	}
	k.layout.load(unsafe.Pointer(dst), &value, 0)
	return true
}
