package gridmap

import (
	"cmp"
	"fmt"
)

type savedFile struct {
	Width        int         `json:"width"`
	Height       int         `json:"height"`
	Walls        []savedCell `json:"walls"`
	PlayerSpawns []savedCell `json:"playerSpawns"`
	ZombieSpawns []savedCell `json:"zombieSpawns"`
	Extra        *savedExtra `json:"gridtick,omitempty"`
}

type savedExtra struct {
	Cells   []savedValue   `json:"cells,omitempty"`
	Flags   []savedFlags   `json:"flags,omitempty"`
	Terrain []savedTerrain `json:"terrain,omitempty"`
	Markers []Marker       `json:"markers,omitempty"`
}

type savedCell struct {
	X    int    `json:"x"`
	Y    int    `json:"y"`
	Type string `json:"type,omitempty"`
}

type savedValue struct {
	X    int  `json:"x"`
	Y    int  `json:"y"`
	Cell Cell `json:"cell"`
}

type savedFlags struct {
	Cell  Cell  `json:"cell"`
	Flags Flags `json:"flags"`
}

type savedTerrain struct {
	Cell    Cell    `json:"cell"`
	Cost    float64 `json:"cost"`
	NoEntry Sides   `json:"noEntry,omitempty"`
	NoExit  Sides   `json:"noExit,omitempty"`
}

// MarshalJSON returns the ZP2 map file. A game's own terrain, flags and markers
// go under the key "gridtick", so reading the file gives the same map again.
func (m *Map) MarshalJSON() ([]byte, error) {
	// implied is the map that a reader has after the walls and spawns.
	implied, err := New(m.width, m.height)
	if err != nil {
		return nil, err
	}
	file := savedFile{
		Width: m.width, Height: m.height, Walls: []savedCell{},
		PlayerSpawns: saveSpawns(m.playerSpawns, implied.AddPlayerSpawn),
		ZombieSpawns: saveSpawns(m.zombieSpawns, implied.AddZombieSpawn),
	}
	extra := savedExtra{Markers: m.markers}
	for i, c := range m.cells {
		if c == implied.cells[i] {
			continue
		}
		p := Point{i % m.width, i / m.width}
		if c == Wall {
			file.Walls = append(file.Walls, savedCell{X: p.X, Y: p.Y, Type: cmp.Or(m.wallTypes[p], defaultWallType)})
		} else {
			extra.Cells = append(extra.Cells, savedValue{X: p.X, Y: p.Y, Cell: c})
		}
	}
	for c, f := range &m.flags {
		if f != defaultFlags[c] {
			extra.Flags = append(extra.Flags, savedFlags{Cell: Cell(c), Flags: f})
		}
	}
	for c, t := range m.terrains() {
		if t != plainGround {
			extra.Terrain = append(extra.Terrain, savedTerrain{Cell: Cell(c), Cost: t.Cost, NoEntry: t.NoEntry, NoExit: t.NoExit})
		}
	}
	if len(extra.Cells)+len(extra.Flags)+len(extra.Terrain)+len(extra.Markers) > 0 {
		file.Extra = &extra
	}
	data, err := marshalJSON(&file)
	if err != nil {
		return nil, fmt.Errorf("map file: a marker's numbers must be finite: %w", err)
	}
	return data, nil
}

func saveSpawns(spawns []Point, add func(Point)) []savedCell {
	saved := make([]savedCell, len(spawns))
	for i, p := range spawns {
		saved[i] = savedCell{X: p.X, Y: p.Y}
		add(p)
	}
	return saved
}
