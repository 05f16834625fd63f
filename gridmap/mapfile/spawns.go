package mapfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridtick/gridtick/gridmap"
)

const chosenSpawns = 4

// checkSpawns gives a map without player spawns some, and warns of any spawn
// from which a game would go wrong.
func (f *File) checkSpawns() {
	if len(f.Map.PlayerSpawns()) == 0 {
		f.chooseSpawns()
		if len(f.Map.ZombieSpawns()) == 0 {
			return // chosen spawns are open and connected
		}
	}
	regions := gridmap.NewRegions(f.Map)
	players := f.Map.PlayerSpawns()
	home := slices.IndexFunc(players, func(p gridmap.Point) bool { return !f.Map.Blocked(p.X, p.Y) })
	check := func(kind string, spawns []gridmap.Point) {
		var walled, cutOff []gridmap.Point
		for _, p := range spawns {
			if f.Map.Blocked(p.X, p.Y) {
				walled = append(walled, p)
			} else if home >= 0 && !regions.Connected(players[home], p) {
				cutOff = append(cutOff, p)
			}
		}
		if len(walled) > 0 {
			f.warn("%s in a wall", subject(kind, walled))
		}
		if len(cutOff) > 0 {
			f.warn("%s cut off from the player spawn (%d,%d)", subject(kind, cutOff), players[home].X, players[home].Y)
		}
	}
	check("player", players)
	check("zombie", f.Map.ZombieSpawns())
}

// spreadSpawns returns up to four free cells of a map's largest open area.
func spreadSpawns(m *gridmap.Map) []gridmap.Point {
	var chosen []gridmap.Point
	for n := range chosenSpawns {
		p := gridmap.PointAt(m.Spawn(n))
		if !m.Blocked(p.X, p.Y) && !slices.Contains(chosen, p) {
			chosen = append(chosen, p)
		}
	}
	return chosen
}

// only returns a clone of m in which all other cells are walls.
func only(m *gridmap.Map, keep func(x, y int) bool) *gridmap.Map {
	clone := m.Clone()
	for y := range m.Height() {
		for x := range m.Width() {
			if !keep(x, y) {
				clone.Set(x, y, gridmap.Wall)
			}
		}
	}
	return clone
}

// spawnsInLevel keeps out of the void, which is the cells with no tile.
func (f *File) spawnsInLevel() []gridmap.Point {
	if f.hasTile == nil {
		return spreadSpawns(f.Map)
	}
	onTiles := spreadSpawns(only(f.Map, f.hasTile))
	switch len(onTiles) {
	case chosenSpawns:
		return onTiles
	case 0: // only the walls are tiles
		return spreadSpawns(f.Map)
	}
	// So few tiles are decoration on a floor that the game draws, so all the area around them counts.
	regions := gridmap.NewRegions(f.Map)
	return spreadSpawns(only(f.Map, func(x, y int) bool { return regions.Connected(onTiles[0], gridmap.Point{X: x, Y: y}) }))
}

func (f *File) chooseSpawns() {
	chosen := f.spawnsInLevel()
	for _, p := range chosen {
		f.Map.AddPlayerSpawn(p)
	}
	if len(chosen) == 0 {
		f.warn("every cell is a wall, so there is nowhere to spawn")
	} else {
		f.warn("the map marks no player spawn, so free cells of its largest open area were chosen")
	}
}

func (f *File) warn(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

// subject starts a sentence: "player spawn (1,2) is".
func subject(kind string, points []gridmap.Point) string {
	const limit = 8
	var list []string
	for _, p := range points[:min(len(points), limit)] {
		list = append(list, fmt.Sprintf("(%d,%d)", p.X, p.Y))
	}
	if len(points) == 1 {
		return kind + " spawn " + list[0] + " is"
	}
	if len(points) > limit {
		list = append(list, fmt.Sprintf("and %d more", len(points)-limit))
	}
	return kind + " spawns " + strings.Join(list, " ") + " are"
}
