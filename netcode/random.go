package netcode

import "strings"

// reach bounds a random number that has wide limits or none: around the player for a place, and else around zero.
const reach = 8

// SetRandomInput is [SetInput] for a bot that knows nothing of the game. It picks each number and switch of the
// server's input within its limits, with a function such as rand.IntN. A number from -1 to 1 is an axis, and gets either
// end or zero. One whose name ends in X or Y is a place near the player. Strings, slices and references stay empty.
// The input lasts until the next welcome, and before the first one the call does nothing.
func (c *Client) SetRandomInput(intN func(n int) int) {
	if !c.welcomed {
		return
	}
	s := &c.sampler
	s.layout = c.input
	if len(s.sent) != c.input.words {
		s.reset()
	}
	s.held = resized(s.held, c.input.words)
	d := dice{intN: intN}
	if me := c.Me(); me != nil {
		d.x, d.y, _ = me.Latest().Position()
	}
	d.fill(&c.input.field, s.held)
}

// dice pick the input of a player at x, y.
type dice struct {
	intN func(n int) int
	x, y float64
}

// fill writes to a blank record.
func (d dice) fill(f *field, record []uint64) {
	switch f.typ {
	case structField:
		for i := range f.fields {
			d.fill(&f.fields[i], f.fields[i].of(record))
		}
	case arrayField:
		for i := range f.size {
			d.fill(f.elem, f.element(record, i))
		}
	case boolField:
		record[0] = uint64(d.intN(2))
	case intField:
		low, high := d.bounds(f.name, float64(f.lo), float64(f.hi))
		record[0] = uint64(int64(low) + int64(d.intN(int(high-low)+1)) - f.blank)
	case floatField:
		record[0] = uint64(f.code(d.fraction(f.name, f.min, f.max)) - f.blank)
	case stepField, rangeField, angleField:
		low := f.number(uint64(f.lo - f.blank))
		high := f.number(uint64(f.hi - f.blank))
		record[0] = uint64(f.code(d.fraction(f.name, low, high)) - f.blank)
	default:
	}
}

func (d dice) fraction(name string, low, high float64) float64 {
	if low == -1 && high == 1 {
		return float64(d.intN(3) - 1)
	}
	const steps = 1024
	low, high = d.bounds(name, low, high)
	return low + (high-low)*float64(d.intN(steps+1))/steps
}

// bounds narrows limits that are too far apart for most values between them to mean anything.
func (d dice) bounds(name string, low, high float64) (from, to float64) {
	if high-low <= 2*reach {
		return low, high
	}
	var centre float64
	switch {
	case name == "x" || strings.HasSuffix(name, "X"):
		centre = round(d.x)
	case name == "y" || strings.HasSuffix(name, "Y"):
		centre = round(d.y)
	}
	centre = clamp(centre, low, high)
	return max(low, centre-reach), min(high, centre+reach)
}
