package tiled

import "math/bits"

// cellSet holds some of a map's cells, in one bit each.
type cellSet struct {
	width, height int
	words         []uint64
}

func newCellSet(width, height int) cellSet {
	return cellSet{width, height, make([]uint64, (width*height+63)/64)}
}

func (s *cellSet) onMap(x, y int) bool { return x >= 0 && y >= 0 && x < s.width && y < s.height }

func (s *cellSet) has(x, y int) bool {
	i := y*s.width + x
	return s.onMap(x, y) && s.words[i/64]&(1<<(i%64)) != 0
}

// set ignores a cell outside the map.
func (s *cellSet) set(x, y int, member bool) {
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

func (s *cellSet) all(yield func(x, y int) bool) {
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
