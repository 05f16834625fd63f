package game

import (
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/room/match"
)

// Position is where an entity stands, in cells, and the way it faces, in radians from +y towards +x.
type Position struct {
	X, Y float64 `net:"step=1/256,lerp"`
	// Angle is cosmetic because atan2 differs in its last bit between Go and JavaScript.
	Angle float64 `net:"angle,lerp,cosmetic"`
}

// Health is an entity's hit points. At zero it is dead.
type Health struct {
	Points int `net:"name=health,min=0,max=100"`
}

// Collision is the square with which an entity meets walls.
type Collision struct{ gridmap.Body }

// RenderInfo is how clients draw an entity. It holds the name, so that a replay has it too.
type RenderInfo struct {
	Name  string
	Color uint32 `net:"max=16777215"` // 0xRRGGBB
}

// PlayerInput ties an entity to a player, and holds the inputs that are due this tick: two at most.
type PlayerInput struct {
	Player *match.Player
	Due    []Input
}

const fullHealth = 100

var colors = [...]uint32{
	0x38bdf8, 0xfb7185, 0xfacc15, 0xa78bfa, 0x34d399, 0xfb923c,
	0xf0abfc, 0xa3e635, 0x6366f1, 0xef4444, 0x5eead4, 0xe2e8f0,
}
