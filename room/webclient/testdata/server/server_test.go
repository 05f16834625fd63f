// Package server is the real Go server that the JavaScript tests play against. It is a
// test binary because only a test can use the fake clock of testing/synctest.
package server

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"testing/synctest"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/webclient/testdata/yard/kind"
	"github.com/gridtick/gridtick/transport"
)

const tickRate = 30

func newRooms() *room.Manager {
	newGame := match.New(level(), newRules, &match.Options{
		Constants: body,
		Rewind:    500 * time.Millisecond,
		Declare: []netcode.Declaration{
			players, props, crates, scores, shot, scored, place, shoveMe, setCell, harden, addScore, where, echo, finish, park, control, kept,
		},
	})
	logger := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	return room.NewManager(&room.Options{Logger: logger},
		room.Kind{Name: "open", NewGame: newGame, TickRate: tickRate, AutoStart: true, LateJoin: true},
		room.Kind{Name: "duel", NewGame: newGame, TickRate: tickRate, MaxPlayers: 2, MaxSpectators: 1},
		kind.Yard(nil),
		slowYard(),
	)
}

// TestListen prints a loopback URL and serves there, in real time, until its input closes.
func TestListen(t *testing.T) {
	rooms := newRooms()
	server := httptest.NewServer(lobby.Handler(rooms, &lobby.Options{
		Auth: func(r *http.Request) (room.Identity, error) {
			if lobby.Token(r) != "sesame ✓" {
				return room.Identity{}, errors.New("wrong token")
			}
			return room.Identity{}, nil
		},
	}))
	defer server.Close()
	fmt.Println(server.URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
	if err := rooms.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
}

type frame struct {
	Client int    `json:"client"`
	Text   bool   `json:"text"`
	Data   []byte `json:"data"`
}

// TestLockStep runs one tick for each line of input. A line holds the frames that have
// reached the server, and is answered with the frames that the server sent.
func TestLockStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rooms := newRooms()
		server := lobby.Handler(rooms, nil)
		clients := map[int]transport.Conn{}
		deliver := func(frames []frame, text bool) {
			for _, f := range frames {
				if clients[f.Client] == nil {
					serverEnd, clientEnd := transport.Pipe(&transport.PipeOptions{Protocol: lobby.Protocol})
					server.Serve(serverEnd, room.Identity{})
					clients[f.Client] = clientEnd
				}
				if f.Text == text {
					_ = clients[f.Client].Send(transport.Message{Text: text, Data: f.Data})
					_ = clients[f.Client].Flush()
				}
			}
		}

		start, in, out := time.Now(), json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
		sleepUntil := func(halfTicks int) {
			time.Sleep(time.Until(start.Add(time.Duration(halfTicks) * time.Second / (2 * tickRate))))
			synctest.Wait()
		}
		for tick := 0; ; tick++ {
			var arrived []frame
			if in.Decode(&arrived) != nil {
				break
			}
			// Text starts a room half-way through a step, so its ticks never race with the inputs.
			deliver(arrived, false)
			sleepUntil(2*tick + 1)
			deliver(arrived, true)
			sleepUntil(2*tick + 2)
			if err := out.Encode(collect(t, clients)); err != nil {
				t.Fatal(err)
			}
		}
		for _, conn := range clients {
			conn.Close(transport.Closed)
		}
		if err := rooms.Shutdown(t.Context()); err != nil {
			t.Fatal(err)
		}
	})
}

func collect(t *testing.T, clients map[int]transport.Conn) []frame {
	t.Helper()
	sent := []frame{}
	for id := range len(clients) {
		err := clients[id].Poll(func(m transport.Message) bool {
			sent = append(sent, frame{Client: id, Text: m.Text, Data: append([]byte{}, m.Data...)})
			return true
		})
		if err != nil {
			t.Fatalf("client %d was disconnected: %v", id, err)
		}
	}
	return sent
}

func slowYard() room.Kind {
	slow := kind.Yard(nil)
	slow.Name = "slow-yard"
	slow.SendRate = 10
	return slow
}
