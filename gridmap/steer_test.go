package gridmap

import (
	"math"
	"testing"
)

func TestSteerLeadsAMoverRoundCornersAndComesToRest(t *testing.T) {
	maze := MustRows(
		"..#...",
		"#.#.#.",
		"#...#.",
	)
	finder := NewPathfinder(maze, &PathOptions{FourWay: true})
	for _, speed := range []float64{1, 4, 5.5, 7.4} {
		mover := Mover{Size: 1, Speed: speed, Assist: 0.5}
		x, y := 0.5, 0.5
		var dx, dy float64
		for range 600 {
			path, _, _ := finder.Find(PointAt(x, y), Point{5, 2})
			dx, dy = Steer(path, x, y)
			x, y = mover.Move(maze, nil, x, y, dx, dy, 1.0/30)
		}
		if dx != 0 || dy != 0 || math.Abs(x-5.5) > steerSlack || math.Abs(y-2.5) > steerSlack {
			t.Errorf("at speed %v it ends at %v, %v, heading %v, %v", speed, x, y, dx, dy)
		}
	}
}
