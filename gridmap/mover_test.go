package gridmap

import (
	"math"
	"testing"
)

// squares are solid entities.
type squares []square

type square struct {
	x, y, size float64
	groups     uint32
}

func (all squares) Solids(left, top, right, bottom float64, groups uint32) (found [][4]float64) {
	for _, s := range all {
		e := [4]float64{s.x - s.size/2, s.y - s.size/2, s.x + s.size/2, s.y + s.size/2}
		if (groups == 0 || groups&s.groups != 0) && e[0] < right && e[2] > left && e[1] < bottom && e[3] > top {
			found = append(found, e)
		}
	}
	return found
}

func run(mv Mover, m *Map, solids Solids, x, y, dx, dy float64, steps int) (endX, endY float64) {
	for range steps {
		x, y = mv.Move(m, solids, x, y, dx, dy, tick)
	}
	return x, y
}

func TestAMoverWithNothingAddedMovesLikeABody(t *testing.T) {
	for seed := range 200 {
		r := seeded(seed)
		m := randomMap(r, 12, 12)
		body := Body{Size: pick(r, 0.3, 0.8, 1, 1.7), Speed: pick(r, 5.0, 40, 900)}
		mv := Mover{Size: body.Size, Speed: body.Speed}
		x, y, found := mv.NearestFree(m, nil, 6, 6)
		for i := 0; found && i < 50; i++ {
			dx, dy := r.Float64()*4-2, r.Float64()*4-2
			wantX, wantY := body.Move(m, x, y, dx, dy, tick)
			x, y = mv.Move(m, nil, x, y, dx, dy, tick)
			equal(t, "place", vector{x, y}, vector{wantX, wantY})
		}
	}
}

func TestAssistEntersADoorwayFromEveryOffsetWithinItsDistance(t *testing.T) {
	across := MustRows("..#..", "..#..", ".....", "..#..", "..#..")
	down := MustRows(".....", ".....", "##.##", ".....", ".....")
	mv := Mover{Size: 1, Speed: 5, Assist: 0.5}
	for offset := -200; offset <= 200; offset++ {
		side, within := 2.5+float64(offset)/256, max(offset, -offset) <= 128
		for _, way := range []float64{-1, 1} {
			x, _ := run(mv, across, nil, 2.5-2*way, side, way, 0, 40)
			equal(t, "through, across", x == 2.5+2*way, within)
			_, y := run(mv, down, nil, side, 2.5-2*way, 0, way, 40)
			equal(t, "through, down", y == 2.5+2*way, within)
		}
	}
}

func TestADiagonalTakesTheFirstOpening(t *testing.T) {
	across := MustRows("###.#.#", "###.#.#", ".......")
	down := MustRows(".##", ".##", ".##", "...", ".##", "...", ".##")
	for _, size := range []float64{0.8, 0.95, 1} {
		for offset := range 256 {
			mv, start := Mover{Size: size, Speed: 9, Assist: 0.25}, 0.5+float64(offset)/256
			x, y := run(mv, across, nil, start, 2.5, 1, -1, 40)
			equal(t, "going up", PointAt(x, y), Point{3, 0})
			x, y = run(mv, down, nil, 0.5, start, 1, 1, 40)
			equal(t, "going right", PointAt(x, y), Point{2, 3})
		}
	}
}

func TestAssistNeverEntersAWallOrAddsSpeed(t *testing.T) {
	for seed := range 300 {
		r := seeded(seed)
		m := randomMap(r, 9, 9)
		mv := Mover{Size: pick(r, 0.5, 0.8, 1, 1.5), Speed: pick(r, 5.0, 30), Assist: pick(r, 0.3, 0.5, 2)}
		x, y, found := mv.NearestFree(m, nil, 4, 4)
		for i := 0; found && i < 100; i++ {
			newX, newY := mv.Move(m, nil, x, y, pick(r, -1, 0, 0.2, 1), pick(r, -1, 0, 0.2, 1), tick)
			equal(t, "fits", Body{Size: mv.Size}.Fits(m, newX, newY), true)
			equal(t, "within its speed", math.Hypot(newX-x, newY-y) <= mv.Speed*tick+0.01, true)
			x, y = newX, newY
		}
	}
}

