package game

import (
	"math"
	"math/rand/v2"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/match"
)

const (
	wanderRadius = 3   // cells from home
	wanderPause  = 1.5 // seconds between steps, on average
	longestPath  = 128 // as in the tag of Path.Cells
)

// Villager is a character who wanders.
type Villager struct {
	gridmap.Walk
	Solid      bool `net:"solid=1"`
	Name, Says string
	Home       gridmap.Point
}

// A Trip is a tap. It starts where the page has predicted the player to be.
type Trip struct{ From, To gridmap.Point }

// A Path starts with the trip's first cell.
type Path struct {
	Cells []gridmap.Point `net:"len=128"`
}

var (
	stroller    = gridmap.Walker{Speed: 2}
	directions  = []gridmap.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}
	villagers   = netcode.NewKind[Villager]("npc")
	pathCommand = netcode.NewCommand[Trip, Path]("path")
)

// placeVillagers replaces those of a restored room, because the map may have been edited since.
func (z *zone) placeVillagers(m *match.Match) {
	for id := range netcode.All(m.Context(), villagers) {
		m.Context().Remove(id)
	}
	for _, marker := range z.marked("npc") {
		home := middle(marker)
		v := Villager{Walk: gridmap.WalkAt(home), Solid: true, Name: marker.Name, Says: marker.Properties["says"], Home: home}
		netcode.Spawn(m.Context(), villagers, v)
	}
}

// wander keeps each villager near its home, and out of doorways.
func (z *zone) wander(m *match.Match) {
	for id, v := range netcode.All(m.Context(), villagers) {
		way := directions[rand.IntN(len(directions))]
		next := gridmap.Point{X: v.Cell().X + way.X, Y: v.Cell().Y + way.Y}
		fromHome := math.Hypot(float64(next.X-v.Home.X), float64(next.Y-v.Home.Y))
		restless := !v.Moving && rand.Float64() < m.DT()/wanderPause
		if !restless || fromHome > wanderRadius || z.doors[next] != nil {
			way = gridmap.Point{}
		}
		stroller.Step(z.grid, m.Context(), &v.Walk, float64(way.X), float64(way.Y), m.DT())
		netcode.Change(m.Context(), villagers, id, v)
	}
}

// pathHandler finds the way round walls, people and doors, to the tapped cell or as near to it as there is one.
func (z *zone) pathHandler(m *match.Match) func(*match.Player, Trip) (Path, error) {
	finder := gridmap.NewPathfinder(m.Map(), &gridmap.PathOptions{FourWay: true, Nearest: true})
	return func(p *match.Player, trip Trip) (Path, error) {
		me := match.StateOf[Player](p).Cell()
		finder.Avoid(func(cell gridmap.Point) bool {
			x, y := cell.Center()
			isOtherDoor := z.doors[cell] != nil && z.doors[cell] != z.doors[trip.To]
			isTaken := cell != me && m.Context().Occupied(x, y, 0)
			return isOtherDoor || isTaken
		})
		cells, _, _ := finder.Find(trip.From, trip.To)
		return Path{cells[:min(len(cells), longestPath)]}, nil
	}
}
