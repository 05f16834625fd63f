package game

import (
	"math"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
)

// Input is one step's keys and mouse: a direction, and the point to face, in cells.
type Input struct {
	DX, DY     float64 `net:"min=-1,max=1,step=1/4096"`
	AimX, AimY float64 `net:"min=-1000000,max=1000000,step=1/1024"`
}

// maxAim repeats the range in Input's tag.
const maxAim = 1e6

// Player is the components that clients are sent about a player.
type Player struct {
	ID netcode.ID `net:"-"`
	Position
	Health
	// Look never changes, so as one field it costs a moving player one bit.
	Look RenderInfo
}

var (
	// Players is the game's one kind of entity.
	Players = netcode.NewKind[Player]("player")
	// End is the host's command to take everyone back to the room for another game.
	End = netcode.NewCommand[struct{}, struct{}]("end")
	// Body is every player's size and speed. Clients get it as the game's constants.
	Body = gridmap.Body{Size: 0.8, Speed: 5}
)

// Step applies one input to a player, as the server does. Go clients predict
// with it, and web/rules.js has its twin.
func Step(c *netcode.Context[*gridmap.Map], p *Player, in Input) {
	Collision{Body}.step(c, p, in)
}

func (body Collision) step(c *netcode.Context[*gridmap.Map], p *Player, in Input) {
	if p.Points <= 0 {
		return
	}
	p.X, p.Y = body.Move(c.World, p.X, p.Y, in.DX, in.DY, c.DT)
	p.Angle = math.Atan2(in.AimX-p.X, in.AimY-p.Y)
}