func TestAnOverlapCanBeLeftButNotCrossed(t *testing.T) {
	mv := Mover{Size: 1, Speed: 5}
	wall, floor := MustRows("..#.."), MustRows(".....")
	for depth := 1; depth < 128; depth++ {
		for m, solids := range map[*Map]Solids{wall: nil, floor: squares{{2.5, 0.5, 1, 1}}} {
			for _, way := range []float64{-1, 1} {
				start := 2.5 - way*(1-float64(depth)/256)
				x, _ := run(mv, m, solids, start, 0.5, way, 0, 30)
				equal(t, "pushing in", x, start)
				x, _ = run(mv, m, solids, start, 0.5, -way, 0, 30)
				equal(t, "leaving", x, 2.5-2*way)
			}
		}
	}
}

func TestOneCanWalkOffABombByAnySideAndNotBackOn(t *testing.T) {
	m, bomb := MustRows("....."), squares{{2.5, 0.5, 1, 2}}
	mv := Mover{Size: 1, Speed: 5, BlockedBy: 2}
	x, _ := run(mv, m, bomb, 2.1, 0.5, 1, 0, 30)
	equal(t, "off", x, 4.5)
	x, _ = run(mv, m, bomb, x, 0.5, -1, 0, 30)
	equal(t, "back", x, 3.5)
	mv.BlockedBy = 1
	x, _ = run(mv, m, bomb, x, 0.5, -1, 0, 30)
	equal(t, "of another group", x, 0.5)
}

func TestTheNearestFreePlaceIsNearest(t *testing.T) {
	for seed := range 300 {
		r := seeded(seed)
		m := randomMap(r, 7, 7)
		for i := range 9 {
			m.Set(2+i%3, 2+i/3, Wall)
		}
		mv := Mover{Size: pick(r, 0.5, 1, 1.25, 2.5), Step: 0.125}
		x, y := 2+float64(r.IntN(24))/8, 2+float64(r.IntN(24))/8
		least := inf
		for i := range 49 * 49 {
			px, py := 0.5+float64(i%49)/8, 0.5+float64(i/49)/8
			if (Body{Size: mv.Size}).Fits(m, px, py) {
				least = min(least, (px-x)*(px-x)+(py-y)*(py-y))
			}
		}
		px, py, found := mv.NearestFree(m, nil, x, y)
		equal(t, "found", found, least < inf)
		if found {
			equal(t, "fits", Body{Size: mv.Size}.Fits(m, px, py), true)
			equal(t, "squared distance", (px-x)*(px-x)+(py-y)*(py-y), least)
		}
	}
	x, _, _ := Mover{Size: 1}.NearestFree(MustRows("#..."), squares{{1.5, 0.5, 1, 1}}, 1.5, 0.5)
	equal(t, "beside a solid", x, 2.5)
}

func TestBadMovementOptionsAreNamed(t *testing.T) {
	errorSays(t, Mover{Speed: 1}.Validate(), "Mover.Size")
	errorSays(t, Mover{Size: 1, Speed: nan}.Validate(), "Mover.Speed")
	errorSays(t, Mover{Size: 1, Assist: -1}.Validate(), "Mover.Assist")
	errorSays(t, Mover{Size: 1, Step: -1}.Validate(), "Mover.Step")
	errorSays(t, Mover{Size: 1, Step: nan}.Validate(), "Mover.Step")
	errorSays(t, Walker{Speed: -1}.Validate(), "Walker.Speed")
	errorSays(t, Walker{TurnTime: inf}.Validate(), "Walker.TurnTime")
}

func TestMovingAndWalkingAllocateNothing(t *testing.T) {
	m, w := hillside(), WalkAt(Point{})
	allocatesNothing(t, 100, func() {
		Mover{Size: 1, Speed: 5, Assist: 0.5}.Move(m, nil, 1.5, 2.3, 1, 0, tick)
		Walker{Speed: 4}.Step(m, nil, &w, 1, 1, tick)
	})
}

func TestAMistakeFailsByNameInTheFirstCallEvenWithNoKeyHeld(t *testing.T) {
	panicOf := func(f func()) (err error) {
		defer func() { err, _ = recover().(error) }()
		f()
		return nil
	}
	m := hillside()
	w := WalkAt(Point{})
	errorSays(t, panicOf(func() { Mover{}.Move(m, nil, 1, 1, 0, 0, tick) }), "Mover.Size")
	errorSays(t, panicOf(func() { Mover{}.NearestFree(m, nil, 1, 1) }), "Mover.Size")
	errorSays(t, panicOf(func() { Walker{Speed: -1}.Step(m, nil, &w, 0, 0, tick) }), "Walker.Speed")
	errorSays(t, panicOf(func() { Mover{Size: 1}.Move(nil, nil, 1, 1, 0, 0, tick) }), "needs a map")
	errorSays(t, panicOf(func() { Walker{Speed: 4}.Step(nil, nil, &w, 0, 0, tick) }), "needs a map")
}
