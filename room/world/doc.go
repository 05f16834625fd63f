// Package world is for games that last: zones that players walk between, and a save for each player.
//
// [New] names the type of a save and the zones, and [World.Kind] makes the kind of room to give a manager that has a
// store. In the game, [World.Save] is a player's save, [World.Move] takes players through a door, and
// [World.Together] writes a trade. [World.WithSaves] gives saves to a kind of room that is no zone.
//
// See docs/saves.md and docs/zones.md.
package world
