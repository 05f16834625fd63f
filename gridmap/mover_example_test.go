package gridmap_test

import (
	"fmt"

	"github.com/gridtick/gridtick/gridmap"
)

func ExampleMover() {
	level := gridmap.MustRows(
		"..#..",
		".....",
		"..#..",
	)
	mover := gridmap.Mover{Size: 1, Speed: 5, Assist: 0.5}
	x, y := 0.5, 1.2
	for range 30 {
		x, y = mover.Move(level, nil, x, y, 1, 0, 1.0/30)
	}
	fmt.Println(x, y)
	// Output: 4.5 1.5
}

func ExampleWalker() {
	level := gridmap.MustRows(".4.")
	_ = level.DefineTerrain(4, gridmap.Terrain{Cost: 2}) // mud
	walker := gridmap.Walker{Speed: 4, TurnTime: 0.1}
	walk := gridmap.WalkAt(gridmap.Point{X: 0, Y: 0})
	for range 30 {
		walker.Step(level, nil, &walk, 1, 0, 1.0/30)
	}
	fmt.Println(walk.Cell(), walk.Moving)
	// Output: {2 0} false
}
