package client_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/transport"
)

// The browser's client is held to the same transcripts. Their README explains the steps.
func TestTranscripts(t *testing.T) {
	transcripts := readTranscripts(t)
	closes := map[string]error{}
	for _, steps := range transcripts {
		for _, step := range steps {
			frame, isClose := strings.CutPrefix(step, "close ")
			if isClose && closes[frame] == nil {
				closes[frame] = realClose(t, frame)
			}
		}
	}
	for name := range transcripts {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := &stage{t: t, transcripts: transcripts, closes: closes, down: map[string]bool{}}
				s.play(name)
				s.expectNothingMore()
			})
		})
	}
}

func readTranscripts(t *testing.T) map[string][]string {
	t.Helper()
	files, err := filepath.Glob("../webclient/test/transcripts/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no transcripts were found: %v", err)
	}
	transcripts := map[string][]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		var name string
		for line := range strings.Lines(string(text)) {
			line = strings.TrimSpace(line)
			if strings.HasPrefix(line, "= ") {
				name = line[2:]
			} else if line != "" && line[0] != '#' {
				transcripts[name] = append(transcripts[name], line)
			}
		}
	}
	return transcripts
}

// stage is the client's surroundings.
type stage struct {
	t           *testing.T
	transcripts map[string][]string
	closes      map[string]error
	step        string

	client     *client.Client
	connecting chan dialResult // Dial blocks, so it runs on a goroutine of its own
	dialErr    error
	call       *client.Call
	page       *client.Page
	told       []string
	socket     *scriptedSocket
	lastID     uint64

	mu      sync.Mutex // the client dials on another goroutine
	down    map[string]bool
	sockets []*scriptedSocket
	seen    int // sockets that a dials step has taken
}

func (s *stage) play(name string) {
	if s.transcripts[name] == nil {
		s.t.Fatalf("no transcript is called %s", name)
	}
	for _, step := range s.transcripts[name] {
		s.step = name + ": " + step
		verb, rest, _ := strings.Cut(step, " ")
		s.perform(verb, rest)
		s.pass(0)
	}
}

func (s *stage) perform(verb, rest string) {
	word, tail, _ := strings.Cut(rest, " ")
	switch verb {
	case "after":
		s.play(rest)
	case "do":
		s.do(word, tail)
	case "result":
		s.result(transport.Reason(word))
	case "told":
		s.expect(s.told[:min(1, len(s.told))], []string{rest})
		s.told = s.told[1:]
	case "has":
		s.has(word, tail)
	case "dials":
		s.dials(word, tail)
	case "sends":
		s.sends(word, tail)
	case "gets":
		s.socket.say(word, 0, tail)
	case "answer":
		s.socket.say(word, s.lastID, tail)
	case "raw":
		s.socket.deliver(rest)
	case "close":
		s.socket.end(s.closes[rest])
	case "silent":
		s.socket.silence()
	case "down", "up":
		s.mu.Lock()
		s.down["ws://"+word+"/"] = verb == "down"
		s.mu.Unlock()
	case "wait":
		seconds, err := strconv.ParseFloat(word, 64)
		must(s.t, err)
		s.pass(time.Duration(seconds * float64(time.Second)))
	default:
		s.t.Fatalf("%s: no such step", s.step)
	}
}

func (s *stage) expect(got, want any) {
	if !reflect.DeepEqual(got, want) {
		s.t.Fatalf("%s: got %v, want %v", s.step, got, want)
	}
}

func (s *stage) decode(text string, into any) {
	if text != "" {
		must(s.t, json.Unmarshal([]byte(text), into))
	}
}

// pass lets the client work for that long, and then until it has nothing left to do.
func (s *stage) pass(d time.Duration) {
	if s.client == nil {
		time.Sleep(d)
	} else {
		_ = s.client.Sleep(s.t.Context(), d) // the transcript says whether it may close
	}
	for range 4 {
		synctest.Wait()
		select {
		case dialled := <-s.connecting:
			s.client = dialled.client
			s.dialErr = dialled.err
			s.connecting = nil
		default:
		}
		if s.client != nil {
			_ = s.client.Update()
		}
	}
}

