package room

import "github.com/gridtick/gridtick/transport"

// Game is one match in one room. Every method runs on the room's goroutine,
// so a game needs no locks. A method must not block (see [Go] and
// [Options.HangTimeout]). A panic closes that room alone.
//
// A game may also implement [Resumer], [Closer] and [Inspector]. None of the
// four will gain a method: a new callback comes as another optional interface.
type Game interface {
	// Join is called for each member in join order before the first Tick,
	// and then for each late joiner and spectator.
	Join(p *Player)
	// Leave is called exactly once for each Join.
	Leave(p *Player, why Reason)
	// Receive handles a message from a player; m.Data is valid only during
	// the call. An error is for the sender: it should be or wrap a [Reason].
	Receive(p *Player, m transport.Message) error
	// Tick advances the game by one step. The room reads its connections
	// just before, and flushes them just after.
	Tick()
}

// Resumer is a [Game] that follows its players' connections.
type Resumer interface {
	// Drop reports that p lost its connection and keeps its seat for now. It
	// comes straight after Join if p dropped before the game started.
	Drop(p *Player, why Reason)
	// Resume reports that p has a new connection, which knows nothing of the
	// game and may speak another protocol. There is no Drop before it when
	// the old connection still seemed alive.
	Resume(p *Player)
}

// Closer is a [Game] that has something to release.
type Closer interface {
	// Close is the game's last call, after every Leave.
	Close(why Reason)
}

// Inspector is a [Game] that an operator can watch.
type Inspector interface {
	// Inspect returns a picture of the game that shares no memory with it.
	Inspect() Scene
}

// Scene is a plain picture of a game, in cells.
type Scene struct {
	Width, Height int
	Walls         []bool // row by row; may be nil
	Marks         []Mark
}

// Mark is an entity in a [Scene].
type Mark struct {
	X, Y  float64
	Label string
}
