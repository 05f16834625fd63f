// Package relay carries plain clients, which follow no redirect, to rooms on
// other nodes. It needs no NATS: any room.Directory can embed a [Relayer].
// Package cluster does, so a game has no use for this one.
//
// The client's node opens a WebSocket to the room's node, its owner, and passes
// messages both ways. When the client is out of that room, requests may be on
// their way to the owner, and none may be lost. So the relay ends in three steps:
//
//  1. The owner sends a mark, and echoes whatever comes after.
//  2. The client's node answers with the mark, at which the owner closes.
//  3. The client's node serves the echoes, before anything newer.
package relay
