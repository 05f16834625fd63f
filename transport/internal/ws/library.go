package ws

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/gridtick/gridtick/transport/internal/queue"
)

// libraryConn is a coder/websocket connection that is joined to no real socket.
type libraryConn struct {
	ws     *websocket.Conn
	socket *fakeSocket
}

func newLibraryConn(ws *websocket.Conn, socket *fakeSocket) *libraryConn {
	ws.SetReadLimit(-1) // Decode refuses a message before reading it
	return &libraryConn{ws, socket}
}

// pool serves accepted connections. A libraryConn for each would be out of the
// CPU's cache by the next tick, at a cost of a fifth of the server's time.
var pool = sync.Pool{New: func() any { return newPooledConn() }}

func newPooledConn() *libraryConn {
	socket := new(fakeSocket)
	ws, err := websocket.Accept(fakeResponse{socket}, fakeRequest(), nil)
	if err != nil {
		panic(err)
	}
	return newLibraryConn(ws, socket)
}

// readInPlace decodes the frames of one message of the given size, and leaves its
// data at their start. The data never overtakes the frames that it comes from.
func (l *libraryConn) readInPlace(frames []byte, size int) (Kind, error) {
	l.socket.in = frames
	kind, reader, err := l.ws.Reader(context.Background())
	filled := 0
	for err == nil {
		var n int
		n, err = reader.Read(frames[filled:])
		filled += n
	}
	l.socket.in = nil
	if err != io.EOF || filled != size { //nolint:errorlint // only a bare EOF ends a message
		return Nothing, err
	}
	if kind == websocket.MessageText {
		return Text, nil
	}
	return Binary, nil
}

// fakeSocket is the connection as the library sees it. It reads the frames that
// it was given, and writes to a queue.
type fakeSocket struct {
	in  []byte
	out *queue.Bytes
}

// errNoInput is not io.EOF, which the library would take for a message's end.
var errNoInput = errors.New("frame is incomplete")

func (s *fakeSocket) Read(p []byte) (int, error) {
	if len(s.in) == 0 {
		return 0, errNoInput
	}
	n := copy(p, s.in)
	s.in = s.in[n:]
	return n, nil
}

func (s *fakeSocket) Write(p []byte) (int, error) {
	s.out.Write(p)
	return len(p), nil
}

func (*fakeSocket) Close() error                     { return nil }
func (*fakeSocket) LocalAddr() net.Addr              { return &net.TCPAddr{} }
func (*fakeSocket) RemoteAddr() net.Addr             { return &net.TCPAddr{} }
func (*fakeSocket) SetDeadline(time.Time) error      { return nil }
func (*fakeSocket) SetReadDeadline(time.Time) error  { return nil }
func (*fakeSocket) SetWriteDeadline(time.Time) error { return nil }

func fakeRequest() *http.Request {
	return &http.Request{Method: http.MethodGet, ProtoMajor: 1, ProtoMinor: 1, Header: http.Header{
		"Connection":            {"Upgrade"},
		"Upgrade":               {"websocket"},
		"Sec-Websocket-Version": {"13"},
		"Sec-Websocket-Key":     {"AAAAAAAAAAAAAAAAAAAAAA=="},
	}}
}

// fakeResponse drops the answer to a handshake, and hands over a fakeSocket.
type fakeResponse struct{ socket *fakeSocket }

func (fakeResponse) Header() http.Header         { return http.Header{} }
func (fakeResponse) WriteHeader(int)             {}
func (fakeResponse) Write(p []byte) (int, error) { return len(p), nil }

func (r fakeResponse) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	// The queues do the buffering, and anything larger than this bypasses it.
	const size = 64
	return r.socket, bufio.NewReadWriter(bufio.NewReaderSize(r.socket, size), bufio.NewWriterSize(r.socket, size)), nil
}
