package gridmap

import (
	"math"
	"slices"
)

// A field is filled by Dijkstra's algorithm, outward from the targets.

const blockedDistance = -1

func (f *FlowField) index(p Point) int { return (p.Y+1)*f.stride + p.X + 1 }

func (f *FlowField) refresh() {
	if !f.stale && f.revision == f.m.revision {
		return
	}
	f.stale = false
	f.revision = f.m.revision
	f.stride = f.m.width + 2
	if size := f.stride * (f.m.height + 2); size != len(f.distances) {
		f.distances = make([]float64, size)
		f.back = make([]uint8, size)
		f.queues = [2][]int32{make([]int32, 0, size), make([]int32, 0, size)}
	}
	blocked := func(p Point) bool { return f.m.Blocked(p.X, p.Y) }
	f.byRules = !f.rules.onlyWalls() || f.rules.Nearest || f.rules.BlockedEnds && slices.ContainsFunc(f.targets, blocked)
	if f.byRules {
		f.fillByRules()
	} else {
		f.fillAroundWalls()
	}
}

// fillAroundWalls has only two step costs, so it needs no heap: a queue for each cost keeps itself sorted.
func (f *FlowField) fillAroundWalls() {
	f.markWalls()
	straight := f.queues[0][:0]
	diagonal := f.queues[1][:0]
	for _, target := range f.targets {
		if !f.m.Blocked(target.X, target.Y) {
			f.distances[f.index(target)] = 0
			straight = append(straight, int32(f.index(target)))
		}
	}
	var offsets [len(steps)]int
	for i, step := range steps {
		offsets[i] = step.Y*f.stride + step.X
	}
	distances := f.distances
	back := f.back
	var s, d int // the heads of the two queues
	for s < len(straight) || d < len(diagonal) {
		// A cell that a straight step has since improved was expanded from that queue.
		if d < len(diagonal) && back[diagonal[d]] < 4 {
			d++
			continue
		}
		var at int
		if d == len(diagonal) || s < len(straight) && distances[straight[s]] <= distances[diagonal[d]] {
			at = int(straight[s])
			s++
		} else {
			at = int(diagonal[d])
			d++
		}
		near := distances[at] + 1
		far := distances[at] + math.Sqrt2
		for i := range 4 {
			if to := at + offsets[i]; near < distances[to] {
				distances[to] = near
				back[to] = uint8(i)
				straight = append(straight, int32(to))
			}
		}
		for i := 0; i < 4 && !f.rules.FourWay; i++ {
			// Diagonal i lies between the straight steps i and i+1.
			if to := at + offsets[4+i]; far < distances[to] && distances[at+offsets[i]] >= 0 && distances[at+offsets[(i+1)%4]] >= 0 {
				distances[to] = far
				back[to] = uint8(4 + i)
				diagonal = append(diagonal, int32(to))
			}
		}
	}
	f.queues = [2][]int32{straight, diagonal}
}

func (f *FlowField) markWalls() {
	m := f.m
	for y := -1; y <= m.height; y++ {
		row := f.distances[f.index(Point{-1, y}):][:f.stride]
		for i := range row {
			row[i] = math.Inf(1)
			if m.Blocked(i-1, y) {
				row[i] = blockedDistance
			}
		}
	}
}

// fillByRules serves every option and terrain. It also gives blocked cells a way out.
func (f *FlowField) fillByRules() {
	f.rules.readTerrain()
	for i := range f.distances {
		f.distances[i] = math.Inf(1)
	}
	f.settled = zeroed(f.settled, len(f.distances))
	for _, target := range f.targets {
		if f.rules.mayEndAt(target) {
			f.addSource(target)
		}
	}
	f.spread(f.rules.BlockedEnds)
	if f.rules.Nearest && len(f.targets) > 0 {
		f.fillCutOffCells()
	}
}

func (f *FlowField) addSource(at Point) {
	f.distances[f.index(at)] = 0
	f.frontier.push(candidateAt(at, 0))
}

// spread settles every cell that has a way to the sources. With force, they may be entered though blocked.
func (f *FlowField) spread(force bool) {
	for len(f.frontier) > 0 {
		at := f.frontier.pop().point()
		if f.settled[f.index(at)] {
			continue
		}
		f.settled[f.index(at)] = true
		distance := f.distances[f.index(at)]
		for i, step := range f.rules.directions() {
			before := at.plus(step)
			index := f.index(before)
			if f.settled[index] || !f.m.Contains(before.X, before.Y) {
				continue
			}
			through := distance + f.rules.cost(step, at)
			if through < f.distances[index] && f.rules.canStep(before, at, force && distance == 0) {
				f.distances[index] = through
				f.back[index] = uint8(i)
				f.frontier.push(candidateAt(before, through))
			}
		}
	}
}

// fillCutOffCells lets the cells that reach no target stand in for one, the closest first.
// Each then draws the cells that can reach it but nothing closer.
func (f *FlowField) fillCutOffCells() {
	for y := range f.m.height {
		for x := range f.m.width {
			at := Point{x, y}
			if !f.settled[f.index(at)] && f.rules.fits(at) {
				f.standIns.push(candidateAt(at, f.gapToTargets(at)))
			}
		}
	}
	for len(f.standIns) > 0 {
		gap := f.standIns[0].estimate
		for len(f.standIns) > 0 && f.standIns[0].estimate == gap {
			at := f.standIns.pop().point()
			if !f.settled[f.index(at)] {
				f.addSource(at)
			}
		}
		f.spread(false)
	}
}

func (f *FlowField) gapToTargets(at Point) float64 {
	gap := math.Inf(1)
	for _, target := range f.targets {
		gap = min(gap, squaredGap(at, target))
	}
	return gap
}
