package gridmap

import (
	"math"
	"strings"
	"testing"
)

// press holds a direction for some steps.
func press(wk Walker, m *Map, w *Walk, dx, dy float64, steps int) {
	for range steps {
		wk.Step(m, nil, w, dx, dy, tick)
	}
}

func TestAHeldKeyWalksAtAnEvenSpeed(t *testing.T) {
	m := MustRows(strings.Repeat(".", 200))
	for _, speed := range []float64{1, 3.75, 4, 7, 45} {
		w := WalkAt(Point{})
		for range 100 {
			before := w.X
			press(Walker{Speed: speed}, m, &w, 1, 0, 1)
			if moved := w.X - before; math.Abs(moved-speed*tick) > 1.0/256 || !w.Moving {
				t.Fatalf("at speed %v it moved %v from %v", speed, moved, before)
			}
		}
	}
}

func TestATapTurnsOrTakesOneWholeStep(t *testing.T) {
	m, wk, w := must(New(5, 5)), Walker{Speed: 4, TurnTime: 0.1}, WalkAt(Point{2, 2})
	press(wk, m, &w, 1, 0, 3)
	press(wk, m, &w, 0, 0, 20)
	equal(t, "turned", w, Walk{X: 2.5, Y: 2.5, FaceX: 1})
	press(wk, m, &w, 1, 0, 1)
	press(wk, m, &w, 0, 0, 20)
	equal(t, "stepped", w, Walk{X: 3.5, Y: 2.5, FaceX: 1})
	press(wk, m, &w, 0, -1, 4)
	press(wk, m, &w, 0, 0, 20)
	equal(t, "held past the turn", w, Walk{X: 3.5, Y: 1.5, FaceY: -1})
}

func TestAPressDuringAStepIsTakenNext(t *testing.T) {
	m, wk := must(New(5, 5)), Walker{Speed: 4, TurnTime: 0.1}
	for second, want := range map[vector]Point{{1, 0}: {1, 1}, {0, 1}: {0, 2}, {0, 0}: {0, 1}} {
		w := WalkAt(Point{})
		press(wk, m, &w, 0, 1, 2)
		press(wk, m, &w, 0, 0, 1)
		press(wk, m, &w, second[0], second[1], 1)
		press(wk, m, &w, 0, 0, 30)
		equal(t, "cell", w.Cell(), want)
	}
}

func TestAWalkerFollowsTerrain(t *testing.T) {
	m, wk := hillside(), Walker{Speed: 5, Diagonal: true}
	stepsTo := func(from Point, dx, dy float64) int {
		w, want := WalkAt(from), WalkAt(from.plus(Point{int(dx), int(dy)}))
		for steps := 1; steps < 99; steps++ {
			press(wk, m, &w, dx, dy, 1)
			if w.X == want.X && w.Y == want.Y {
				return steps
			}
			dx, dy = 0, 0
		}
		return 0
	}
	equal(t, "down the ledge", stepsTo(Point{1, 0}, 0, 1), 6)
	equal(t, "up the ledge", stepsTo(Point{1, 2}, 0, -1), 0)
	equal(t, "into the mud", stepsTo(Point{2, 0}, 0, 1), 13)
	m = must(New(2, 2))
	equal(t, "diagonally", stepsTo(Point{}, 1, 1), 9)
}

func TestAWalkerThatIsBlockedFacesWhatItBumped(t *testing.T) {
	m, w := MustRows("..#"), WalkAt(Point{})
	for !(Walker{Speed: 4}).Step(m, nil, &w, 1, 0, tick) {
		equal(t, "moving", w.Moving, true)
	}
	equal(t, "ahead", w.Ahead(), Point{2, 0})
	equal(t, "at rest", w, Walk{X: 1.5, Y: 0.5, FaceX: 1, HeldX: 1})
}

func TestWalkersNeverOverlapOrEnterAWall(t *testing.T) {
	for seed := range 40 {
		r := seeded(seed)
		m := MustRows(".....", ".#...", "...#.", ".....")
		wk := Walker{Speed: pick(r, 0.01, 4, 11, 70), Diagonal: seed%2 == 0}
		walks := make([]Walk, 5)
		for i := range walks {
			walks[i] = WalkAt(Point{i, 0})
		}
		for turn := range 2000 {
			w := &walks[turn%5]
			var others squares
			for i := 1; i < 5; i++ {
				other := walks[(turn+i)%5]
				others = append(others, square{other.X, other.Y, 1, 1})
			}
			wk.Step(m, others, w, pick(r, -1.0, 0, 1), pick(r, -1.0, 0, 1), tick)
			equal(t, "overlaps", len(others.Solids(w.X-0.5, w.Y-0.5, w.X+0.5, w.Y+0.5, 0)), 0)
			equal(t, "fits", Body{Size: 1}.Fits(m, w.X, w.Y), true)
		}
	}
}

func TestAWalkerCanLeaveACellThatItShares(t *testing.T) {
	m, w := MustRows("..."), WalkAt(Point{1, 0})
	leaving := squares{{1.6, 0.5, 1, 1}}
	equal(t, "after the other", Walker{Speed: 4}.Step(m, leaving, &w, 1, 0, tick), true)
	equal(t, "away from it", Walker{Speed: 4}.Step(m, leaving, &w, -1, 0, tick), false)
}
