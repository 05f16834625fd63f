package client

import (
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/transport"
)

// Game returns the client's end of the running game: entities, state, events,
// commands and figures. It is the same value for the client's whole life, so
// what is set up on it lasts through resumes and rematches. The client calls
// its Receive, Update and Reset; do not call them yourself.
func (c *Client) Game() *netcode.Client { return c.game }

// World returns the client's copy of the map, or nil if the game has none or
// has not started.
func (c *Client) World() *gridmap.Map { return c.world }

// LostEvents counts the events of the current room that a resume could not
// bring. The game's Stats count those of all rooms that the client has been in.
func (c *Client) LostEvents() int { return c.game.Stats().LostEvents - c.lostBefore }

// DrawnWorld returns the map as it is to be drawn. The server's changes reach it
// in step with the entities, a little after [Client.World], so that a crate goes
// when its flame appears. The player's own edits reach it at once. Ask for it in
// each frame: the first call makes it, and so does the first after a new map.
func (c *Client) DrawnWorld() *gridmap.Map {
	if c.drawnWorld == nil && c.world != nil {
		c.drawnWorld = c.world.Clone()
	}
	return c.drawnWorld
}

// Predict runs the server's step on the client's own entity and [Client.World],
// so that it moves as soon as an input is set with netcode.SetInput. Types
// that differ from the server's give an error that wraps netcode.ErrMismatch
// and names the field: from here if the game is running, and otherwise from
// [Client.Err] when it starts.
func Predict[S, I any](c *Client, step netcode.Step[*gridmap.Map, S, I]) error {
	return netcode.Predict(c.game, c.World, step)
}

func (c *Client) gameOptions() *netcode.ClientOptions {
	user := c.options.Game
	opts := user
	opts.Send = func(message []byte) { c.socket.send(transport.Message{Data: message}) }
	opts.OnMap = func(tick uint64, data []byte) error {
		c.world = nil
		c.drawnWorld = nil
		if len(data) > 0 {
			world := new(gridmap.Map)
			if err := world.UnmarshalBinary(data); err != nil {
				return err
			}
			c.world = world
		}
		if user.OnMap != nil {
			return user.OnMap(tick, data)
		}
		return nil
	}
	opts.OnCells = func(tick uint64, changes []netcode.CellChange) {
		for _, change := range changes {
			if w := c.world; w != nil && change.X < w.Width() && change.Y < w.Height() {
				w.Set(change.X, change.Y, gridmap.Cell(change.Cell))
			}
		}
		if user.OnCells != nil {
			user.OnCells(tick, changes)
		}
	}
	opts.OnDrawnCell = func(change netcode.CellChange) {
		if c.drawnWorld != nil {
			c.drawnWorld.Set(change.X, change.Y, gridmap.Cell(change.Cell))
		}
		if user.OnDrawnCell != nil {
			user.OnDrawnCell(change)
		}
	}
	if c.options.Lane != nil {
		c.watchForStalls(&opts)
	}
	return &opts
}
