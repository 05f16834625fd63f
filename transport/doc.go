// Package transport carries whole messages over connections that never block, so
// that a game can read and write all its players from one goroutine at tick time.
//
//   - Use a connection: [Conn] and [Message]; [Wait] when there is no tick.
//   - Serve WebSocket: [Handler] and [Options]. For TLS, add [WrapListener].
//   - Connect to one, also from WebAssembly: [Dial].
//   - Speak framed TCP: [ServeTCP], [DialTCP] and [Framing].
//   - Test with no socket: [Pipe]. Package netsim adds lag, stalls and cuts.
//   - Bound what a peer can cost: [Limits], and [ClientAddress] for limits of your own.
//   - Learn why a connection ended: [Reason] and [ReasonOf].
//
// On Linux a socket has no goroutine: a tick costs it one read and one write, and
// allocates nothing. Elsewhere two goroutines move its bytes. Time comes from
// package time, so everything but real sockets works under testing/synctest.
package transport
