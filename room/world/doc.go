// Package world is for games that last: zones that players walk between, and a save for each player.
//
// It needs a store, in room.Options.Store, and players with identities, from lobby.Options.Auth. Packages store and
// account have both.
//
// # By task
//
//   - Name the type of a save, and the zones: [New], [Options].
//   - Make the kind of room for the zones: [World.Kind]. Give saves to any other kind: [World.WithSaves].
//   - Read or change a player's save: [World.Save].
//   - Take players through a door: [World.Move], then [room.Player.Arrival].
//   - Trade, or learn when a purchase is safe: [World.Together].
//   - Change the type of a save: [Options.Version], [Options.Migrate].
//   - Ban a player, or give a daily reward: [Options.Admit].
//
// docs/saves.md and docs/zones.md are the guides.
package world
