package gridmap

import "math/bits"

const allBits = ^uint64(0)

// obstacles keeps one bit a cell, set where movement is blocked, so that a scan
// along a line passes 64 cells at a time. Set bits surround it: a line above and
// below, and a word before and after each line.
type obstacles struct {
	words  []uint64
	stride int // words a line
}

func (o *obstacles) reset(length, lines int) {
	o.stride = (length+63)/64 + 2
	o.words = zeroed(o.words, o.stride*(lines+2))
	for i := range o.words {
		o.words[i] = allBits
	}
}

func (o *obstacles) word(at, line int) int { return (line+1)*o.stride + at>>6 + 1 }

func (o *obstacles) blocked(at, line int) bool { return o.words[o.word(at, line)]>>(at&63)&1 != 0 }

func (o *obstacles) set(at, line int, blocked bool) {
	word := &o.words[o.word(at, line)]
	*word = *word&^(1<<(at&63)) | uint64(bit(blocked))<<(at&63)
}

// scan goes along a line from a cell, in the direction step, to the first cell
// that is blocked or where an obstacle on either side has just ended. Only at
// such an opening can a shortest path need to turn.
func (o *obstacles) scan(from, line, step int) (stop int, opening bool) {
	at := from + step
	i := o.word(at, line)
	words := o.words
	stride := o.stride
	if step > 0 {
		ahead := allBits << (at & 63) // the cells of this word that are still to be passed
		for {
			above, below := words[i-stride], words[i+stride]
			openings := (above<<1|words[i-stride-1]>>63)&^above | (below<<1|words[i+stride-1]>>63)&^below
			stops := (words[i] | openings) & ahead
			if stops != 0 {
				n := bits.TrailingZeros64(stops) & 63
				return at&^63 + n, words[i]>>n&1 == 0
			}
			i++
			at += 64
			ahead = allBits
		}
	}
	ahead := allBits >> (63 - at&63)
	for {
		above, below := words[i-stride], words[i+stride]
		openings := (above>>1|words[i-stride+1]<<63)&^above | (below>>1|words[i+stride+1]<<63)&^below
		stops := (words[i] | openings) & ahead
		if stops != 0 {
			n := (bits.Len64(stops) - 1) & 63
			return at&^63 + n, words[i]>>n&1 == 0
		}
		i--
		at -= 64
		ahead = allBits
	}
}

// jump scans to the next cell worth a look: an opening, or the goal.
func (o *obstacles) jump(from, line, step, goalAt, goalLine int) (stop int, found bool) {
	stop, found = o.scan(from, line, step)
	if line == goalLine && (goalAt-from)*step > 0 && (stop-goalAt)*step > 0 {
		return goalAt, true
	}
	return stop, found
}
