// Package ws runs coder/websocket, which expects to block on a socket, between two
// queues of bytes. It finds where frames end, and calls the library only on a whole
// message. That needs no goroutine, so any thread may own a connection. Only
// short frames bypass the library; see short.go.
//
// No other package imports the library. It was not made for this use, and these
// assumptions about it must hold after each upgrade. The tests check them.
//
//  1. It uses its net.Conn only during our calls, and starts no goroutine or timer
//     that outlives one. So a pair of queues can stand in for the socket.
//  2. Given the frames of one message, it reads them all and asks for no more.
//     It writes each message out before Write returns.
//  3. With compression off, it keeps nothing from one message to the next. So
//     server connections can share its Conns through a pool. One that has failed or
//     closed does keep something, and never returns to the pool.
//  4. Only a handshake makes a Conn. The pool's come from a made-up one.
//  5. Accept gets its socket from Hijack, and Dial from the response's Body, and
//     neither reads from it. That is where we swap the socket for the queues.
//  6. Accept leaves a Sec-WebSocket-Protocol header that is set already. We choose
//     the subprotocol ourselves, because the library ignores case and browsers do not.
package ws
