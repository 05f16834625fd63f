package gridmap

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/gridtick/gridtick/gridmap/internal/charset"
)

// fileSize is read on its own first, so that a map too large is refused before its lists are read.
type fileSize struct {
	Width  wholeNumber `json:"width"`
	Height wholeNumber `json:"height"`
}

type fileContent struct {
	Walls        []fileEntry `json:"walls"`
	PlayerSpawns []fileEntry `json:"playerSpawns"`
	ZombieSpawns []fileEntry `json:"zombieSpawns"`
	// What ZP2 has no field for stands under one key, which its readers ignore.
	Extra struct {
		Cells   []fileEntry   `json:"cells"`
		Flags   []fileFlags   `json:"flags"`
		Terrain []fileTerrain `json:"terrain"`
		Markers []Marker      `json:"markers"`
	} `json:"gridtick"`
}

type fileEntry struct {
	X    wholeNumber `json:"x"`
	Y    wholeNumber `json:"y"`
	Cell wholeNumber `json:"cell"`
	Type string      `json:"type"`
}

type fileFlags struct {
	Cell  wholeNumber `json:"cell"`
	Flags wholeNumber `json:"flags"`
}

type fileTerrain struct {
	Cell    wholeNumber `json:"cell"`
	Cost    float64     `json:"cost"`
	NoEntry Sides       `json:"noEntry"`
	NoExit  Sides       `json:"noExit"`
}

const defaultWallType = "static"

// ParseJSON reads a ZP2 map file, as editors save it. An error starts with name,
// and gives the place as line and column or as the entry, such as walls[3].
func ParseJSON(name string, data []byte) (*Map, error) {
	m, err := parseJSON(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

// UnmarshalJSON replaces the map with a ZP2 map file, as [ParseJSON] reads it.
// After an error the map is as it was.
func (m *Map) UnmarshalJSON(data []byte) error {
	decoded, err := parseJSON(data)
	if err == nil {
		m.replace(decoded)
	}
	return err
}

func parseJSON(data []byte) (*Map, error) {
	data, err := charset.ToUTF8(data)
	if err != nil {
		return nil, err
	}
	var size fileSize
	if err := decodeJSON(data, &size); err != nil {
		return nil, err
	}
	width, err := size.Width.within("width", 1, MaxSide)
	if err != nil {
		return nil, err
	}
	height, err := size.Height.within("height", 1, MaxSide)
	if err != nil {
		return nil, err
	}
	m, err := New(width, height)
	if err != nil {
		return nil, err
	}
	var content fileContent
	if err := decodeJSON(data, &content); err != nil {
		return nil, err
	}
	if err := content.fill(m); err != nil {
		return nil, err
	}
	return m, nil
}

func (content *fileContent) fill(m *Map) error {
	lists := []struct {
		name    string
		entries []fileEntry
		apply   func(Point, *fileEntry) error
	}{
		{"walls", content.Walls, func(p Point, e *fileEntry) error {
			m.addWall(p, e.Type)
			return nil
		}},
		{"playerSpawns", content.PlayerSpawns, func(p Point, _ *fileEntry) error {
			m.AddPlayerSpawn(p)
			return nil
		}},
		{"zombieSpawns", content.ZombieSpawns, func(p Point, _ *fileEntry) error {
			m.AddZombieSpawn(p)
			return nil
		}},
		{"gridtick.cells", content.Extra.Cells, func(p Point, e *fileEntry) error {
			c, err := e.Cell.within("cell", 0, math.MaxUint8)
			m.cells[p.Y*m.width+p.X] = Cell(c)
			return err
		}},
	}
	for _, list := range lists {
		for i := range list.entries {
			p, err := list.entries[i].pointIn(m)
			if err == nil {
				err = list.apply(p, &list.entries[i])
			}
			if err != nil {
				return fmt.Errorf("%s[%d]: %w", list.name, i, err)
			}
		}
	}
	for i, e := range content.Extra.Flags {
		c, err := e.Cell.within("cell", 0, math.MaxUint8)
		if err == nil {
			var flags int
			flags, err = e.Flags.within("flags", 0, math.MaxUint8)
			m.flags[c] = Flags(flags)
		}
		if err != nil {
			return fmt.Errorf("gridtick.flags[%d]: %w", i, err)
		}
	}
	for i, e := range content.Extra.Terrain {
		c, err := e.Cell.within("cell", 0, math.MaxUint8)
		if err == nil {
			err = m.DefineTerrain(Cell(c), Terrain{Cost: e.Cost, NoEntry: e.NoEntry, NoExit: e.NoExit})
		}
		if err != nil {
			return fmt.Errorf("gridtick.terrain[%d]: %w", i, err)
		}
	}
	m.markers = content.Extra.Markers
	return nil
}

func (e *fileEntry) pointIn(m *Map) (p Point, err error) {
	p.X, err = e.X.within("x", 0, m.width-1)
	if err == nil {
		p.Y, err = e.Y.within("y", 0, m.height-1)
	}
	return p, err
}

func (m *Map) addWall(p Point, wallType string) {
	m.cells[p.Y*m.width+p.X] = Wall
	if wallType == "" || wallType == defaultWallType {
		return
	}
	if m.wallTypes == nil {
		m.wallTypes = make(map[Point]string)
	}
	m.wallTypes[p] = wallType
}

// wholeNumber takes any JSON value, and leaves complaining to within, whose
// caller knows the entry.
type wholeNumber struct {
	value   int32
	present bool
	invalid *string // the start of what stood there, if it is not a whole number
}

func (n *wholeNumber) UnmarshalJSON(data []byte) error {
	*n = wholeNumber{present: true}
	v, err := strconv.ParseFloat(string(data), 64)
	if err == nil && v == math.Trunc(v) && math.Abs(v) <= math.MaxInt32 {
		n.value = int32(v)
		return nil
	}
	text := excerpt(data)
	n.invalid = &text
	return nil
}

func (n wholeNumber) within(field string, low, high int) (int, error) {
	if !n.present {
		return 0, errors.New(field + " is missing")
	}
	if n.invalid == nil && int(n.value) >= low && int(n.value) <= high {
		return int(n.value), nil
	}
	found := strconv.Itoa(int(n.value))
	if n.invalid != nil {
		found = *n.invalid
	}
	return 0, fmt.Errorf("%s is %s: it must be a whole number from %d to %d", field, found, low, high)
}
