// Package roomtest runs a server and any number of clients in a test, with no
// sockets and no sleeping. They are the real lobby, room and Go client, joined
// by in-memory links on a fake clock, so a minute of play takes milliseconds
// and the same test gives the same result.
//
// # By task
//
//   - Begin: [Run], [Server.Join], [Server.Start].
//   - Let time pass: [Server.Step], [Server.Frame], [Server.Until].
//   - Make a request: [Server.Must], [Server.Wait].
//   - Play: [Predict], [SetInput].
//   - See what a client sees: [Latest], [Read].
//   - Reach into the game: [Server.Do].
//   - Restart the server: [RunWithStore], then [Server.Restart], [Server.Deploy]
//     or [Server.Crash].
//   - Find state that a checkpoint misses: [Server.CheckRestore].
//   - Spoil the network: [ClientOptions], [Client.Link], Client.Paused.
package roomtest
