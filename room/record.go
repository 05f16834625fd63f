package room

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"

	json "github.com/goccy/go-json"
)

// docs/checkpoint-format.md specifies these bytes.
const (
	checkpointFormat = 1
	firstLine        = "gridtick-checkpoint %d %08x\n" // the format, and the checksum of the rest
)

// Record is for a [Directory], not for games. It says who runs a room that is in the
// store. It is kept in one value with the room's checkpoint, so only the owner can write
// either.
type Record struct {
	Room string `json:"room"`
	Kind string `json:"kind"`
	// Owner is the node that runs the room, or ran it until it died. It is "" once
	// that node has handed the room off.
	Owner string `json:"owner"`
	// Epoch is 1 for a room's first owner, and one more for each [Manager.Adopt].
	Epoch uint64 `json:"epoch"`
	// Asleep is true after [Room.Sleep].
	Asleep bool `json:"asleep,omitempty"`
}

// header is a record as it is stored.
type header struct {
	Record
	// Writer is random for each ownership. After a write that failed in an unknown
	// way, it shows whether the value is still one's own.
	Writer string `json:"writer"`
	// Tries counts the restores since the game last outlasted its probation.
	Tries int `json:"tries,omitempty"`
}

// encodeRecord takes an empty body for a room that is not to be revived.
func encodeRecord(h header, body []byte) []byte {
	line, _ := json.Marshal(h) // strings and integers cannot fail
	line = append(line, '\n')
	sum := crc32.Update(crc32.ChecksumIEEE(line), crc32.IEEETable, body)
	value := make([]byte, 0, len(firstLine)+8+len(line)+len(body))
	value = fmt.Appendf(value, firstLine, checkpointFormat, sum)
	value = append(value, line...)
	return append(value, body...)
}

// decodeRecord also returns the header of a later format, whose first two lines are the same.
func decodeRecord(value []byte) (h header, body []byte, err error) {
	first, rest, _ := bytes.Cut(value, []byte("\n"))
	var format int
	var sum uint32
	_, err = fmt.Sscanf(string(first)+"\n", firstLine, &format, &sum)
	if err != nil || format < 1 {
		return header{}, nil, errors.New("it is damaged: its first line is not that of a checkpoint")
	}
	line, body, _ := bytes.Cut(rest, []byte("\n"))
	if sum != crc32.ChecksumIEEE(rest) {
		err = errors.New("it is damaged: its checksum is wrong")
	} else if json.Unmarshal(line, &h) != nil {
		err = errors.New("it is damaged: its second line is no record")
	}
	if format > checkpointFormat {
		err = fmt.Errorf("it has format %d, and this program reads up to %d", format, checkpointFormat)
	}
	return h, body, err
}
