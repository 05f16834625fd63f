package ws

// A tick's input and snapshot are nearly always one binary frame whose length fits
// its second byte. A server reads and writes those itself, because the library's
// locks and buffers would cost it an eighth of its time.

const (
	wholeBinary     = finalBit | opBinary
	maxShortPayload = 125
	maskSize        = 4
)

func (h header) isShortFromClient() bool {
	return h.first == wholeBinary && h.masked && h.payload <= maxShortPayload
}

// unmask decodes a client's frame in place, and returns its payload.
func unmask(h header, frame []byte) []byte {
	key := frame[h.size-maskSize : h.size]
	payload := frame[h.size:len(frame):len(frame)]
	for i := range payload {
		payload[i] ^= key[i%maskSize]
	}
	return payload
}

// writeShort puts a server's binary message in Out.
func (c *Codec) writeShort(data []byte) {
	frame := c.Out.Spare(2 + len(data))[:0]
	frame = append(frame, wholeBinary, byte(len(data)))
	frame = append(frame, data...)
	c.Out.Commit(len(frame))
}
