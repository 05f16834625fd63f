package gridmap

import "math"

// A vector is x and y in lattice steps. Code that treats both alike indexes it by an axis.
type vector [2]float64

// An obstacle is a blocked cell or a solid entity.
type obstacle struct{ low, high vector }

// A course is what lies around one move of a [Mover]. Its twin is room/webclient/src/grid/course.js.
// No result depends on the order of the obstacles, which differs between a server and a client.
type course struct {
	latticeBox
	low, high vector // the limits of the centre
	obstacles []obstacle
}

func newCourse(m *Map, box latticeBox) course {
	margin := 0.5 * box.perCell
	return course{
		latticeBox: box,
		low:        vector{margin, margin},
		high:       vector{float64(m.width)*box.perCell - margin, float64(m.height)*box.perCell - margin},
	}
}

func (c *course) limited(x, y float64) vector {
	return vector{clamp(x, c.low[0], c.high[0]), clamp(y, c.low[1], c.high[1])}
}

// placesIn returns the coordinates worth trying for one row or column: unchanged, and against each of its edges.
func (c *course) placesIn(line int, unchanged float64) [3]float64 {
	return [3]float64{unchanged, float64(line)*c.perCell + c.half, float64(line+1)*c.perCell - c.half}
}

// gather appends the obstacles that the mover could overlap within reach of a place.
func (c *course) gather(found []obstacle, m *Map, solids Solids, groups uint32, at, reach vector) []obstacle {
	var low, high vector // in cells, and no further than the wall around the map
	for axis := range at {
		low[axis] = max(at[axis]-reach[axis]-c.half, -c.perCell) * c.step
		high[axis] = min(at[axis]+reach[axis]+c.half, c.high[axis]+1.5*c.perCell) * c.step
	}
	for y := math.Floor(low[1]); y < high[1]; y++ {
		for x := math.Floor(low[0]); x < high[0]; x++ {
			if m.Blocked(int(x), int(y)) {
				found = append(found, c.obstacleOf([4]float64{x, y, x + 1, y + 1}))
			}
		}
	}
	for _, edges := range solidsIn(solids, low[0], low[1], high[0], high[1], groups) {
		found = append(found, c.obstacleOf(edges))
	}
	return found
}

func (c *course) obstacleOf(edges [4]float64) obstacle {
	return obstacle{
		low:  vector{math.Floor(edges[0] * c.perCell), math.Floor(edges[1] * c.perCell)},
		high: vector{math.Ceil(edges[2] * c.perCell), math.Ceil(edges[3] * c.perCell)},
	}
}

// sweep moves along one axis as far as the first obstacle.
func (c *course) sweep(at vector, axis int, offset float64) vector {
	along, across := at[axis], at[1-axis]
	target := clamp(along+offset, c.low[axis], c.high[axis])
	for _, o := range c.obstacles {
		if across+c.half <= o.low[1-axis] || across-c.half >= o.high[1-axis] {
			continue
		}
		// A mover whose centre is within core of the middle stands on the obstacle, and is not held by it.
		middle := (o.low[axis] + o.high[axis]) * 0.5
		core := min(o.high[axis]-o.low[axis], c.perCell) * 0.5
		if along < middle-core {
			target = min(target, max(along, o.low[axis]-c.half))
		} else if along >= middle+core {
			target = max(target, min(along, o.high[axis]+c.half))
		}
	}
	at[axis] = target
	return at
}

// assisted returns a better end for a move that was stopped at plain, or else plain.
func (c *course) assisted(from, plain, offset vector, assist float64) vector {
	for axis := range offset {
		forward, sideways := offset[axis], offset[1-axis]
		if plain[axis] == from[axis]+forward {
			continue
		}
		// Heading straight at a corner: what is left of the move goes into sliding towards the opening.
		if math.Abs(forward) >= 2*math.Abs(sideways) {
			stop := c.sweep(from, axis, forward)
			left := math.Abs(from[axis] + forward - stop[axis])
			shift, found := c.opening(stop, axis, math.Copysign(1, forward), stop[axis], -assist, assist)
			if found && left > 0 {
				slide := clamp(shift, -left, left)
				stop[1-axis] += slide
				return c.sweep(stop, axis, math.Copysign(left-math.Abs(slide), forward))
			}
		}
		// Sliding along a wall: the slide ends at the first opening, where it would otherwise skip past.
		shift, found := c.opening(from, axis, forward, plain[axis], min(sideways, 0), max(sideways, 0))
		if found {
			from[1-axis] += shift
			return c.sweep(from, axis, forward)
		}
	}
	return plain
}

// opening finds the smallest shift to the side, from least to most, after which a move forward gets beyond stop.
// Of two that are as small, it takes the one up or to the left.
func (c *course) opening(at vector, axis int, forward, stop, least, most float64) (shift float64, found bool) {
	side := 1 - axis
	try := func(candidate float64) {
		better := !found || math.Abs(candidate) < math.Abs(shift) || candidate == -shift && candidate < 0
		if !better || candidate < least || candidate > most {
			return
		}
		shifted := c.sweep(at, side, candidate)
		if shifted[side] == at[side]+candidate && (c.sweep(shifted, axis, forward)[axis]-stop)*forward > 0 {
			shift, found = candidate, true
		}
	}
	try(0)
	for _, o := range c.obstacles {
		try(o.low[side] - c.half - at[side])
		try(o.high[side] + c.half - at[side])
	}
	return shift, found
}
