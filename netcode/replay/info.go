package replay

import (
	"errors"
	"time"
)

var (
	// ErrNotReplay is the error for a file of some other kind.
	ErrNotReplay = errors.New("replay: not a gridtick replay")
	// ErrVersion is wrapped by the error for a file of a format version that this package does not read.
	ErrVersion = errors.New("replay: unknown format version")
	// ErrDamaged is wrapped by the error for a file that is cut short or corrupt. Its text says where and how.
	ErrDamaged = errors.New("replay: damaged file")
)

// Info describes a recording. A [Writer] takes the fields up to Properties, and a [Reader] fills in all of them.
type Info struct {
	// Room and Kind are the room's id and its kind of game.
	Room, Kind string
	// Start is when the recording began.
	Start time.Time
	// TickRate is ticks per second, from 1 to 1,000.
	TickRate int
	// Properties are the room's, such as the name of its map.
	Properties map[string]string

	// Players lists everyone who played, in join order.
	Players []Player
	// Bots has the ids of the players that the server played.
	Bots []string
	// FirstTick and LastTick are the ends of what can be played, both included.
	FirstTick, LastTick uint64
	// End is why the recording ended, such as "game_over". It is empty if the file stops before saying so.
	End string
}

// A Player is someone who took part in a recorded game.
type Player struct {
	// ID is what netcode.Entity.Owner reports. Name was typed by a user.
	ID, Name string
	// Joined is the first tick with the player, and Left the first without, or 0 if the player stayed to the end.
	Joined, Left uint64
}
