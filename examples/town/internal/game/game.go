// Package game is the town's rules: one room kind, with a zone for each map.
package game

import (
	"hash/crc32"
	"maps"
	"slices"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/world"
)

// Save is what a player keeps, through doors and restarts.
type Save struct {
	Coins int    `json:"coins"`
	Map   string `json:"map"`
	X     int    `json:"x"`
	Y     int    `json:"y"`
}

// Input is what a player sends each tick.
type Input struct {
	DX, DY float64 `net:"min=-1,max=1,bits=2"`
}

// Player is a player, as everyone receives it.
type Player struct {
	gridmap.Walk
	Solid bool `net:"solid=1"`
	Coins int
	Look  uint8 // chooses the clothes
}

var (
	walker = gridmap.Walker{Speed: 5}
	notice = netcode.NewEvent[struct{ Text string }]("notice")
)

// Step is predicted by its twin in web/walking.js.
func Step(c *netcode.Context[*gridmap.Map], p *Player, in Input) {
	walker.Step(c.World, c, &p.Walk, in.DX, in.DY, c.DT)
}

// Kind returns the kind of room that every zone is.
func Kind(all *Maps) room.Kind {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(all.levels)), func(name string) bool { return name == firstZone })
	saves := world.New(world.Options[Save]{Zones: append([]string{firstZone}, others...)})
	newGame := func(r *room.Room) (room.Game, error) {
		name := r.Property("map")
		z := &zone{name: name, level: all.levels[name], world: saves}
		return match.Simple(z.grid, z.spawn, Step, &match.Options{
			Declare:    []netcode.Declaration{coins, villagers, notice, giveCommand, pathCommand},
			Constants:  walker,
			ViewRadius: 40,
			Start:      z.start,
			Tick:       z.tick,
		})(r)
	}
	return saves.Kind(room.Kind{Name: "town", MaxPlayers: 100, NewGame: newGame})
}

// A zone is one room's game. Nothing here is saved: what must outlast the room is in a [Save] or in the match's Data.
type zone struct {
	*level
	name  string
	world *world.World[Save]
	homes map[netcode.ID]gridmap.Point // of the villagers; nil until the first tick
}

func (z *zone) start(m *match.Match) {
	m.Data = &ground{}
	match.Handle(m, giveCommand, z.give)
	match.Handle(m, pathCommand, z.pathHandler(m))
}

func (z *zone) tick(m *match.Match) {
	if z.homes == nil {
		z.placeCoins(m)
		z.placeVillagers(m)
	}
	regrowCoins(m)
	z.wander(m)
	for _, p := range m.Players() {
		state := match.StateOf[Player](p)
		save := z.world.Save(p.Player)
		save.Coins += takeCoins(m, state.Cell())
		state.Coins = save.Coins
		z.follow(p, save, state.Cell())
	}
}

// spawn puts a player beyond the door that it came through, or where it last was, or at the map's start.
func (z *zone) spawn(p *match.Player) Player {
	save := z.world.Save(p.Player)
	x, y := z.grid.Spawn(0)
	if save.Map == z.name && !z.grid.Blocked(save.X, save.Y) {
		x, y = gridmap.Point{X: save.X, Y: save.Y}.Center()
	}
	var object string
	p.Arrival(&object)
	if at, found := z.find(object); found {
		x, y = at.Center()
	}
	x, y, _ = gridmap.Mover{Size: 1}.NearestFree(z.grid, p.Match().Context(), x, y)
	cell := gridmap.PointAt(x, y)
	save.Map = z.name
	save.X, save.Y = cell.X, cell.Y
	look := uint8(crc32.ChecksumIEEE([]byte(p.Identity().ID)))
	return Player{Walk: gridmap.WalkAt(cell), Solid: true, Coins: save.Coins, Look: look}
}

// follow notes where a player is. A door works when it is stepped into, so one who arrives in a doorway stays.
func (z *zone) follow(p *match.Player, save *Save, cell gridmap.Point) {
	before := z.doors[gridmap.Point{X: save.X, Y: save.Y}]
	save.X, save.Y = cell.X, cell.Y
	if d := z.doors[cell]; d != nil && d != before {
		stuck := func(error) { tell(p, "The door is stuck. Try it again in a moment.") }
		z.world.Move(d.zone, d.to, stuck, p.Player)
	}
}

func tell(p *match.Player, text string) { match.EmitTo(p, notice, struct{ Text string }{text}) }
