//go:build !js

package ws

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/coder/websocket"

	"github.com/gridtick/gridtick/transport/internal/queue"
)

const maxMessage = 1000

// result is all that can be seen of a connection that echoes what it receives.
type result struct {
	Received []string
	Sent     []string
	End      string
}

// describeEnd names an error, and gives the status to close with.
func describeEnd(err error) (string, int) {
	if closed, ok := errors.AsType[websocket.CloseError](err); ok {
		err = CloseError{int(closed.Code), closed.Reason}
	}
	if closed, ok := errors.AsType[CloseError](err); ok {
		return fmt.Sprintf("closed %d %q", closed.Status, closed.Text), 1000
	}
	switch {
	case err == nil, errors.Is(err, errNoInput):
		return "open", 1000
	case errors.Is(err, ErrTooLarge), errors.Is(err, websocket.ErrMessageTooBig):
		return "too large", 1009
	}
	return "broken", 1002
}

// describeFrames keeps only the status of a close frame, whose text is prose.
func describeFrames(data []byte) (frames []string) {
	for len(data) > 0 {
		h, _ := parseHeader(data)
		end := h.size + int(h.payload)
		payload := data[h.size:end]
		if h.masked {
			mask(payload, data[h.size-4:])
		}
		if h.opcode() == opClose {
			payload = payload[:min(2, len(payload))]
		}
		frames = append(frames, fmt.Sprintf("%x %t %x", h.first, h.masked, payload))
		data = data[end:]
	}
	return frames
}

// script is a peer that has sent everything already, and then falls silent.
type script struct {
	net.Conn
	input  io.Reader
	output bytes.Buffer
}

func (s *script) Read(p []byte) (int, error) {
	n, err := s.input.Read(p)
	if err != nil {
		return n, errNoInput
	}
	return n, nil
}

func (s *script) Write(p []byte) (int, error) { return s.output.Write(p) }
func (*script) Close() error                  { return nil }

// RoundTrip makes it the server of a Dial.
func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	proof := sha1.Sum([]byte(r.Header.Get("Sec-WebSocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"))
	return &http.Response{StatusCode: http.StatusSwitchingProtocols, Body: s, Header: http.Header{
		"Connection":           {"Upgrade"},
		"Upgrade":              {"websocket"},
		"Sec-Websocket-Accept": {base64.StdEncoding.EncodeToString(proof[:])},
	}}, nil
}

// hijackable makes a script the client of an Accept.
type hijackable struct {
	http.ResponseWriter
	peer *script
}

func (h hijackable) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return h.peer, bufio.NewReadWriter(bufio.NewReader(h.peer), bufio.NewWriter(h.peer)), nil
}

// runLibrary uses coder/websocket in the ordinary way.
func runLibrary(t *testing.T, input []byte, server bool) result {
	peer := &script{input: bytes.NewReader(input)}
	var ws *websocket.Conn
	var err error
	if server {
		ws, err = websocket.Accept(hijackable{httptest.NewRecorder(), peer}, fakeRequest(), nil)
	} else {
		ws, _, err = websocket.Dial(t.Context(), "ws://game.test", &websocket.DialOptions{HTTPClient: &http.Client{Transport: peer}})
	}
	if err != nil {
		t.Fatal(err)
	}
	ws.SetReadLimit(maxMessage)
	var r result
	for {
		kind, data, err := ws.Read(t.Context())
		if err != nil {
			end, status := describeEnd(err)
			_ = ws.Close(websocket.StatusCode(status), "")
			r.End = end
			r.Sent = describeFrames(peer.output.Bytes())
			return r
		}
		r.Received = append(r.Received, fmt.Sprintf("%t %x", kind == websocket.MessageText, data))
		if err := ws.Write(t.Context(), kind, data); err != nil {
			t.Fatal(err)
		}
	}
}

// session feeds a Codec its input piece by piece.
type session struct {
	Codec
	input    []byte
	received []string
	err      error
}

func newSession(t *testing.T, input []byte, server bool) *session {
	s := &session{Codec: Codec{In: new(queue.Bytes), Out: new(queue.Bytes), MaxMessage: maxMessage}, input: input}
	var err error
	if server {
		_, err = s.Accept(hijackable{httptest.NewRecorder(), &script{}}, fakeRequest())
	} else {
		_, _, err = s.Dial(t.Context(), "ws://game.test", http.Client{Transport: &script{}}, nil, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	if server {
		s.UsePool()
	}
	return s
}

func (s *session) done() bool { return s.err != nil || len(s.input) == 0 }

func (s *session) feed(size int) {
	size = min(size, len(s.input))
	s.In.Write(s.input[:size])
	s.input = s.input[size:]
	for s.err == nil {
		kind, data, err := s.Decode()
		s.err = err
		if kind == Nothing {
			return
		}
		if kind != Control {
			s.received = append(s.received, fmt.Sprintf("%t %x", kind == Text, data))
			s.err = s.Encode(kind == Text, data)
		}
	}
}

func (s *session) finish() result {
	end, status := describeEnd(s.err)
	s.Close(status, "")
	return result{Received: s.received, Sent: describeFrames(s.Out.Peek()), End: end}
}

func runCodec(t *testing.T, input []byte, server bool, pieceSize int) result {
	s := newSession(t, input, server)
	for !s.done() {
		s.feed(pieceSize)
	}
	return s.finish()
}
