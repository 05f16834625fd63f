// Package lane adds a second way for messages beside a WebSocket, so that a lost packet does not freeze a game.
//
// On TCP, everything waits while a lost packet is sent again. A lane sends datagrams, and each repeats the messages
// that are not yet acknowledged, so the next datagram makes up for a lost one. Both ends number their messages. The
// owner of a [Conn] therefore still gets each message once and in order, whichever way it came.
//
// The socket stays. It takes text, messages too large for a datagram, and whatever the lane has not delivered in time.
//
// A game needs only the first two of these, and no name of this package.
//
//   - Give a server lanes: webtransport.Listen, and lobby.Options.Lanes.
//   - Let a Go client use them: webtransport.Dial, as client.Options.Lane.
//   - Without those packages: [Server.Wrap] and [Conn.Allow] at one end, and [Follow] at the other.
//   - Carry lanes on something else: [NewServer] and a [Dialer].
//
// Once a lane is allowed, binary messages whose first byte is from 32 to 47 are its own, so the owner must send none.
// "The datagram lane" in docs/protocol.md specifies them.
package lane
