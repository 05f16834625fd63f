package gridmap

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// puzzle is a generated map with terrain, options and occupied cells. Its methods restate
// the rules cell by cell, and share no code with the searches.
type puzzle struct {
	m        *Map
	opts     PathOptions
	occupied map[Point]bool
}

func newPuzzle(r *rand.Rand) puzzle {
	m := randomMap(r, 1+r.IntN(12), 1+r.IntN(12))
	for c := range Cell(pick(r, 0, 1, 4)) {
		terrain := Terrain{Cost: pick(r, 0, 0.25, 1.5, 7), NoEntry: pick(r, 0, Sides(r.IntN(16))), NoExit: pick(r, 0, Sides(r.IntN(16)))}
		if err := m.DefineTerrain(4+c, terrain); err != nil {
			panic(err)
		}
		for range len(m.cells) / 8 {
			at := randomCell(r, m)
			m.Set(at.X, at.Y, 4+c)
		}
	}
	occupied := map[Point]bool{}
	for range pick(r, 0, 0, 5) {
		occupied[randomCell(r, m)] = true
	}
	flip := func() bool { return r.IntN(2) == 0 }
	return puzzle{m, PathOptions{FourWay: flip(), Size: pick(r, 1, 1, 2, 3), BlockedEnds: flip(), Nearest: flip()}, occupied}
}

func (c puzzle) avoid() func(Point) bool {
	if len(c.occupied) == 0 {
		return nil
	}
	return func(p Point) bool { return c.occupied[p] }
}

func (c puzzle) body(at Point) (cells []Point) {
	for i := range c.opts.Size * c.opts.Size {
		cells = append(cells, Point{at.X + i%c.opts.Size, at.Y + i/c.opts.Size})
	}
	return cells
}

func (c puzzle) fits(at Point) bool {
	return !slices.ContainsFunc(c.body(at), func(p Point) bool { return c.m.Blocked(p.X, p.Y) })
}

func (c puzzle) straight(from, to Point, force bool) bool {
	way := slices.Index(steps[:4], Point{to.X - from.X, to.Y - from.Y}) // in the order of the Sides
	before := c.body(from)
	for i, p := range c.body(to) {
		if !force && !slices.Contains(before, p) && (c.m.Blocked(p.X, p.Y) || c.occupied[p]) {
			return false
		}
		if c.m.Terrain(before[i].X, before[i].Y).NoExit&(1<<way) != 0 || c.m.Terrain(p.X, p.Y).NoEntry&(1<<((way+2)%4)) != 0 {
			return false
		}
	}
	return c.m.Contains(to.X, to.Y)
}

// stepCost is infinite for a step that is not allowed.
func (c puzzle) stepCost(from, to Point, targets []Point) float64 {
	force := c.opts.BlockedEnds && slices.Contains(targets, to)
	a, b := Point{from.X, to.Y}, Point{to.X, from.Y}
	switch gap := squaredDistance(from, to); {
	case gap == 1 && c.straight(from, to, force):
		return c.m.Terrain(to.X, to.Y).Cost
	case gap == 2 && !c.opts.FourWay && c.straight(from, a, false) && c.straight(from, b, false) && c.straight(a, to, force) && c.straight(b, to, force):
		return c.m.Terrain(to.X, to.Y).Cost * math.Sqrt2
	}
	return inf
}

// dijkstra returns the cost of every cell that can be reached.
func (c puzzle) dijkstra(from Point, targets []Point) map[Point]float64 {
	done, open := map[Point]float64{}, map[Point]float64{from: 0}
	for len(open) > 0 {
		at, cost := Point{}, inf
		for p, known := range open {
			if known < cost {
				at, cost = p, known
			}
		}
		delete(open, at)
		done[at] = cost
		for _, step := range steps {
			next := at.plus(step)
			if _, finished := done[next]; finished {
				continue
			}
			through := cost + c.stepCost(at, next, targets)
			if known, seen := open[next]; through < inf && (!seen || through < known) {
				open[next] = through
			}
		}
	}
	return done
}

