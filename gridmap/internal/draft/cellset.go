package draft

import "math/bits"

// CellSet holds some of a map's cells, in one bit each.
type CellSet struct {
	width, height int
	words         []uint64
}

// NewCellSet returns an empty set for a map of that size.
func NewCellSet(width, height int) CellSet {
	return CellSet{width, height, make([]uint64, (width*height+63)/64)}
}

func (s *CellSet) onMap(x, y int) bool { return x >= 0 && y >= 0 && x < s.width && y < s.height }

// Has is false for a cell outside the map.
func (s *CellSet) Has(x, y int) bool {
	i := y*s.width + x
	return s.onMap(x, y) && s.words[i/64]&(1<<(i%64)) != 0
}

// Set ignores a cell outside the map.
func (s *CellSet) Set(x, y int, member bool) {
	if !s.onMap(x, y) {
		return
	}
	i := y*s.width + x
	if member {
		s.words[i/64] |= 1 << (i % 64)
	} else {
		s.words[i/64] &^= 1 << (i % 64)
	}
}

// All yields the cells in reading order.
func (s *CellSet) All(yield func(x, y int) bool) {
	for n, word := range s.words {
		for word != 0 {
			lowest := bits.TrailingZeros64(word)
			word &^= 1 << lowest
			i := n*64 + lowest
			if !yield(i%s.width, i/s.width) {
				return
			}
		}
	}
}
