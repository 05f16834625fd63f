package ws

// A tick's input and snapshot are nearly always one frame whose length fits its second
// byte. We read those ourselves, and a server writes them, because the library's locks
// and buffers would cost it an eighth of its time.

const (
	maxShortPayload = 125
	maskSize        = 4
)

// isShort is for a header that has been checked, and is not of a control frame.
func (h header) isShort() bool {
	return h.final() && h.opcode() != opContinuation && h.payload <= maxShortPayload
}

// readShort decodes a frame in place.
func readShort(h header, frame []byte) (Kind, []byte) {
	payload := frame[h.size:len(frame):len(frame)]
	if h.masked {
		key := frame[h.size-maskSize : h.size]
		for i := range payload {
			payload[i] ^= key[i%maskSize]
		}
	}
	if h.opcode() == opText {
		return Text, payload
	}
	return Binary, payload
}

// writeShort puts a server's message in Out.
func (c *Codec) writeShort(text bool, data []byte) {
	first := byte(finalBit | opBinary)
	if text {
		first = finalBit | opText
	}
	frame := c.Out.Spare(2 + len(data))[:0]
	frame = append(frame, first, byte(len(data)))
	frame = append(frame, data...)
	c.Out.Commit(len(frame))
}
