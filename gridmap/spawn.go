package gridmap

import (
	"math"
	"slices"
)

const (
	maxExtraSpawns     = 1024
	maxSpawnCandidates = 4096
)

// PlayerSpawns returns a copy of the player spawns, in the order they were added.
func (m *Map) PlayerSpawns() []Point { return slices.Clone(m.playerSpawns) }

// ZombieSpawns returns a copy of the zombie spawns, in the order they were added.
func (m *Map) ZombieSpawns() []Point { return slices.Clone(m.zombieSpawns) }

// AddPlayerSpawn lists a spawn, and makes its cell [PlayerSpawn] if it is
// [Floor]. A point outside the map is ignored.
func (m *Map) AddPlayerSpawn(p Point) { m.addSpawn(&m.playerSpawns, p, PlayerSpawn) }

// AddZombieSpawn lists a spawn, and makes its cell [ZombieSpawn] if it is
// [Floor]. A point outside the map is ignored.
func (m *Map) AddZombieSpawn(p Point) { m.addSpawn(&m.zombieSpawns, p, ZombieSpawn) }

func (m *Map) addSpawn(list *[]Point, p Point, c Cell) {
	if !m.Contains(p.X, p.Y) {
		return
	}
	m.prepareChange()
	*list = append(*list, p)
	if m.At(p.X, p.Y) == Floor {
		m.Set(p.X, p.Y, c)
	}
}

// Spawn returns where the nth player starts, counting from 0: the centre of the
// nth player spawn that is not blocked. Players beyond those get free cells,
// spread out over the largest open area that has a player spawn, or the largest
// of all if none has. After 1,024 such cells, or when they run out, the places
// repeat. A map with no open cell gives its middle. For a body wider than a cell, use [Body.Spawn].
func (m *Map) Spawn(n int) (x, y float64) {
	skip := n
	for _, p := range m.playerSpawns {
		if m.Blocked(p.X, p.Y) {
			continue
		}
		if skip == 0 {
			return p.Center()
		}
		skip--
	}
	places := m.spawnPlaces(uint(n))
	if len(places) == 0 {
		return Point{m.width / 2, m.height / 2}.Center()
	}
	return places[uint(n)%uint(len(places))].Center()
}

// spawnPlan is the places picked so far. Clones share it, so it is replaced and never changed.
type spawnPlan struct {
	candidates, places []Point
	complete           bool
	wide               *wideSpawns
}

// spawnPlaces returns enough places for the nth player, or all that there are. They
// are worked out once for a map and all its unchanged clones.
func (m *Map) spawnPlaces(n uint) []Point {
	if m.sharing == nil {
		return nil
	}
	known := m.sharing.spawns.Load()
	if known != nil && (known.complete || n < uint(len(known.places))) {
		return known.places
	}
	open := slices.DeleteFunc(m.PlayerSpawns(), func(p Point) bool { return m.Blocked(p.X, p.Y) })
	if known == nil {
		known = &spawnPlan{candidates: m.freeCells(open)}
	}
	// Doubling keeps the work for players who come one by one in step with their number.
	count := min(2*int(min(n, maxExtraSpawns))+8, maxExtraSpawns)
	extra := spreadOut(known.candidates, slices.Concat(open, m.zombieSpawns), count)
	plan := &spawnPlan{
		candidates: known.candidates,
		places:     append(open, extra...),
		complete:   len(extra) < count || count == maxExtraSpawns,
		wide:       known.wide,
	}
	m.sharing.spawns.Store(plan)
	return plan.places
}

// freeCells samples the largest area that holds one of the spawns.
func (m *Map) freeCells(spawns []Point) []Point {
	regions := NewRegions(m)
	area := 0
	for _, p := range spawns {
		if r := regions.At(p.X, p.Y); regions.Size(r) > regions.Size(area) {
			area = r
		}
	}
	if area == 0 {
		area = regions.Largest()
	}
	if area == 0 {
		return nil
	}
	stride := (regions.Size(area) + maxSpawnCandidates - 1) / maxSpawnCandidates
	var cells []Point
	seen := 0
	for i, label := range regions.labels {
		if int(label) != area {
			continue
		}
		if seen%stride == 0 {
			cells = append(cells, Point{i % m.width, i / m.width})
		}
		seen++
	}
	return cells
}

// spreadOut picks up to count times the candidate farthest from all that are
// taken. With none taken it starts in the middle.
func spreadOut(candidates, taken []Point, count int) []Point {
	if len(candidates) == 0 {
		return nil
	}
	gaps := make([]int, len(candidates)) // squared distance to the nearest taken cell
	for i := range gaps {
		gaps[i] = math.MaxInt
	}
	take := func(p Point) (farthest int) {
		for i, c := range candidates {
			gaps[i] = min(gaps[i], squaredDistance(c, p))
			if gaps[i] > gaps[farthest] {
				farthest = i
			}
		}
		return farthest
	}
	next := central(candidates)
	for _, p := range taken {
		next = take(p)
	}
	var picked []Point
	for len(picked) < count && gaps[next] > 0 {
		picked = append(picked, candidates[next])
		next = take(candidates[next])
	}
	if len(picked) == 0 {
		return candidates // every free cell is some spawn already
	}
	return picked
}

// central returns the index of the point nearest to the points' mean.
func central(points []Point) int {
	var mean Point
	for _, p := range points {
		mean = Point{mean.X + p.X, mean.Y + p.Y}
	}
	mean = Point{mean.X / len(points), mean.Y / len(points)}
	nearest := 0
	for i, p := range points {
		if squaredDistance(p, mean) < squaredDistance(points[nearest], mean) {
			nearest = i
		}
	}
	return nearest
}

func squaredDistance(a, b Point) int {
	dx, dy := a.X-b.X, a.Y-b.Y
	return dx*dx + dy*dy
}
