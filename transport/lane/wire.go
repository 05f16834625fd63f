package lane

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/gridtick/gridtick/transport"
)

// The first byte of the lane's own messages. All but the last go on the socket.
const (
	availableMessage = 32 + iota // from the server: it has lanes
	askMessage                   // from the client: it wants one
	offerMessage                 // from the server: where to get it
	skipMessage                  // the number of the socket's next message
	datagramMessage

	lastOwnMessage = 47
)

const (
	// maxDatagram is below what every QUIC path takes.
	maxDatagram = 1150
	// maxNumberSize keeps every number within what JavaScript can count.
	maxNumberSize = 7
	// maxPayload is what the longest header leaves of a datagram.
	maxPayload = maxDatagram - 1 - 4*maxNumberSize
)

func isOwn(m transport.Message) bool {
	return !m.Text && len(m.Data) > 0 && m.Data[0] >= availableMessage && m.Data[0] <= lastOwnMessage
}

// A datagram holds a run of messages, which may be empty.
type datagram struct {
	serial   uint64 // counts the sender's datagrams, from 1
	heard    uint64 // the highest serial that the sender has received
	had      uint64 // how many messages the sender has received, by either way
	first    uint64 // the number of messages[0]
	messages []transport.Message
}

// packedSize is the most that a message takes of a datagram.
func packedSize(m transport.Message) int { return 2 + len(m.Data) }

// fitsDatagram is false also for broken text, which a socket knows how to mend.
func fitsDatagram(m transport.Message) bool {
	return packedSize(m) <= maxPayload && (!m.Text || utf8.Valid(m.Data))
}

func (d datagram) encode() []byte {
	data := []byte{datagramMessage}
	for _, number := range [...]uint64{d.serial, d.heard, d.had, d.first} {
		data = binary.AppendUvarint(data, number)
	}
	for _, m := range d.messages {
		header := 2 * uint64(len(m.Data))
		if m.Text {
			header++
		}
		data = binary.AppendUvarint(data, header)
		data = append(data, m.Data...)
	}
	return data
}

// decodeDatagram returns messages that share data's memory.
func decodeDatagram(data []byte) (d datagram, ok bool) {
	if len(data) == 0 || len(data) > maxDatagram || data[0] != datagramMessage {
		return d, false
	}
	r := reader{rest: data[1:]}
	d.serial = r.number()
	d.heard = r.number()
	d.had = r.number()
	d.first = r.number()
	for len(r.rest) > 0 {
		header := r.number()
		m := transport.Message{Text: header%2 == 1, Data: r.bytes(header / 2)}
		if isOwn(m) || m.Text && !utf8.Valid(m.Data) {
			r.fail()
		}
		d.messages = append(d.messages, m)
	}
	return d, !r.failed
}

func encodeSkip(next uint64) transport.Message {
	return transport.Message{Data: binary.AppendUvarint([]byte{skipMessage}, next)}
}

func decodeSkip(data []byte) (next uint64, ok bool) {
	r := reader{rest: data[1:]}
	next = r.number()
	return next, !r.failed && len(r.rest) == 0
}

// A reader gives zeros after its first failure, so that callers check once at the end.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) fail() {
	r.rest = nil
	r.failed = true
}

func (r *reader) number() uint64 {
	number, size := binary.Uvarint(r.rest)
	if size <= 0 || size > maxNumberSize {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return number
}

func (r *reader) bytes(size uint64) []byte {
	if size > uint64(len(r.rest)) {
		r.fail()
		return nil
	}
	taken := r.rest[:size:size]
	r.rest = r.rest[size:]
	return taken
}
