package netcode

import (
	"math"
	"time"
)

const (
	easeTime  = 100 * time.Millisecond // in which a correction shrinks to 1/e
	easedAway = 1e-6
)

// A motion is a predicted entity's last step, from which it is drawn.
type motion struct {
	layout            *layout   // the server's, which has the teleport hints
	previous, current []uint64  // before and after the step
	offset            []float64 // what is left of corrections, for each lerp field
}

func (m *motion) init(l *layout) {
	m.layout = l
	m.previous = resized(m.previous, l.words)
	m.current = resized(m.current, l.words)
	m.offset = resized(m.offset, len(l.smoothed))
}

// restAt makes record the state, with no step under way.
func (m *motion) restAt(record []uint64) {
	copy(m.current, record)
	m.rest()
}

func (m *motion) rest() { copy(m.previous, m.current) }

// endStep draws a step that went further than its teleport option as a jump.
func (m *motion) endStep() {
	if m.layout.jumped(m.previous, m.current) {
		m.rest()
	}
}

// moving reports whether the step changed a lerp field.
func (m *motion) moving() bool {
	for _, f := range m.layout.smoothed {
		if m.previous[f.word] != m.current[f.word] {
			return true
		}
	}
	return false
}

// beginCorrection and endCorrection go around a replay. They move the jump that it makes on screen into offset,
// unless it is too far to glide. In between, offset holds where the entity was drawn.
func (m *motion) beginCorrection(phase float64) {
	for i, f := range m.layout.smoothed {
		m.offset[i] += m.unEased(f, phase)
	}
}

func (m *motion) endCorrection(phase float64) {
	jumped := false
	for i, f := range m.layout.smoothed {
		m.offset[i] = f.between(m.unEased(f, phase), m.offset[i])
		jumped = jumped || f.tooFar(m.offset[i])
	}
	if jumped {
		clear(m.offset)
	}
}

func (m *motion) unEased(f leaf, phase float64) float64 {
	return f.mix(m.previous[f.word], m.current[f.word], phase)
}

func (m *motion) ease(elapsed time.Duration) {
	for i, offset := range m.offset {
		if offset != 0 {
			m.offset[i] *= math.Exp(-float64(elapsed) / float64(easeTime))
			if math.Abs(m.offset[i]) < easedAway {
				m.offset[i] = 0
			}
		}
	}
}

func (m *motion) value() Value { return Value{layout: m.layout, record: m.current} }

// drawn returns the state part of the way through the step, with its lerp fields in smooth.
func (m *motion) drawn(phase float64, smooth []float64) Value {
	for i, f := range m.layout.smoothed {
		smooth[f.word] = f.wrap(m.unEased(f, phase) + m.offset[i])
	}
	return Value{m.layout, m.current, smooth}
}
