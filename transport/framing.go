package transport

import (
	"encoding/binary"
	"time"

	"github.com/gridtick/gridtick/transport/internal/queue"
)

// Framing is the layout of the 8-byte header before each framed TCP message: two
// uint32, the message's ID and the length of its payload.
type Framing uint8

const (
	// LengthIDLittleEndian is the layout of the Zinx MMO clients, and the default.
	LengthIDLittleEndian Framing = iota
	// IDLengthBigEndian is Zinx's own default since v1.1.3.
	IDLengthBigEndian
)

const tcpHeader = 8

func (f Framing) parse(header []byte) (id, length uint32) {
	if f == IDLengthBigEndian {
		return binary.BigEndian.Uint32(header), binary.BigEndian.Uint32(header[4:])
	}
	return binary.LittleEndian.Uint32(header[4:]), binary.LittleEndian.Uint32(header)
}

func (f Framing) header(id, length uint32) (header [tcpHeader]byte) {
	if f == IDLengthBigEndian {
		binary.BigEndian.PutUint64(header[:], uint64(id)<<32|uint64(length))
	} else {
		binary.LittleEndian.PutUint64(header[:], uint64(id)<<32|uint64(length))
	}
	return header
}

// tcpCodec is the framed TCP format. It has no ping and cannot carry a reason.
type tcpCodec struct {
	framing    Framing
	maxMessage int
	in, out    *queue.Bytes
}

func (c *tcpCodec) decode(time.Time) (Message, bool, error) {
	data := c.in.Peek()
	if len(data) < tcpHeader {
		return Message{}, false, nil
	}
	id, length := c.framing.parse(data)
	if int64(length) > int64(c.maxMessage) {
		return Message{}, false, TooLarge
	}
	end := tcpHeader + int(length)
	if len(data) < end {
		return Message{}, false, nil
	}
	c.in.Discard(end)
	return Message{ID: id, Data: data[tcpHeader:end:end]}, true, nil
}

func (c *tcpCodec) encode(m Message) error {
	header := c.framing.header(m.ID, uint32(len(m.Data)))
	c.out.Write(header[:])
	c.out.Write(m.Data)
	return nil
}

func (*tcpCodec) ping()        {}
func (*tcpCodec) close(Reason) {}

func (c *tcpCodec) atEOF() Reason {
	if c.in.Len() > 0 {
		return Lost
	}
	return Closed
}

// pacer cuts framed TCP output into bursts of whole frames. Its zero value lets
// everything through.
type pacer struct {
	maxBurst int
	framing  Framing
	left     int  // of the current burst
	more     bool // frames were held back from it
}

// next returns the part of the queue to write now.
func (p *pacer) next(output []byte) []byte {
	if p.maxBurst <= 0 {
		return output
	}
	if p.left == 0 {
		p.left = p.measureBurst(output)
	}
	p.more = p.left < len(output)
	return output[:p.left]
}

// measureBurst returns the size of the whole frames that fit a burst, or else of the first.
func (p *pacer) measureBurst(output []byte) int {
	size := 0
	for size < len(output) {
		_, length := p.framing.parse(output[size:])
		end := size + tcpHeader + int(length)
		if end > p.maxBurst && size > 0 {
			break
		}
		size = end
	}
	return size
}

func (p *pacer) wrote(n int) { p.left = max(p.left-n, 0) }

func (p *pacer) betweenBursts() bool { return p.more && p.left == 0 }