// best returns the cost of the right path, and the squared distance from its end to a target.
func (c puzzle) best(from Point, targets ...Point) (cost float64, gap int) {
	cost, gap = inf, math.MaxInt
	for at, reached := range c.dijkstra(from, targets) {
		for _, target := range targets {
			d := squaredDistance(at, target)
			allowed := c.fits(at) && c.opts.Nearest || d == 0 && (c.fits(at) || c.opts.BlockedEnds)
			if allowed && (d < gap || d == gap && reached < cost) {
				cost, gap = reached, d
			}
		}
	}
	return cost, gap
}

func (c puzzle) walk(path []Point, targets ...Point) (cost float64) {
	for i := 1; i < len(path); i++ {
		cost += c.stepCost(path[i-1], path[i], targets)
	}
	return cost
}

func TestPathsWithEveryOptionEqualDijkstra(t *testing.T) {
	found := 0
	for seed := range 600 {
		r := seeded(seed)
		c := newPuzzle(r)
		finder := NewPathfinder(c.m, &c.opts)
		finder.Avoid(c.avoid())
		for range 4 {
			toggleWalls(c.m, randomCell(r, c.m))
			from, to := randomCell(r, c.m), randomCell(r, c.m).plus(Point{r.IntN(2), -r.IntN(2)})
			want, gap := c.best(from, to)
			if !c.fits(from) && !c.opts.BlockedEnds {
				want = inf
			}
			path, cost, ok := finder.Find(from, to)
			if ok != (want < inf) || ok && (path[0] != from || squaredDistance(path[len(path)-1], to) != gap || !sameLength(cost, want) || !sameLength(c.walk(path, to), want)) {
				t.Fatalf("seed %d, %+v: from %v to %v: got %v for %v, want %v in\n%v", seed, c.opts, from, to, cost, path, want, c.m)
			}
			found += int(bit(len(path) > 2))
		}
	}
	equal(t, "enough paths were found", found > 600, true)
}

func TestFindFuncEqualsDijkstra(t *testing.T) {
	for seed := range 600 {
		r := seeded(seed)
		c := newPuzzle(r)
		from, wanted := randomCell(r, c.m), []Point{randomCell(r, c.m), randomCell(r, c.m), randomCell(r, c.m)}
		want := inf
		for at, cost := range c.dijkstra(from, nil) {
			if slices.Contains(wanted, at) && c.fits(at) {
				want = min(want, cost)
			}
		}
		finder := NewPathfinder(c.m, &c.opts)
		finder.Avoid(c.avoid())
		path, cost, ok := finder.FindFunc(from, func(p Point) bool { return slices.Contains(wanted, p) })
		if ok != (want < inf) || ok && (!slices.Contains(wanted, path[len(path)-1]) || !sameLength(cost, want) || !sameLength(c.walk(path), want)) {
			t.Fatalf("seed %d, %+v: from %v to one of %v: got %v, want %v in\n%v", seed, c.opts, from, wanted, cost, want, c.m)
		}
	}
}

func TestFieldsWithEveryOptionEqualDijkstra(t *testing.T) {
	for seed := range 600 {
		r := seeded(seed)
		c := newPuzzle(r)
		field := NewFlowField(c.m, &c.opts)
		field.Avoid(c.avoid())
		for range 4 {
			toggleWalls(c.m, randomCell(r, c.m))
			from, targets := randomCell(r, c.m), []Point{randomCell(r, c.m), randomCell(r, c.m)}[:1+r.IntN(2)]
			if !c.fits(from) {
				continue
			}
			field.Toward(targets...)
			want, _ := c.best(from, targets...)
			cost, ok := field.Distance(from)
			path := []Point{from}
			for ok && len(path) <= len(c.m.cells) {
				next, _ := field.Next(path[len(path)-1])
				if next == path[len(path)-1] {
					break
				}
				path = append(path, next)
			}
			if ok != (want < inf) || ok && (!sameLength(cost, want) || !sameLength(c.walk(path, targets...), want)) {
				t.Fatalf("seed %d, %+v: from %v to %v: got %v for %v, want %v in\n%v", seed, c.opts, from, targets, cost, path, want, c.m)
			}
		}
	}
}

