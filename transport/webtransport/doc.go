// Package webtransport carries datagram lanes over WebTransport, which browsers speak. With it, a lost packet does not
// freeze a player's game. Package lane says how, and docs/lossy-links.md what to open in a firewall.
//
//   - Server: [Listen], and give the result to lobby.Options.Lanes.
//   - Go client: set client.Options.Lane to [Dial].
//   - Browser: nothing to do.
//
// It is the only package that imports QUIC, which adds about 3 MB to a program.
package webtransport
