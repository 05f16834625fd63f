// Package match is a ready-made [room.Game] that joins netcode to a room: it runs players' inputs through the game's
// rules, and sends each client small snapshots of what it can see. Everything in it runs on the room's goroutine.
//
// # Make a game
//
//   - One entity for each player, from a spawn and a step function: [Simple], [StateOf], [Options.Start], [Options.Tick].
//   - Any entities, kept anywhere: [New], [Rules], [Put] and [Step].
//   - Players that the server plays: [Rules.Bot], [Options.Bot].
//   - Go on after a restart: a [Simple] game does by itself, and any other with [Rules.Save] and [Rules.Load].
//
// # In a tick
//
//   - Entities: [Match.NewID], [Put], [PutOwned], [Match.Teleport], [Player.Control].
//   - Entities that steps can make, push or take: [Match.Context], with [netcode.Spawn] and [netcode.All].
//   - Entities that seldom change: [Keep], [KeepOwned], [Match.Remove], [Options.CheckKept].
//   - The score and other room-wide state: [SetState].
//   - Events: [Emit], [EmitTo], [EmitAt]. Commands from clients: [Handle].
//   - Doors and other changes to the map: set cells of [Match.Map], and clients follow.
//   - Set the map and spawned entities back for another round: [Match.Reset].
//   - Judge a shot as the shooter saw it: [Options.Rewind] and [Rewind].
//
// # Who sees what
//
//   - [Options.ViewRadius], [Options.Fog], [Options.Visible] and [Player.LookFrom].
//
// # Sending less
//
//   - [room.Kind.SendRate], [Options.Budget] and [Options.Priority]; [Player.SetSendRate] and [Player.SetBudget].
//
// # Other audiences
//
//   - Clients that speak JSON: [Plain].
//   - Replay files: [Match.Record]. Recorders of your own: [Match.Watch].
package match
