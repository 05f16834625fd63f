package room

import "github.com/gridtick/gridtick/transport"

// Game is one match in one room. Every method runs on the room's goroutine,
// so a game needs no locks. A method must not block (see [Go] and
// [Options.HangTimeout]). A panic closes that room alone.
//
// A game may also implement [Resumer], [Closer], [Inspector] and [Saver]. None
// of them will gain a method: a new callback comes as another optional interface.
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

// Saver is a [Game] that outlives its process, if the manager has a [Store].
//
// To restore one, the room calls [Kind.NewGame], then Load in place of each Join,
// then Drop for each member but the bots. It ticks again when its players have
// resumed, or after 4 s. A game that stops to go on elsewhere gets Close with
// [Moved], and no Leave.
type Saver interface {
	// Save returns all of the game's state. It is called between ticks, at least
	// every 2 s. The same state should give the same bytes, which are then not
	// written again. After an error the game goes on, but would not be restored.
	Save() ([]byte, error)
	// Load takes what Save returned, perhaps in an earlier build. [Room.Members] and
	// [Room.Tick] are as they were. The timers that NewGame sets go on where they
	// were; Load must set any others again. An error ends the room with [BadCheckpoint].
	Load(saved []byte) error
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
