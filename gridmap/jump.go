package gridmap

// Among equally short paths, jump point search follows only those that take
// their diagonal steps first (with four directions, their vertical steps). Such
// a path turns off a straight line only where an obstacle beside it ends, so all
// the cells in between can be skipped.

func (p *Pathfinder) findByJumps(from, to Point) (path []Point, length float64, ok bool) {
	p.begin(to)
	p.offer(from, from, 0, 0)
	for len(p.frontier) > 0 {
		at := p.frontier.pop().point()
		if at == to {
			return p.pathTo(from, to)
		}
		v := p.visitAt(at)
		if v.state == p.search {
			v.state++
			p.expand(at, direction(v.parent(), at), v.cost)
		}
	}
	return nil, 0, false
}

// expand jumps in each direction in which such a path can go on from a cell.
func (p *Pathfinder) expand(at, heading Point, cost float64) {
	switch {
	case p.rules.FourWay:
		for _, step := range steps[:4] {
			if step.plus(heading) != (Point{}) {
				p.jump(at, step, cost)
			}
		}
	case heading == Point{}:
		for _, step := range steps {
			p.jump(at, step, cost)
		}
	case heading.X != 0 && heading.Y != 0:
		p.jump(at, Point{heading.X, 0}, cost)
		p.jump(at, Point{0, heading.Y}, cost)
		p.jump(at, heading, cost)
	default:
		p.jump(at, heading, cost)
		for _, side := range [2]Point{{heading.Y, heading.X}, {-heading.Y, -heading.X}} {
			beside := at.plus(side)
			if p.rows.blocked(beside.X-heading.X, beside.Y-heading.Y) && !p.rows.blocked(beside.X, beside.Y) {
				p.jump(at, side, cost)
				p.jump(at, side.plus(heading), cost)
			}
		}
	}
}

func (p *Pathfinder) jump(from, step Point, cost float64) {
	var found bool
	to := from
	switch {
	case step.Y == 0:
		to.X, found = p.jumpInRow(from, step.X)
	case step.X != 0:
		to, found = p.jumpDiagonally(from, step)
	case p.rules.FourWay:
		to, found = p.jumpAcrossRows(from, step.Y)
	default:
		to.Y, found = p.jumpInColumn(from, step.Y)
	}
	if found {
		p.offer(to, from, cost+p.openDistance(from, to), p.openDistance(to, p.goal))
	}
}

func (p *Pathfinder) jumpInRow(from Point, step int) (x int, found bool) {
	return p.rows.jump(from.X, from.Y, step, p.goal.X, p.goal.Y)
}

func (p *Pathfinder) jumpInColumn(from Point, step int) (y int, found bool) {
	return p.columns.jump(from.Y, from.X, step, p.goal.Y, p.goal.X)
}

// jumpDiagonally stops at the first cell from which a straight jump finds something.
func (p *Pathfinder) jumpDiagonally(at, step Point) (Point, bool) {
	for {
		next := at.plus(step)
		if p.rows.blocked(next.X, at.Y) || p.rows.blocked(at.X, next.Y) || p.rows.blocked(next.X, next.Y) {
			return at, false
		}
		at = next
		if _, found := p.jumpInRow(at, step.X); found || at == p.goal {
			return at, true
		}
		if _, found := p.jumpInColumn(at, step.Y); found {
			return at, true
		}
	}
}

// jumpAcrossRows is jumpDiagonally's counterpart for four directions.
func (p *Pathfinder) jumpAcrossRows(at Point, step int) (Point, bool) {
	for !p.rows.blocked(at.X, at.Y+step) {
		at.Y += step
		if _, found := p.jumpInRow(at, 1); found || at == p.goal {
			return at, true
		}
		if _, found := p.jumpInRow(at, -1); found {
			return at, true
		}
	}
	return at, false
}
