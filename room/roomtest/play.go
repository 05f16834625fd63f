package roomtest

import (
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/client"
)

// Predict makes the client predict with step, as [client.Predict] does. The
// test fails if the step's types are not those of the running game.
func Predict[S, I any](c *Client, step netcode.Step[*gridmap.Map, S, I]) {
	c.server.t.Helper()
	c.server.check(client.Predict(c.Client, step))
}

// SetInput sets the input that the client sends each tick, until it is set
// again. The test fails if I is not the running game's input.
func SetInput[I any](c *Client, input I) {
	c.server.t.Helper()
	c.script.setInput = func(game *netcode.Client) error { return netcode.SetInput(game, input) }
	c.server.check(c.script.setInput(c.Game()))
}

// Latest returns the entity that player controls, as it is in viewer's newest
// snapshot. Pass one client as both for its own state. The test fails if there
// is no such entity, if the viewer does not see it, or if it is not an S.
func Latest[S any](viewer, player *Client) S {
	s := viewer.server
	s.t.Helper()
	me := player.Game().Me()
	if me == nil {
		s.t.Fatal("roomtest: the player controls no entity")
	}
	// Ids are a room's own, so another room's could name a stranger.
	seen := viewer.Game().Entity(me.ID())
	if seen == nil || seen.Owner() != me.Owner() {
		s.t.Fatal("roomtest: the viewer does not see the player's entity")
	}
	return Read[S](s, seen.Latest())
}

// Read returns any value, such as an entity's Predicted or Drawn state or the
// room-wide state, as a T. The test fails if it is not one.
func Read[T any](s *Server, v netcode.Value) T {
	s.t.Helper()
	var value T
	s.check(netcode.Decode(v, &value))
	return value
}
