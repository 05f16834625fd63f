package netcode

// An inputQueue decides which of a player's inputs run in each tick.
//
// A player earns one step a tick and can bank half a second's worth, spent at one extra step a tick: a burst after a
// stall catches up, and a flood gains nothing. What the bank cannot cover is dropped, oldest first. When inputs come
// unevenly, the queue lets a few wait instead of spending an extra step on them, so that the player moves evenly. That
// hold delays every input, so it is kept only while gaps are frequent, as with jitter, and not for an odd lost packet.
type inputQueue struct {
	ring                  []uint64 // entries: a sequence number, a view time and a record
	entryWords            int
	entries, head, length int
	overflowed            bool

	consumed uint64 // inputs applied or dropped
	dropped  int    // since the owner last asked
	lastSeq  uint64 // of the last one consumed

	credit, bank  int
	hold, maxHold int // inputs that may wait with no extra step
	starved       int // ticks in a row with no input

	window, windowLeft int // ticks
	low                int // the least depth in this window
	gaps, closeCalls   int // times in this window that the queue ran dry, and that it came down to its last input
	lastLength         int
}

const (
	entryHeader = 2
	// usualEntries is the ring's size until a burst needs its whole capacity, which on a clean link is never.
	usualEntries = 4
	// In one window, this many gaps add an input to the hold, and fewer gaps and close calls than that take one off.
	gapsToHold = 5
	usesToKeep = 3
)

func newInputQueue(tickRate, recordWords int) inputQueue {
	q := inputQueue{entryWords: entryHeader + recordWords, bank: max(tickRate/2, 1), maxHold: max(tickRate/7, 1), window: 3 * tickRate}
	q.credit = q.bank
	q.resize(min(usualEntries, q.capacity()))
	q.clear()
	return q
}

func (q *inputQueue) capacity() int { return q.bank + 1 + q.maxHold }

// clear starts afresh for a new connection, but keeps the bank, so that reconnecting earns nothing.
func (q *inputQueue) clear() {
	q.length = 0
	q.consumed = 0
	q.lastSeq = 0
	q.hold = 0
	q.overflowed = false
	q.startWindow()
}

func (q *inputQueue) startWindow() {
	q.windowLeft = q.window
	q.low = q.capacity()
	q.gaps = 0
	q.closeCalls = 0
}

// received counts every input so far.
func (q *inputQueue) received() uint64 { return q.consumed + uint64(q.length) }

func (q *inputQueue) entry(i int) []uint64 {
	return q.ring[q.slot(i)*q.entryWords:][:q.entryWords]
}

func (q *inputQueue) slot(i int) int {
	i += q.head
	if i >= q.entries {
		return i - q.entries
	}
	return i
}

func (q *inputQueue) resize(entries int) {
	ring := make([]uint64, entries*q.entryWords)
	for i := range q.length {
		copy(ring[i*q.entryWords:], q.entry(i))
	}
	q.ring = ring
	q.entries = entries
	q.head = 0
}

func (q *inputQueue) push(seq, view uint64, record []uint64) {
	if q.length == q.capacity() {
		q.dropTo(q.length - 1)
		q.overflowed = true
	} else if q.length == q.entries {
		q.resize(q.capacity())
	}
	entry := q.entry(q.length)
	entry[0] = seq
	entry[1] = view
	copy(entry[entryHeader:], record)
	q.length++
}

// pop returns the oldest input, which is valid until the next push.
func (q *inputQueue) pop() (view uint64, record []uint64) {
	entry := q.entry(0)
	q.head = q.slot(1)
	q.length--
	if q.length == 0 {
		q.head = 0 // so that a steady player touches the same memory every tick
	}
	q.consumed++
	q.lastSeq = entry[0]
	return entry[1], entry[entryHeader:]
}

func (q *inputQueue) dropTo(length int) {
	for q.length > length {
		q.pop()
		q.dropped++
	}
}

// tick earns a step, and returns how many inputs to pop and run now.
func (q *inputQueue) tick() (steps int) {
	q.credit = min(q.credit, q.bank) + 1
	if q.length == 0 {
		q.starved++
		return 0
	}
	if q.starved > 0 {
		q.endGap()
	}
	if q.overflowed || q.length > q.credit+q.maxHold {
		q.dropTo(q.credit + q.hold)
		q.overflowed = false
	}
	q.review()
	steps = 1
	if q.length > q.hold+1 && q.credit > 1 {
		steps = 2
	}
	q.credit -= steps
	return steps
}

// endGap counts a short gap, which a hold would hide. A long one is a stall, and no reason to add delay.
func (q *inputQueue) endGap() {
	short := q.consumed > 0 && q.starved <= q.maxHold
	q.starved = 0
	q.low = 0
	q.gaps++
	switch {
	case !short:
		q.startWindow()
	case q.gaps >= gapsToHold:
		q.hold = min(q.hold+1, q.maxHold)
		q.startWindow()
	}
}

// review gives back delay that a whole window has seldom needed.
func (q *inputQueue) review() {
	q.low = min(q.low, q.length-1)
	if q.length == 1 && q.lastLength > 1 {
		q.closeCalls++
	}
	q.lastLength = q.length
	q.windowLeft--
	if q.windowLeft > 0 {
		return
	}
	if q.hold > 0 && q.gaps+q.closeCalls < usesToKeep {
		q.hold--
	}
	if standing := q.low - q.hold; standing > 0 && q.credit == 1 {
		q.dropTo(q.length - standing)
	}
	q.startWindow()
}

// spend pays for a step that had no input.
func (q *inputQueue) spend() { q.credit-- }
