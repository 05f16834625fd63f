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
//
// # Fixed limits
//
// Beside [Limits], these hold for every socket:
//
//   - A quiet WebSocket peer is pinged after two thirds of IdleTimeout.
//   - A peer may send 50 pings and pongs a second.
//   - One Poll reads 64 KiB, or MaxMessage if that is larger.
//   - The kernel's send buffer is 64 KiB, so that a stalled peer is noticed. One
//     connection therefore carries about 128 KiB in a round trip.
//
// The time to read the HTTP request is your http.Server's: set its ReadHeaderTimeout.
//
// # Who is refused
//
// A request past MaxConnections gets HTTP 503, and one past MaxPerAddress 429.
// Behind proxies, the client is the last address in X-Forwarded-For that is not in
// TrustedProxies.
//
// A pattern in Origins matches in any letter case. One that cannot work, such as
// one with a path, is ignored with a warning. A request with two Origin headers,
// or a user name in one, is refused.
//
// # What is sent
//
// A server replaces invalid UTF-8 in the text that it sends. Even with
// [TCPOptions.MaxBurst], TCP can split a burst that is larger than a packet, or
// join bursts that the client is late to read.
package transport
