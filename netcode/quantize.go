package netcode

import "math"

// JavaScript must match this arithmetic bit for bit. A float64 conversion around a product stops the compiler from
// fusing it with the following addition.

const (
	tau      = 2 * math.Pi
	maxAngle = 1e9
)

// code quantises a number. The code of an unquantised float is its bits.
func (f *field) code(v float64) int64 {
	if math.IsNaN(v) {
		v = 0
	}
	switch f.typ {
	case stepField:
		return int64(clamp(round(v*f.den/f.num), float64(f.lo), float64(f.hi)))
	case angleField:
		turn := f.hi - f.lo + 1
		c := round(float64(clamp(v, -maxAngle, maxAngle) / tau * float64(turn)))
		return (int64(c)-f.lo)&(turn-1) + f.lo
	case rangeField:
		zero := clamp(0, f.min, f.max)
		v = clamp(v, f.min, f.max)
		switch {
		case v > zero:
			return int64(round(float64((v - zero) / (f.max - zero) * float64(f.hi))))
		case v < zero:
			return -int64(round(float64((v - zero) / (f.min - zero) * float64(-f.lo))))
		}
		return 0
	default:
		v = clamp(v, f.min, f.max)
		if !f.wide {
			v = float64(float32(v))
		}
		if v == 0 {
			return 0 // never -0
		}
		return int64(math.Float64bits(v))
	}
}

// number is the value of a word of a numeric field.
func (f *field) number(word uint64) float64 {
	code := int64(word) + f.blank
	switch f.typ {
	case stepField:
		return float64(code) * f.num / f.den
	case angleField:
		return float64(code) * tau / float64(f.hi-f.lo+1)
	case floatField:
		return math.Float64frombits(uint64(code))
	case rangeField:
		return f.level(code)
	case longField:
		if !f.signed {
			return float64(word)
		}
	default:
	}
	return float64(code)
}

func (f *field) level(code int64) float64 {
	zero := clamp(0, f.min, f.max)
	switch {
	case code == 0:
		return zero
	case code == f.hi:
		return f.max
	case code == f.lo:
		return f.min
	case code > 0:
		return zero + (f.max-zero)*float64(code)/float64(f.hi)
	}
	return zero + (f.min-zero)*float64(code)/float64(f.lo)
}

// between is b - a, the short way round for an angle.
func (f *field) between(a, b float64) float64 { return f.wrap(b - a) }

func (f *field) mix(a, b uint64, t float64) float64 {
	from := f.number(a)
	if a == b {
		return from
	}
	return f.wrap(from + float64(f.between(from, f.number(b))*t))
}

// wrap brings an angle into (-π, π] and leaves other numbers alone.
func (f *field) wrap(v float64) float64 {
	if f.typ != angleField {
		return v
	}
	return v - float64(tau*math.Ceil(v/tau-0.5))
}

func round(v float64) float64 { return math.Floor(v + 0.5) }

func clamp(v, lo, hi float64) float64 {
	if v < lo {
		return lo
	}
	if v > hi {
		return hi
	}
	return v
}
