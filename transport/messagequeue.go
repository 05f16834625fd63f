package transport

import (
	"encoding/binary"

	"github.com/gridtick/gridtick/transport/internal/queue"
)

// messageQueue holds whole messages, for the connections that have no stream of bytes.
type messageQueue struct{ queue.Bytes }

// recordHeader is the size of a queued message's length, id and text flag.
const recordHeader = 9

func (q *messageQueue) push(m Message) {
	var header [recordHeader]byte
	binary.LittleEndian.PutUint32(header[0:], uint32(len(m.Data)))
	binary.LittleEndian.PutUint32(header[4:], m.ID)
	if m.Text {
		header[8] = 1
	}
	q.Write(header[:])
	q.Write(m.Data)
}

// pop removes the oldest message. Its Data is valid until the next push.
func (q *messageQueue) pop() Message {
	record := q.Peek()
	end := recordHeader + int(binary.LittleEndian.Uint32(record))
	q.Discard(end)
	return Message{Text: record[8] == 1, ID: binary.LittleEndian.Uint32(record[4:]), Data: record[recordHeader:end:end]}
}

func (q *messageQueue) takeAll(from *messageQueue) { q.TakeAll(&from.Bytes) }
