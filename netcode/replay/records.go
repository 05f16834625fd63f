package replay

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
)

// records reads a file's records one by one, and checks each.
type records struct {
	file   io.ReadSeeker
	in     *bufio.Reader
	size   int64 // when it was opened: a file that is still being recorded grows
	start  int64 // of the record last asked for
	offset int64 // of the next
	buffer []byte
}

// openRecords checks the header, and stops at the first record.
func openRecords(file io.ReadSeeker) (*records, error) {
	size, err := file.Seek(0, io.SeekEnd)
	r := &records{file: file, in: bufio.NewReader(file), size: size}
	if err == nil {
		err = r.moveTo(0)
	}
	if err != nil {
		return nil, err
	}
	header, err := r.in.Peek(headerSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case !strings.HasPrefix(magic, string(header[:min(len(header), len(magic))])):
		return nil, ErrNotReplay
	case len(header) < headerSize:
		return nil, r.damaged("it is cut short")
	}
	if v := binary.LittleEndian.Uint32(header[len(magic):]); v != version {
		return nil, fmt.Errorf("%w: the file has version %d, and this program reads version %d", ErrVersion, v, version)
	}
	return r, r.moveTo(int64(headerSize))
}

func (r *records) moveTo(offset int64) error {
	_, err := r.file.Seek(offset, io.SeekStart)
	r.in.Reset(r.file)
	r.offset = offset
	return err
}

// next returns a payload that is valid until the next call.
func (r *records) next() (recordType, []byte, error) {
	r.start = r.offset
	head, err := r.in.Peek(8)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, nil, err
	}
	length, rest, ok := cutNumber(head[min(len(head), 1):])
	if !ok && len(head) == 8 || length > maxPayload {
		return 0, nil, r.damaged("a record is too long")
	}
	headSize := len(head) - len(rest)
	total := headSize + int(length) + crc32.Size
	if !ok || int64(total) > r.size-r.offset {
		return 0, nil, r.damaged("it is cut short")
	}
	r.buffer = slices.Grow(r.buffer[:0], total)[:total]
	_, err = io.ReadFull(r.in, r.buffer)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return 0, nil, r.damaged("it is cut short")
	}
	if err != nil {
		return 0, nil, err
	}
	record := r.buffer[:total-crc32.Size]
	sum := r.buffer[total-crc32.Size:]
	if crc32.ChecksumIEEE(record) != binary.LittleEndian.Uint32(sum) {
		return 0, nil, r.damaged("a checksum is wrong")
	}
	r.offset += int64(total)
	return recordType(record[0]), record[headSize:], nil
}

// damaged blames the record last asked for.
func (r *records) damaged(how string) error {
	return fmt.Errorf("%w: at byte %d, %s", ErrDamaged, r.start, how)
}
