package client_test

import (
	"cmp"
	"crypto/sha1" //nolint:gosec // the WebSocket handshake prescribes it
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/transport"
)

// realClose returns what a real WebSocket reports for a close frame, given as
// "CODE TEXT". Code 1006 is a link that breaks with no frame.
func realClose(t *testing.T, frame string) error {
	t.Helper()
	digits, text, _ := strings.Cut(frame, " ")
	code, err := strconv.ParseUint(digits, 10, 16)
	must(t, err)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			t.Error(err)
			return
		}
		accept := sha1.Sum([]byte(r.Header.Get("Sec-WebSocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11")) //nolint:gosec // as above
		reply := fmt.Appendf(nil, "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"+
			"Sec-WebSocket-Accept: %s\r\n\r\n", base64.StdEncoding.EncodeToString(accept[:]))
		if code != 1006 {
			reply = append(reply, 0x88, byte(2+len(text)))
			reply = binary.BigEndian.AppendUint16(reply, uint16(code))
			reply = append(reply, text...)
		}
		_, _ = conn.Write(reply)
		_ = conn.Close()
	}))
	defer web.Close()

	conn, err := transport.Dial(t.Context(), web.URL, nil)
	must(t, err)
	for {
		if err := conn.Poll(func(transport.Message) bool { return true }); err != nil {
			return err
		}
		_ = transport.Wait(t.Context(), conn) // the next Poll reports an end
	}
}

// scriptedSocket is the client's end of a connection whose other end is a transcript.
type scriptedSocket struct {
	transport.Conn // the client needs no more than the methods below

	url       string
	protocols []string
	sent      []sentMessage

	mu     sync.Mutex
	inbox  []string
	ended  error
	silent bool
	wake   func()
}

type sentMessage struct {
	Type string
	ID   uint64
	Data map[string]any
}

func (s *scriptedSocket) say(messageType string, id uint64, data string) {
	fields := fmt.Sprintf(`"type":%q`, messageType)
	if id != 0 {
		fields += fmt.Sprintf(`,"id":%d`, id)
	}
	if data != "" {
		fields += `,"data":` + data
	}
	s.deliver("{" + fields + "}")
}

func (s *scriptedSocket) deliver(text string) {
	s.change(func() { s.inbox = append(s.inbox, text) })
}

func (s *scriptedSocket) end(err error) { s.change(func() { s.ended = cmp.Or(s.ended, err) }) }

func (s *scriptedSocket) silence() { s.silent = true }

// change alters the socket, and wakes the client if it has something to read.
func (s *scriptedSocket) change(alter func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	alter()
	if s.wake != nil && (len(s.inbox) > 0 || s.ended != nil) {
		s.wake()
	}
}

func (s *scriptedSocket) Notify(wake func()) { s.change(func() { s.wake = wake }) }

func (s *scriptedSocket) Poll(receive func(transport.Message) bool) error {
	s.mu.Lock()
	arrived := s.inbox
	ended := s.ended
	s.inbox = nil
	s.mu.Unlock()
	for _, text := range arrived {
		if !receive(transport.Message{Text: true, Data: []byte(text)}) {
			break
		}
	}
	return ended
}

func (s *scriptedSocket) Send(m transport.Message) error {
	var message sentMessage
	if err := json.Unmarshal(m.Data, &message); err != nil {
		return err
	}
	if message.Type != "ping" {
		s.sent = append(s.sent, message)
	} else if !s.silent {
		s.say("pong", 0, "")
	}
	return nil
}

func (s *scriptedSocket) Flush() error { return nil }

func (s *scriptedSocket) Close(why transport.Reason) { s.end(why) }