func TestAWideBodyFollowsAFieldWithoutCatching(t *testing.T) {
	arrived := 0
	for seed := range 400 {
		r := seeded(seed)
		m, b := randomMap(r, 12, 12), Body{Size: pick(r, 1.2, 2, 2.5), Speed: 5}
		side := math.Ceil(b.Size)
		field, target := NewFlowField(m, &PathOptions{Size: int(side), FourWay: seed%2 == 0}), randomCell(r, m)
		field.Toward(target)
		x, y := float64(r.IntN(12*16))/16, float64(r.IntN(12*16))/16
		if _, ok := field.Distance(PointAt(x-(side-1)/2, y-(side-1)/2)); !ok || !b.Fits(m, x, y) {
			continue
		}
		for range 600 {
			dx, dy := field.Direction(b, x, y, tick)
			x, y = b.Move(m, x, y, dx, dy, tick)
		}
		if math.Hypot(x-float64(target.X)-side/2, y-float64(target.Y)-side/2) > 0.01 {
			t.Fatalf("seed %d: %+v is at (%v, %v), not at %v, in\n%v", seed, b, x, y, target, m)
		}
		arrived++
	}
	equal(t, "enough walks were tried", arrived > 50, true)
}

func TestADoorThatShutsOnTheTargetFreezesNoChaser(t *testing.T) {
	m := MustRows("...###...")
	for _, c := range []struct {
		opts   PathOptions
		target Point
	}{{PathOptions{BlockedEnds: true}, Point{3, 0}}, {PathOptions{Nearest: true}, Point{4, 0}}} {
		field := NewFlowField(m, &c.opts)
		field.Toward(c.target)
		dx, _ := field.Direction(player, 0.5, 0.5, tick)
		equal(t, "direction", dx, 1)
	}
}

func TestSearchesWithOptionsAllocateNothingWhenRepeated(t *testing.T) {
	m := MustRows("....#.", "..4.#.", "....#.")
	equal(t, "terrain", m.DefineTerrain(4, Terrain{Cost: 3}), nil)
	opts := &PathOptions{Nearest: true}
	finder, field := NewPathfinder(m, opts), NewFlowField(m, opts)
	occupied := func(p Point) bool { return p == Point{1, 0} }
	field.Toward(Point{5, 0})
	allocatesNothing(t, 3, func() {
		field.Avoid(occupied)
		field.Next(Point{})
		finder.Find(Point{}, Point{5, 0})
		finder.FindFunc(Point{}, occupied)
	})
}

func TestABadSizeIsNamed(t *testing.T) {
	opts := &PathOptions{Size: -1}
	errorSays(t, opts.Validate(), "PathOptions.Size is -1")
	defer func() { equal(t, "panic", recover(), any("gridmap: "+opts.Validate().Error())) }()
	NewFlowField(MustRows("."), opts)
}

func BenchmarkPathsAndFieldsOverTerrain(b *testing.B) {
	m := city()
	if err := m.DefineTerrain(Floor, Terrain{Cost: 1.1}); err != nil {
		b.Fatal(err)
	}
	ends := []Point{spawnCell(m, 1), spawnCell(m, 2)}
	finder, field := NewPathfinder(m, nil), NewFlowField(m, nil)
	b.Run("path", func(b *testing.B) {
		for b.Loop() {
			finder.Find(ends[0], ends[1])
		}
	})
	b.Run("field", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			field.Toward(ends[i%2])
			field.Distance(Point{})
		}
	})
}
