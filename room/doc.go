// Package room runs rooms: who is in them, when their games start and end, and
// the tick loop. It knows no wire format.
//
// One goroutine owns a room, and every game callback runs on it. A tick reads
// the connections, runs timers, calls [Game.Tick] and flushes; nothing in it
// waits for a client.
//
// # By task
//
//   - Describe a game: [Kind], [NewManager]. Package match has a ready-made
//     [Game] with snapshots and prediction, and package lobby lets clients in.
//   - Write a game with its own protocol: [Game], [Manager.Create],
//     [Manager.Join], [Player.Send].
//   - Follow drops and resumes: [Resumer].
//   - End a game or a room, or remove a player: [Room.End], [Room.Close],
//     [Room.Remove], [Player.Disconnect].
//   - Move players to another room: [Room.Transfer]. Package world has zones and saves.
//   - Refuse a newcomer after slow work: [Kind.Admit].
//   - Keep games through a restart: [Options.Store], [Saver], [Room.Restoring],
//     [Room.Checkpoint].
//   - Seat bots: [Kind.Bots], [Room.AddBot].
//   - Let a spectator play: [Client.TakeSeat].
//   - Keep a room from waiting for ever: [Kind.ReadyTimeout], [Kind.WaitTimeout].
//   - Do something later: [Room.After], [Room.Every].
//   - Do slow work, or reach a room from outside: [Go], [Room.Post].
//   - Watch and stop a server: [Manager.Rooms], [Manager.Stats],
//     [Manager.Drain], [Manager.Shutdown], [Room.Hold].
//   - Outlast a hung game or too much load: [Options.HangTimeout], [Options.AllowOverload].
//   - Write another lobby protocol: [Codec], [Client], [Manager.Serve],
//     [Manager.Reserve].
//   - Share rooms between nodes by other means than package cluster: [Directory],
//     [MovingDirectory].
//
// # Limits
//
// Beside those in [Options] and [Kind]:
//
//   - After a slow tick, at most 3 ticks run back to back. The rest are skipped,
//     and counted in [Stats.Overruns].
//   - A server is overloaded once rooms have run over a tick late for 2 s, and
//     until they have been on time for 2 s. The late rooms must be a tenth of all,
//     and more than the processors. While a processor is idle, it is not overloaded.
//   - A deserted room, one that holds seats with no player connected, gives way to
//     a new room at [Options.MaxRooms]. [Request.MaxPerAddress] limits those of one
//     address. In each case the one that was played in least closes.
//   - While the server is short of time, members wait four times
//     [Options.HangTimeout] for game code. If hung code does return, the game gets
//     its Leave calls.
package room
