// Package lobby lets clients list, create, join and start rooms, over
// WebSocket and in JSON.
//
// It speaks two dialects on one socket. A client that asks for no subprotocol
// gets the plain ZP2 lobby. One that asks for [Protocol] also gets quick match,
// resume, spectating, chat, kicks, room properties and rematches. Both can share
// a room. Binary frames, and JSON messages of types that the lobby does not
// know, go to the running game. docs/lobby.md specifies the messages.
//
// # By task
//
//   - Let clients in: [Handler].
//   - Know who they are: Options.Auth, [Token]. Package account has guests and logins.
//   - Set origins and limits: Options.Transport.
//   - Keep games smooth on lossy links: [Options.Lanes].
//   - Tell pages that a deploy has outdated them: [Options.Build].
//   - Run a whole server that drains on SIGTERM: [Server]. In your own: [Health].
//   - Serve a connection that is not a WebSocket: [Lobby.Serve].
//   - Share the rooms of many processes: package cluster. The lobby needs no setting for it.
//   - Let plain clients reach other nodes through a room.Directory of your own: [Relayer].
//
// A [Server] closes a socket whose HTTP header takes over 10 s to arrive.
package lobby
