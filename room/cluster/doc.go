// Package cluster joins many processes into one lobby, through NATS with
// JetStream. Game code does not change, and neither does the lobby's set-up.
//
// A room runs on one node. Any node lists every room, and seats a client in
// any of them: it sends an SDK client on to the room's node, and relays for a
// plain one. Rooms are saved in JetStream, so they move when their node drains,
// and are taken over when it dies. No input or snapshot crosses NATS. While NATS
// is down, games go on and each node makes rooms of its own. docs/cluster.md is the guide.
//
// # By task
//
//   - Make a manager's rooms part of a cluster: [Join], then [Node.Close].
//   - Try it on one machine: [LocalURL].
//   - Give NATS credentials or TLS settings: Options.NATS.
//   - Save rooms elsewhere than in JetStream: room.Options.Store.
//   - Tell why a client was refused or put out: [NodeLost], [Unavailable].
//   - Build a cluster on something other than NATS: room.Directory, and package relay.
package cluster
