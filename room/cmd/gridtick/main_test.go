package main

import (
	"context"
	"errors"
	"flag"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/match"
)

type heroInput struct {
	DX    float64 `net:"min=-1,max=1,bits=8"`
	AimX  float64
	Slot  int `net:"min=1,max=3"`
	Hands [2]struct{ Fire bool }
}

type hero struct {
	X, Y float64
	Gold int64
	Bag  []struct{ Count int } `net:"len=4"`
}

type note struct {
	Text string
}

// heroKind has one of each sort of declaration. It calls onInput with each input that the server runs.
func heroKind(kind room.Kind, onInput func(*match.Match, heroInput)) room.Kind {
	kind.NewGame = func(r *room.Room) (room.Game, error) {
		var running *match.Match
		step := func(_ *netcode.Context[*gridmap.Map], _ *hero, in heroInput) {
			if onInput != nil {
				onInput(running, in)
			}
		}
		return match.Simple(gridmap.MustRows("P."), func(*match.Player) hero { return hero{X: 500} }, step, &match.Options{
			Start:     func(m *match.Match) { running = m },
			Constants: struct{ Speed float64 }{5},
			Declare: []netcode.Declaration{
				netcode.NewKind[note](`a "sign"`),
				netcode.NewState[struct{ Round int }](),
				netcode.NewEvent[note]("said"),
				netcode.NewCommand[struct{ Item int }, note]("buy"),
				netcode.NewCommand[struct{}, struct{}]("wave"),
			},
		})(r)
	}
	return kind
}

// serve returns the address of a page, with a lobby at /ws.
func serve(t *testing.T, rooms *room.Manager, options *lobby.Options) string {
	mux := http.NewServeMux()
	mux.Handle("/ws", lobby.Handler(rooms, options))
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		_ = rooms.Shutdown(context.Background())
		server.Close()
	})
	return server.URL
}

func command(ctx context.Context, args ...string) (stdout, stderr string, err error) {
	var out, log strings.Builder
	err = run(ctx, args, &out, &log)
	return out.String(), log.String(), err
}

func TestEachCommandHasHelp(t *testing.T) {
	for name, aFlag := range map[string]string{"new": "-phaser", "dev": "-loss", "types": "-kind", "load": "-find"} {
		_, help, err := command(t.Context(), name, "-h")
		if !errors.Is(err, flag.ErrHelp) || !strings.Contains(help, aFlag) {
			t.Errorf("%s -h: %v with %q", name, err, help)
		}
	}
}

func TestAFailureIsOneSentenceThatSaysWhatToDo(t *testing.T) {
	page := httptest.NewServer(http.NotFoundHandler())
	defer page.Close()
	stopped := httptest.NewServer(http.NotFoundHandler())
	open := serve(t, room.NewManager(nil, heroKind(room.Kind{MinPlayers: 2, MaxPlayers: 3}, nil)), nil)
	locked := serve(t, room.NewManager(nil, heroKind(room.Kind{}, nil)), &lobby.Options{
		Auth: func(*http.Request) (room.Identity, error) { return room.Identity{}, errors.New("a stranger") },
	})
	broken := serve(t, room.NewManager(nil, room.Kind{
		AutoStart: true,
		NewGame:   func(*room.Room) (room.Game, error) { return nil, errors.New("no map") },
	}), nil)
	stopped.Close()
	t.Chdir(t.TempDir())
	t.Setenv("PATH", "")

	for want, args := range map[string][]string{
		"use new, dev, types or load": {"serve"},
		"name the running game":       {"types"},
		"give one such as":            {"types", "ftp://127.0.0.1/"},
		"start the game":              {"types", stopped.URL},
		"has no gridtick lobby":       {"load", "-url", page.URL},
		"its log says why":            {"types", broken},
		"add -guest":                  {"types", locked},
		"use -token":                  {"types", locked, "-guest"},
		"check -kind":                 {"types", "-kind", "chess", open},
		"lower -players":              {"load", "-url", open, "-players", "4"},
		"raise -players":              {"load", "-url", open, "-players", "1"},
		"at least -rooms":             {"load", "-url", open, "-rooms", "3", "-find", "2"},
		"not a clone":                 {"new", "game", "-library", "."},
		"put -addr before":            {"dev", "--", "-addr", "127.0.0.1:0"},
		"is not an address":           {"dev", "-addr", "8080"},
		"install Go":                  {"dev"},
	} {
		out, _, err := command(t.Context(), args...)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") || out != "" {
			t.Errorf("%v: got %v and %q, want %q", args, err, out, want)
		}
	}
}
