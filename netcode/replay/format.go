package replay

import (
	"encoding/binary"
	"hash/crc32"
	"time"
)

// A file is the magic bytes, a 32-bit version, and records. A record is:
//
//	u8 type, uvarint length, payload, CRC-32 of those three
//
// docs/replays.md specifies the payloads. Files of version 1 must stay readable for ever.
const (
	magic      = "\x89GTR\r\n\x1a\n"
	version    = 1
	headerSize = len(magic) + 4

	maxPayload  = 64 << 20
	maxJSON     = 1 << 20
	maxTick     = 1<<44 - 1
	maxTickRate = 1000

	// eventMessage is the first byte of an event in the binary protocol.
	eventMessage = 3
)

type recordType byte

const (
	infoRecord recordType = iota + 1
	tickRecord
	keyframeRecord
	joinRecord
	leaveRecord
	endRecord
)

// The payloads that are JSON.
type (
	infoJSON struct {
		Room       string            `json:"room"`
		Kind       string            `json:"kind"`
		Start      time.Time         `json:"start"`
		TickRate   int               `json:"tickRate"`
		Properties map[string]string `json:"properties,omitempty"`
	}
	playerJSON struct {
		ID   string `json:"id"`
		Name string `json:"name,omitempty"`
		Bot  bool   `json:"bot,omitempty"`
	}
	endJSON struct {
		Reason string `json:"reason"`
	}
)

// appendRecord adds a record whose payload is head and then body.
func appendRecord(dst []byte, t recordType, head, body []byte) []byte {
	start := len(dst)
	dst = binary.AppendUvarint(append(dst, byte(t)), uint64(len(head)+len(body)))
	dst = append(append(dst, head...), body...)
	return binary.LittleEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:]))
}

func appendMessage(dst, message []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(message))), message...)
}

// cutNumber takes a uvarint of at most 7 bytes, which any language can hold exactly, off the front of data.
func cutNumber(data []byte) (n uint64, rest []byte, ok bool) {
	n, size := binary.Uvarint(data[:min(len(data), 7)])
	return n, data[max(size, 0):], size > 0
}

func cutMessage(data []byte) (message, rest []byte, ok bool) {
	size, data, ok := cutNumber(data)
	if !ok || size == 0 || size > uint64(len(data)) {
		return nil, nil, false
	}
	return data[:size], data[size:], true
}
