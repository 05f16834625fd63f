// Package netsim makes any [transport.Conn] behave like a bad network, in tests
// on a fake clock or in a running server.
//
//   - Add latency, jitter, loss, duplication and reordering: [Wrap], and [Conn.Set] to change them.
//   - Take those from a server's command line: [Flags].
//   - Hold traffic for a while, then deliver it together: [Conn.Stall].
//   - Break the link so that both ends know at once: [Conn.Cut].
//   - Break it silently: [Conn.Blackhole].
//
// Wrap one end only: it delays both directions. Like TCP, the connection turns
// loss and reordering into stalls. A datagram lane beside it shares its link,
// and there packets really are lost, repeated and reordered.
package netsim
