package gridmap

import "math"

// Spawn is [Map.Spawn] for a body that may be wider than a cell. A player spawn where it does not
// fit gives way to the nearest place where it does, or is passed over if none can be walked to.
// If the body fits nowhere, the result is that of Map.Spawn, so [Body.Fits] tells.
func (b Body) Spawn(m *Map, n int) (x, y float64) {
	if !(b.Size > 1) || b.Size > float64(min(m.width, m.height)) {
		return m.Spawn(n)
	}
	wide := m.wideSpawns(b)
	if n >= 0 && n < len(wide.marked) {
		return wide.marked[n].x, wide.marked[n].y
	}
	places := wide.room.spawnPlaces(uint(n))
	if len(places) == 0 {
		return m.Spawn(n)
	}
	place := wide.centreOf(places[uint(n)%uint(len(places))])
	return place.x, place.y
}

// wideSpawns is where bodies of one size start.
type wideSpawns struct {
	size   float64
	side   int    // the size in whole cells
	room   *Map   // a cell is open if it is the top left one of side x side open cells
	marked []spot // for the map's player spawns, which are also those of room
}

type spot struct{ x, y float64 }

func (w *wideSpawns) centreOf(topLeft Point) spot {
	half := float64(w.side) / 2
	return spot{float64(topLeft.X) + half, float64(topLeft.Y) + half}
}

// wideSpawns is kept with the spawn plan, for the size that was last asked for.
func (m *Map) wideSpawns(b Body) *wideSpawns {
	m.spawnPlaces(0)
	plan := *m.sharing.spawns.Load()
	if plan.wide != nil && plan.wide.size == b.Size {
		return plan.wide
	}
	side := int(math.Ceil(b.Size))
	plan.wide = &wideSpawns{size: b.Size, side: side, room: m.roomFor(side)}
	plan.wide.placeMarked(m, b)
	m.sharing.spawns.Store(&plan)
	return plan.wide
}

// roomFor returns the map as the top left cell of a square body sees it.
func (m *Map) roomFor(side int) *Map {
	room := &Map{
		width: m.width, height: m.height, cells: make([]Cell, len(m.cells)),
		flags: defaultFlags, sharing: new(sharing), zombieSpawns: m.ZombieSpawns(),
	}
	// The sides of the largest open squares that start in the cells of this row, and of the row below.
	row := make([]int, m.width+1)
	below := make([]int, m.width+1)
	for y := m.height - 1; y >= 0; y-- {
		for x := m.width - 1; x >= 0; x-- {
			row[x] = 0
			if !m.Blocked(x, y) {
				row[x] = 1 + min(row[x+1], below[x], below[x+1])
			}
			if row[x] < side {
				room.cells[y*m.width+x] = Wall
			}
		}
		row, below = below, row
	}
	return room
}

// placeMarked finds a place for each player spawn. One that has to move overlaps none before it.
func (w *wideSpawns) placeMarked(m *Map, b Body) {
	finder := NewPathfinder(m, &PathOptions{FourWay: true})
	for _, spawn := range m.playerSpawns[:min(len(m.playerSpawns), maxExtraSpawns)] {
		x, y := spawn.Center()
		if b.Fits(m, x, y) {
			w.add(Point{spawn.X - w.side/2, spawn.Y - w.side/2}, spot{x, y})
			continue
		}
		if m.Blocked(spawn.X, spawn.Y) {
			continue
		}
		var topLeft Point
		_, _, found := finder.FindFunc(spawn, func(cell Point) bool {
			var free bool
			topLeft, free = w.freePlaceOver(cell)
			return free
		})
		if found {
			w.add(topLeft, w.centreOf(topLeft))
		}
	}
}

func (w *wideSpawns) add(topLeft Point, at spot) {
	w.room.playerSpawns = append(w.room.playerSpawns, topLeft)
	w.marked = append(w.marked, at)
}

// freePlaceOver returns a place where the body covers the cell, and no wall or other spawn.
func (w *wideSpawns) freePlaceOver(cell Point) (topLeft Point, ok bool) {
	for up := range w.side {
		for left := range w.side {
			topLeft = Point{cell.X - left, cell.Y - up}
			if !w.room.Blocked(topLeft.X, topLeft.Y) && !w.overlapsMarked(w.centreOf(topLeft)) {
				return topLeft, true
			}
		}
	}
	return Point{}, false
}

func (w *wideSpawns) overlapsMarked(at spot) bool {
	for _, other := range w.marked {
		if max(math.Abs(at.x-other.x), math.Abs(at.y-other.y)) < w.size {
			return true
		}
	}
	return false
}
