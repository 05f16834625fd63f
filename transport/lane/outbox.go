package lane

import (
	"bytes"
	"slices"
	"time"

	"github.com/gridtick/gridtick/transport"
)

const (
	// leastCopies is how often a message is sent even if that takes further datagrams. Beyond it, a message is repeated
	// while there is room in the first.
	leastCopies = 3
	// maxDatagramsAtOnce and maxWaitingBytes leave a flood to the socket, which can push back.
	maxDatagramsAtOnce = 4
	maxWaitingBytes    = 32 << 10
)

// An outbox numbers the messages that one end sends, and keeps those on the lane until they are acknowledged.
//
// The socket never waits for the lane: before a message goes there, so do all earlier ones that the peer may lack.
type outbox struct {
	socket       transport.Conn
	count        uint64 // messages so far, and so the number of the next
	socketNext   uint64 // the number that the peer will give to the socket's next message
	waiting      []waitingMessage
	waitingBytes int
}

type waitingMessage struct {
	transport.Message
	copies int
	sentAt time.Time // of the first copy
	serial uint64    // of the datagram with the last copy
}

// firstWaiting is the number of waiting[0].
func (o *outbox) firstWaiting() uint64 { return o.count - uint64(len(o.waiting)) }

// sendOnSocket sends a message that stays off the lane.
func (o *outbox) sendOnSocket(m transport.Message) error {
	o.giveUp()
	o.count++
	return o.write(o.count-1, m)
}

// add keeps a copy of a message for the next datagrams.
func (o *outbox) add(m transport.Message) {
	if o.waitingBytes > maxWaitingBytes {
		o.giveUp()
	}
	m.Data = bytes.Clone(m.Data)
	o.waiting = append(o.waiting, waitingMessage{Message: m})
	o.waitingBytes += packedSize(m)
	o.count++
}

func (o *outbox) write(number uint64, m transport.Message) error {
	if number != o.socketNext {
		_ = o.socket.Send(encodeSkip(number)) // the next Send meets the same error
	}
	o.socketNext = number + 1
	return o.socket.Send(m)
}

// copyToSocket sends the waiting messages on the socket too, unless they have been already.
func (o *outbox) copyToSocket() {
	for i, m := range o.waiting {
		number := o.firstWaiting() + uint64(i)
		if number >= o.socketNext {
			_ = o.write(number, m.Message) // the next Flush meets the same error
		}
	}
}

// giveUp leaves the waiting messages to the socket alone.
func (o *outbox) giveUp() {
	if len(o.waiting) > 0 {
		o.copyToSocket()
		o.acknowledge(o.count)
	}
}

// acknowledge forgets the messages numbered below had, which is at most count.
func (o *outbox) acknowledge(had uint64) {
	done := int(max(had, o.firstWaiting()) - o.firstWaiting())
	for _, m := range o.waiting[:done] {
		o.waitingBytes -= packedSize(m.Message)
	}
	o.waiting = slices.Delete(o.waiting, 0, done)
}

// hasNews reports whether a message has yet to be sent for the first time.
func (o *outbox) hasNews() bool { return len(o.waiting) > 0 && o.waiting[len(o.waiting)-1].copies == 0 }

// waitedSince is when the oldest waiting message was first sent, or zero.
func (o *outbox) waitedSince() time.Time {
	if len(o.waiting) == 0 {
		return time.Time{}
	}
	return o.waiting[0].sentAt
}

// pack puts waiting messages in at least one datagram, the newest first, since the older have had their chances.
// The next datagram will have that serial.
func (o *outbox) pack(now time.Time, serial uint64) []datagram {
	var packed []datagram
	left := len(o.waiting)
	for len(packed) == 0 || left > 0 && o.waiting[left-1].copies < leastCopies {
		if len(packed) == maxDatagramsAtOnce {
			o.giveUp()
			break
		}
		d := o.fill(left, len(packed) == 0, now)
		for range d.messages {
			left--
			o.waiting[left].serial = serial + uint64(len(packed))
		}
		packed = append(packed, d)
	}
	return packed
}

// missed returns the oldest messages, if the peer lacks the first although it has heard a datagram after its last copy.
func (o *outbox) missed(heard uint64) (d datagram, found bool) {
	if len(o.waiting) == 0 || o.waiting[0].serial > heard {
		return d, false
	}
	d.first = o.firstWaiting()
	room := maxPayload
	for _, m := range o.waiting {
		room -= packedSize(m.Message)
		if room < 0 {
			break
		}
		d.messages = append(d.messages, m.Message)
	}
	return d, true
}

// fill makes a datagram of the messages just before waiting[end].
func (o *outbox) fill(end int, isFirst bool, now time.Time) datagram {
	d := datagram{first: o.firstWaiting() + uint64(end)}
	room := maxPayload
	for i := end - 1; i >= 0; i-- {
		m := &o.waiting[i]
		room -= packedSize(m.Message)
		if room < 0 || !isFirst && m.copies >= leastCopies {
			break
		}
		if m.copies == 0 {
			m.sentAt = now
		}
		m.copies++
		d.messages = append(d.messages, m.Message)
		d.first--
	}
	slices.Reverse(d.messages)
	return d
}
