package ws

import "encoding/binary"

// The first two bytes of a frame (RFC 6455, section 5.2).
const (
	finalBit     = 0x80
	reservedBits = 0x70
	opcodeBits   = 0x0f
	maskBit      = 0x80

	opContinuation = 0x0
	opText         = 0x1
	opBinary       = 0x2
	opClose        = 0x8
	opPing         = 0x9
	opPong         = 0xa

	maxControlPayload = 125
)

// header is the start of a frame.
type header struct {
	first   byte // the final bit, the reserved bits and the opcode
	masked  bool
	size    int
	payload uint64
}

func (h header) final() bool     { return h.first&finalBit != 0 }
func (h header) opcode() byte    { return h.first & opcodeBits }
func (h header) isControl() bool { return h.opcode() >= opClose }

// parseHeader returns false if data does not hold the frame's length yet.
func parseHeader(data []byte) (header, bool) {
	if len(data) < 2 {
		return header{}, false
	}
	h := header{first: data[0], masked: data[1]&maskBit != 0, size: 2, payload: uint64(data[1] &^ maskBit)}
	switch {
	case h.payload == 126 && len(data) >= 4:
		h.size = 4
		h.payload = uint64(binary.BigEndian.Uint16(data[2:]))
	case h.payload == 127 && len(data) >= 10:
		h.size = 10
		h.payload = binary.BigEndian.Uint64(data[2:])
	case h.payload >= 126:
		return header{}, false
	}
	if h.masked {
		h.size += 4
	}
	return h, true
}

// appendEmptyFrame appends a whole frame with no payload.
func appendEmptyFrame(to []byte, opcode byte, masked bool) []byte {
	if masked {
		return append(to, finalBit|opcode, maskBit, 0, 0, 0, 0)
	}
	return append(to, finalBit|opcode, 0)
}
