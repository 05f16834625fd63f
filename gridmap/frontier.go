package gridmap

// frontier is a binary heap of the places that a search has yet to expand.
// container/heap would allocate for each one.
type frontier []candidate

type candidate struct {
	estimate float64 // of the whole path through this place
	x, y     int32
}

func candidateAt(at Point, estimate float64) candidate {
	return candidate{estimate, int32(at.X), int32(at.Y)}
}

func (c candidate) point() Point { return Point{int(c.x), int(c.y)} }

func (f *frontier) push(c candidate) {
	*f = append(*f, c)
	heap := *f
	i := len(heap) - 1
	for i > 0 && heap[(i-1)/2].estimate >= c.estimate {
		heap[i] = heap[(i-1)/2]
		i = (i - 1) / 2
	}
	heap[i] = c
}

func (f *frontier) pop() candidate {
	heap := *f
	n := len(heap) - 1
	best := heap[0]
	last := heap[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		child += int(bit(heap[child+1].estimate < heap[child].estimate))
		if last.estimate <= heap[child].estimate {
			break
		}
		heap[i] = heap[child]
		i = child
	}
	heap[i] = last
	*f = heap[:n]
	return best
}
