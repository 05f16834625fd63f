package gridmap_test

import (
	"fmt"

	"github.com/gridtick/gridtick/gridmap"
)

// A tap on a wall, or on a place that is fenced off, walks as close to it as can be.
func ExamplePathOptions() {
	town := gridmap.MustRows(
		"...#.",
		"...#.",
	)
	me, tapped := gridmap.Point{X: 0, Y: 0}, gridmap.Point{X: 4, Y: 0}
	finder := gridmap.NewPathfinder(town, &gridmap.PathOptions{FourWay: true, Nearest: true})
	path, _, _ := finder.Find(me, tapped)
	fmt.Println(path)
	// Output: [{0 0} {1 0} {2 0}]
}

// A bot flees from a bomb, and otherwise walks up to a crate.
func ExamplePathfinder_FindFunc() {
	const crate = 4
	arena := gridmap.MustRows(
		"....4",
		".#.#.",
	)
	arena.Define(crate, gridmap.BlocksMovement)
	bot, bomb := gridmap.Point{X: 1, Y: 0}, gridmap.Point{X: 0, Y: 0}
	hasBomb := func(p gridmap.Point) bool { return p == bomb }
	isSafe := func(p gridmap.Point) bool { return p.X != bomb.X && p.Y != bomb.Y }
	isCrate := func(p gridmap.Point) bool { return arena.At(p.X, p.Y) == crate }

	finder := gridmap.NewPathfinder(arena, &gridmap.PathOptions{FourWay: true})
	finder.Avoid(hasBomb)
	escape, _, _ := finder.FindFunc(bot, isSafe)
	fmt.Println(escape) // before the next search, which reuses the slice
	attack, _, _ := finder.FindFunc(bot, gridmap.Beside(isCrate))
	fmt.Println(attack)
	// Output:
	// [{1 0} {2 0} {2 1}]
	// [{1 0} {2 0} {3 0}]
}
