// Package queue holds bytes on their way to or from a socket.
package queue

import "slices"

// keptCapacity is the most that an empty queue holds on to for long, so that
// one large message does not cost its size for the rest of the connection.
const keptCapacity = 1 << 10

// shrinkAfter is how many small uses in a row show that a large queue is no
// longer needed. Dropping it at once would make steady large ticks allocate.
const shrinkAfter = 16

// Bytes is a queue of bytes that reuses its memory. The zero value is empty.
type Bytes struct {
	data      []byte
	start     int
	smallUses int
}

// In returns an empty queue that uses memory until it outgrows it.
func In(memory []byte) Bytes { return Bytes{data: memory[:0]} }

// Len is the number of bytes that wait.
func (q *Bytes) Len() int { return len(q.data) - q.start }

// Cap is the size of the queue's memory.
func (q *Bytes) Cap() int { return cap(q.data) }

// Peek returns the bytes that wait, and leaves them there.
func (q *Bytes) Peek() []byte { return q.data[q.start:] }

// Write adds a copy of p.
func (q *Bytes) Write(p []byte) {
	n := copy(q.Spare(len(p)), p)
	q.Commit(n)
}

// Spare returns free space of at least n bytes, to fill and then commit.
func (q *Bytes) Spare(n int) []byte {
	if cap(q.data)-len(q.data) < n {
		// Moving at most as much as was consumed keeps the cost linear.
		if q.start >= q.Len() {
			moved := copy(q.data, q.Peek())
			q.data = q.data[:moved]
			q.start = 0
		}
		q.data = slices.Grow(q.data, n)
	}
	return q.data[len(q.data):cap(q.data)]
}

// Commit adds the first n bytes of what Spare returned.
func (q *Bytes) Commit(n int) { q.data = q.data[:len(q.data)+n] }

// Discard drops the first n bytes. They stay readable until the next write.
func (q *Bytes) Discard(n int) {
	q.start += n
	if n == 0 || q.start < len(q.data) {
		return
	}
	if cap(q.data) > keptCapacity && len(q.data) < cap(q.data)/8 {
		q.smallUses++
	} else {
		q.smallUses = 0
	}
	q.data = q.data[:0]
	q.start = 0
	if q.smallUses >= shrinkAfter {
		*q = Bytes{}
	}
}

// Trim gives back a large empty queue now, for an owner that is going idle.
func (q *Bytes) Trim() {
	if q.Len() == 0 && cap(q.data) > keptCapacity {
		*q = Bytes{}
	}
}

// Read moves bytes from the queue to p.
func (q *Bytes) Read(p []byte) int {
	n := copy(p, q.Peek())
	q.Discard(n)
	return n
}

// TakeAll moves every byte of from to the end of q.
func (q *Bytes) TakeAll(from *Bytes) {
	q.Write(from.Peek())
	from.Discard(from.Len())
}
