package gridmap

import "math"

// steerSlack is how near to the middle of a cell is near enough.
const steerSlack = 0.125

// Steer returns the keys that a bot at (x, y) holds to follow a path that starts in its cell: -1, 0 or 1 on each axis.
// It heads for the middle of the path's second cell or, if there is none, of its own cell, and rests within an eighth of
// a cell of that. So it suits a [Mover] with Assist that covers under a quarter of a cell in a step.
func Steer(path []Point, x, y float64) (dx, dy float64) {
	next := PointAt(x, y)
	if len(path) > 1 {
		next = path[1]
	}
	aimX, aimY := next.Center()
	return keyFor(aimX - x), keyFor(aimY - y)
}

func keyFor(distance float64) float64 {
	if math.Abs(distance) > steerSlack {
		return math.Copysign(1, distance)
	}
	return 0
}
