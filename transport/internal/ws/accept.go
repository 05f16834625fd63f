package ws

import (
	"bufio"
	"net"
	"net/http"

	"github.com/coder/websocket"

	"github.com/gridtick/gridtick/transport/internal/queue"
)

// ProtocolHeader names the subprotocols in a request, and the chosen one in the answer.
const ProtocolHeader = "Sec-Websocket-Protocol"

// Accept answers a handshake, with the subprotocol in w's [ProtocolHeader] if there
// is one, and returns the socket. Any other request gets an HTTP error. The caller
// must have checked the origin.
func (c *Codec) Accept(w http.ResponseWriter, r *http.Request) (net.Conn, error) {
	swapper := &hijackSwapper{ResponseWriter: w, in: c.In, fake: new(fakeSocket)}
	if canHijack(w) { // if not, the library says so before it has sent a status
		w = swapper
	}
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	c.server = true
	c.own = newLibraryConn(ws, swapper.fake)
	return swapper.socket, nil
}

func canHijack(w http.ResponseWriter) bool {
	switch w := w.(type) {
	case http.Hijacker:
		return true
	case interface{ Unwrap() http.ResponseWriter }:
		return canHijack(w.Unwrap())
	}
	return false
}

// hijackSwapper keeps the real socket, and gives the library the fake one.
type hijackSwapper struct {
	http.ResponseWriter
	in     *queue.Bytes
	fake   *fakeSocket
	socket net.Conn
}

func (h *hijackSwapper) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	// Gin holds the status back until it is asked for it.
	if gin, ok := h.ResponseWriter.(interface{ WriteHeaderNow() }); ok {
		gin.WriteHeaderNow()
	}
	socket, buffered, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	h.socket = socket
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	h.in.Write(early)
	return fakeResponse{h.fake}.Hijack()
}
