package draft_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/internal/draft"
	"github.com/gridtick/gridtick/gridmap/internal/maptest"
)

func TestNoPathCrossesAWallOfAnyThicknessOrAngle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		// Coarse steps put many edges exactly on the centres and corners of cells.
		centre := draft.Vec{X: 9 + float64(random.IntN(8))/4, Y: 9 + float64(random.IntN(8))/4}
		sin, cos := math.Sincos(float64(random.IntN(72)) * math.Pi / 36)
		half := float64(random.IntN(12)) / 8
		at := func(along, across float64) draft.Vec {
			return draft.Vec{X: centre.X + along*cos - across*sin, Y: centre.Y + along*sin + across*cos}
		}
		corners := []draft.Vec{at(-30, -half), at(30, -half), at(30, half), at(-30, half)}
		for _, paint := range []func(*draft.Draft, []draft.Vec, func(x, y int)){(*draft.Draft).Line, (*draft.Draft).Polygon} {
			d, _ := draft.New(20, 20)
			paint(d, corners, d.Wall)
			m, _, _ := d.Finish()
			a, b := at(0, -5), at(0, 5)
			if gridmap.NewRegions(m).Connected(gridmap.PointAt(a.X, a.Y), gridmap.PointAt(b.X, b.Y)) {
				t.Fatalf("the wall has a gap:\n%s", m)
			}
		}
	}
}

func TestShapesMayNotCostWithoutLimit(t *testing.T) {
	d, _ := draft.New(1, gridmap.MaxSide)
	d.Spend(draft.MaxWork - 100)
	d.Polygon([]draft.Vec{{}, {X: 1}, {X: 1, Y: gridmap.MaxSide}, {Y: gridmap.MaxSide}}, d.Wall)
	_, _, err := d.Finish()
	maptest.Refused(t, err, "limit")
}
