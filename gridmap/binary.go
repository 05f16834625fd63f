package gridmap

import (
	"encoding/binary"
	"errors"
	"math"
	"strconv"
)

// The binary form, with numbers as unsigned LEB128 varints:
//
//	byte    version: 2 if some cell value has a terrain, otherwise 1
//	varint  width, height
//	varint  count of cell values whose flags are not the default; for each: byte cell, byte flags
//	varint  in version 2, count of cell values with a terrain; for each:
//	  byte cell, byte NoEntry + 16*NoExit, little-endian float64 cost
//	runs of equal cells, row after row, until the map is full:
//	  varint  (length-1)*8 + min(cell, 7)
//	  byte    cell, only if it is 7 or more
const (
	plainVersion   = 1
	terrainVersion = 2
	terrainBytes   = 10
	runCellBits    = 3
	runEscape      = 1<<runCellBits - 1
)

var errDamagedBinary = errors.New("binary map is truncated or damaged")

// MarshalBinary returns the compact form that a client needs: size, cells,
// flags and terrain, without the spawn lists and markers.
func (m *Map) MarshalBinary() ([]byte, error) { return m.AppendBinary(nil) }

// AppendBinary appends the form of [Map.MarshalBinary] to b.
func (m *Map) AppendBinary(b []byte) ([]byte, error) {
	if err := checkSize(m.width, m.height); err != nil {
		return b, err
	}
	if m.terrain == nil {
		b = append(b, plainVersion)
	} else {
		b = append(b, terrainVersion)
	}
	b = binary.AppendUvarint(b, uint64(m.width))
	b = binary.AppendUvarint(b, uint64(m.height))
	defined := make([]byte, 0, 2*len(m.flags))
	for c, f := range &m.flags {
		if f != defaultFlags[c] {
			defined = append(defined, byte(c), byte(f))
		}
	}
	b = binary.AppendUvarint(b, uint64(len(defined)/2))
	b = append(b, defined...)
	if m.terrain != nil {
		b = m.terrain.appendBinary(b)
	}
	for rest := m.cells; len(rest) > 0; {
		c := rest[0]
		length := 1
		for length < len(rest) && rest[length] == c {
			length++
		}
		b = binary.AppendUvarint(b, uint64(length-1)<<runCellBits|uint64(min(c, runEscape)))
		if c >= runEscape {
			b = append(b, byte(c))
		}
		rest = rest[length:]
	}
	return b, nil
}

func (table *terrainTable) appendBinary(b []byte) []byte {
	var defined []byte
	for c, t := range table {
		if t != plainGround {
			defined = append(defined, byte(c), byte(t.NoEntry|t.NoExit<<4))
			defined = binary.LittleEndian.AppendUint64(defined, math.Float64bits(t.Cost))
		}
	}
	b = binary.AppendUvarint(b, uint64(len(defined)/terrainBytes))
	return append(b, defined...)
}

// UnmarshalBinary replaces the map with one from [Map.MarshalBinary].
// After an error the map is as it was.
func (m *Map) UnmarshalBinary(data []byte) error {
	r := byteReader{rest: data}
	version := r.byte()
	if !r.failed && version != plainVersion && version != terrainVersion {
		return errors.New("binary map has version " + strconv.Itoa(int(version)) + ", and only versions 1 and 2 are known")
	}
	width := r.varint()
	height := r.varint()
	flags := defaultFlags
	count := r.varint()
	for i := 0; i < count && !r.failed; i++ {
		c := r.byte()
		flags[c] = Flags(r.byte())
	}
	decoded := &Map{width: width, height: height, flags: flags, sharing: new(sharing)}
	if version == terrainVersion {
		readTerrain(&r, decoded)
	}
	if r.failed {
		return errDamagedBinary
	}
	if err := checkSize(width, height); err != nil {
		return err
	}
	// A dry run first, so that a few bad bytes cannot claim a large map's memory.
	if !readRuns(r, width*height, nil) {
		return errDamagedBinary
	}
	decoded.cells = make([]Cell, width*height)
	readRuns(r, len(decoded.cells), decoded.cells)
	m.replace(decoded)
	return nil
}

func readTerrain(r *byteReader, m *Map) {
	count := r.varint()
	if count > len(plainTerrain) || count*terrainBytes > len(r.rest) {
		r.failed = true
		return
	}
	for range count {
		entry := r.rest[:terrainBytes]
		r.rest = r.rest[terrainBytes:]
		sides := Sides(entry[1])
		cost := math.Float64frombits(binary.LittleEndian.Uint64(entry[2:]))
		err := m.DefineTerrain(Cell(entry[0]), Terrain{Cost: cost, NoEntry: sides & AllSides, NoExit: sides >> 4})
		if err != nil {
			r.failed = true
		}
	}
}

// readRuns reports whether r holds exactly count cells, and fills cells unless it is nil.
func readRuns(r byteReader, count int, cells []Cell) bool {
	for at := 0; at < count; {
		run := r.varint()
		c := Cell(run & runEscape)
		end := at + run>>runCellBits + 1
		if c == runEscape {
			c = Cell(r.byte())
		}
		if r.failed || end > count {
			return false
		}
		for i := at; cells != nil && i < end; i++ {
			cells[i] = c
		}
		at = end
	}
	return len(r.rest) == 0
}

// byteReader gives zeros once it has failed.
type byteReader struct {
	rest   []byte
	failed bool
}

func (r *byteReader) byte() byte {
	if len(r.rest) == 0 {
		r.failed = true
		return 0
	}
	b := r.rest[0]
	r.rest = r.rest[1:]
	return b
}

// varint reads up to four bytes, which hold the longest run.
func (r *byteReader) varint() int {
	v, n := binary.Uvarint(r.rest)
	if n <= 0 || n > 4 {
		r.rest = nil
		r.failed = true
		return 0
	}
	r.rest = r.rest[n:]
	return int(v)
}
