// Package game is the town's rules: one room kind, with a zone for each map.
package game

import (
	"hash/crc32"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/world"
)

// Save is what a player keeps, through doors and restarts.
type Save struct {
	Coins int           `json:"coins"`
	Map   string        `json:"map"`
	Cell  gridmap.Point `json:"cell"`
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

// A Notice is a line for one player.
type Notice struct{ Text string }

var (
	walker = gridmap.Walker{Speed: 5}
	notice = netcode.NewEvent[Notice]("notice")
)

// Step is predicted by its twin in web/walking.js.
func Step(c *netcode.Context[*gridmap.Map], p *Player, in Input) {
	walker.Step(c.World, c, &p.Walk, in.DX, in.DY, c.DT)
}

// Kind returns the kind of room that every zone is.
func Kind(all *Maps) room.Kind {
	saves := world.New(world.Options[Save]{Zones: all.zones})
	newGame := func(r *room.Room) (room.Game, error) {
		z := &zone{level: all.levels[r.Property("map")], world: saves}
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
	world  *world.World[Save]
	placed bool // whether the coins and villagers are out
}

func (z *zone) start(m *match.Match) {
	m.Data = &ground{BackAt: map[Coin]uint64{}}
	match.Handle(m, giveCommand, z.give)
	match.Handle(m, pathCommand, z.pathHandler(m))
}

func (z *zone) tick(m *match.Match) {
	if !z.placed {
		z.placeCoins(m)
		z.placeVillagers(m)
		z.placed = true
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
	if save.Map != z.name || z.grid.Blocked(save.Cell.X, save.Cell.Y) {
		save.Map = z.name
		save.Cell = gridmap.PointAt(z.grid.Spawn(0))
	}
	var object string
	p.Arrival(&object)
	if cell, found := z.find(object); found {
		save.Cell = cell
	}
	save.Cell = z.freeCellNear(p.Match(), save.Cell)
	look := uint8(crc32.ChecksumIEEE([]byte(p.Identity().ID)))
	return Player{Walk: gridmap.WalkAt(save.Cell), Solid: true, Coins: save.Coins, Look: look}
}

// freeCellNear would rather put two players in one cell than one beyond a wall, where there may be no way back.
func (z *zone) freeCellNear(m *match.Match, cell gridmap.Point) gridmap.Point {
	x, y := cell.Center()
	freeX, freeY, _ := gridmap.Mover{Size: 1}.NearestFree(z.grid, m.Context(), x, y)
	if z.grid.BlockedAt(x, y) || z.grid.LineOfSight(x, y, freeX, freeY) {
		return gridmap.PointAt(freeX, freeY)
	}
	return cell
}

// follow notes where a player is. A door works when it is stepped into, so one who arrives in a doorway stays.
func (z *zone) follow(p *match.Player, save *Save, cell gridmap.Point) {
	before := z.doors[save.Cell]
	save.Cell = cell
	if d := z.doors[cell]; d != nil && d != before {
		stuck := func(error) { match.EmitTo(p, notice, Notice{"The door is stuck. Try it again in a moment."}) }
		z.world.Move(d.zone, d.to, stuck, p.Player)
	}
}