func (s *stage) do(method, argument string) {
	var text string
	switch method {
	case "connect":
		s.connect(argument)
	case "quickMatch":
		s.call = s.client.QuickMatch(client.Request{})
	case "join":
		s.decode(argument, &text)
		s.call = s.client.Join(text, "")
	case "chat":
		s.decode(argument, &text)
		s.call = s.client.Chat(text)
	case "takeSeat":
		s.call = s.client.TakeSeat()
	case "leave":
		s.call = s.client.Leave()
	case "find":
		var query client.Query
		s.decode(argument, &query)
		s.page = s.client.Find(query)
		s.call = s.page.Call
	default:
		s.t.Fatalf("%s: no such method", s.step)
	}
}

type dialResult struct {
	client *client.Client
	err    error
}

func (s *stage) connect(argument string) {
	var given struct {
		BrowserKey      string
		RetryForSeconds int
	}
	s.decode(argument, &given)
	tell := func(words ...string) { s.told = append(s.told, strings.TrimSpace(strings.Join(words, " "))) }
	options := &client.Options{
		BrowserKey:   given.BrowserKey,
		RetryFor:     time.Duration(given.RetryForSeconds) * time.Second,
		Dial:         s.dial,
		OnConnection: func(state client.State, why transport.Reason) { tell(string(state), string(why)) },
		OnDraining:   func() { tell("draining") },
		OnRoom:       func(room *client.Room) { tell("room", room.ID) },
		OnMoved:      func(room *client.Room) { tell("moved", room.ID) },
		OnLeft:       func(why transport.Reason) { tell("left", string(why)) },
	}
	done := make(chan dialResult, 1)
	s.connecting = done
	go func() {
		c, err := client.Dial(s.t.Context(), "ws://home/", options)
		done <- dialResult{c, err}
	}()
	synctest.Wait()
}

func (s *stage) dial(_ context.Context, url string, opts *transport.DialOptions) (transport.Conn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.down[url] {
		return nil, errors.New("connection refused")
	}
	socket := &scriptedSocket{url: url, protocols: opts.Protocols}
	s.sockets = append(s.sockets, socket)
	return socket, nil
}

func (s *stage) result(want transport.Reason) {
	done := s.connecting == nil
	err := s.dialErr
	if s.call != nil {
		done = s.call.Done()
		err = s.call.Err()
	}
	if !done || (err == nil) != (want == "ok") || err != nil && !errors.Is(err, want) {
		s.t.Fatalf("%s: done is %v, with %v", s.step, done, err)
	}
}

func (s *stage) has(name, value string) {
	properties := map[string]any{
		"connection": s.client.Connection(),
		"draining":   s.client.Draining(),
		"leftReason": s.client.LeftReason(),
	}
	if s.page != nil {
		var rooms []any
		for _, r := range s.page.Rooms {
			rooms = append(rooms, map[string]any{"id": r.ID, "players": r.Players, "playing": r.Playing})
		}
		properties["page"] = map[string]any{"rooms": rooms, "total": s.page.Total, "next": s.page.Next}
	}
	encoded, err := json.Marshal(properties[name])
	must(s.t, err)
	var got, want any
	s.decode(string(encoded), &got)
	s.decode(value, &want)
	s.expect(got, want)
}

func (s *stage) dials(node, token string) {
	for waited := 0; waited < 60 && len(s.sockets) == s.seen; waited++ {
		s.pass(50 * time.Millisecond)
	}
	s.expect(len(s.sockets), s.seen+1)
	s.socket = s.sockets[s.seen]
	s.seen++
	s.expect(s.socket.url, "ws://"+node+"/")
	want := []string{"gridtick.v1"}
	if token != "" {
		want = append(want, "gridtick.seat."+token)
	}
	s.expect(s.socket.protocols, want)
}

func (s *stage) sends(messageType, fields string) {
	if len(s.socket.sent) == 0 {
		s.t.Fatalf("%s: nothing was sent", s.step)
	}
	message := s.socket.sent[0]
	s.socket.sent = s.socket.sent[1:]
	s.lastID = message.ID
	s.expect(message.Type, messageType)
	var want map[string]any
	s.decode(fields, &want)
	for name, value := range want {
		s.expect(message.Data[name], value)
	}
}

func (s *stage) expectNothingMore() {
	sentMore := slices.ContainsFunc(s.sockets, func(socket *scriptedSocket) bool { return len(socket.sent) > 0 })
	if len(s.told) > 0 || sentMore || len(s.sockets) > s.seen {
		s.t.Errorf("it also told %q, dialled %d times, or sent more (%v)", s.told, len(s.sockets)-s.seen, sentMore)
	}
}
