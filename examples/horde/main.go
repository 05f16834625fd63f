// Horde is a co-operative zombie shooter for one to four browsers. It predicts with its Go step compiled to
// WebAssembly, judges shots as the shooter saw them, and sends nobody what walls hide.
package main

import (
	"embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"time"

	"github.com/gridtick/gridtick/examples/horde/internal/game"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/room/webclient"
	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/netsim"
)

//go:embed web
var files embed.FS

type settings struct {
	addr   string
	lag    time.Duration
	state  string
	record string
	replay string
}

func main() {
	var s settings
	flag.StringVar(&s.addr, "addr", ":8080", "`address` to listen on")
	flag.DurationVar(&s.lag, "lag", 0, "round trip to add to every connection, such as 150ms")
	flag.StringVar(&s.state, "state", "", "`folder` to keep the games in, so that they outlive a restart")
	flag.StringVar(&s.record, "record", "", "`folder` to record every game in")
	flag.StringVar(&s.replay, "replay", "", "a recorded `file` for the page to show in place of the game")
	flag.Parse()
	if err := run(s, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "horde:", err)
		os.Exit(1)
	}
}

func run(s settings, args []string) error {
	switch {
	case len(args) > 0:
		return fmt.Errorf("unexpected %q: horde takes only flags", args[0])
	case s.lag < 0:
		return errors.New("-lag must not be negative")
	case s.record != "" && s.replay != "":
		return errors.New("give -record or -replay, not both")
	case s.record != "":
		if err := os.MkdirAll(s.record, 0o777); err != nil {
			return fmt.Errorf("-record: %w", err)
		}
	}
	level, err := game.Depot()
	if err != nil {
		return err
	}
	var kept room.Options
	if s.state != "" {
		folder, err := store.OpenFolder(s.state)
		if err != nil {
			return fmt.Errorf("-state: %w", err)
		}
		defer folder.Close()
		kept.Store = folder
	}
	rooms := room.NewManager(&kept, game.Kind(level, s.record))

	page, _ := fs.Sub(files, "web") // fails only for an invalid name
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(page))
	mux.Handle("/gridtick/", webclient.Handler())
	if s.replay != "" {
		err = showReplay(mux, s.replay)
	} else {
		var step http.Handler
		if step, err = stepProgram(); err == nil {
			mux.Handle("/step/", step)
		}
	}
	if err != nil {
		return err
	}
	mux.Handle("/ws", lobby.Handler(rooms, withLag(s.lag)))
	return lobby.Server{Addr: s.addr, Handler: mux, Rooms: rooms}.Run()
}

func withLag(roundTrip time.Duration) *lobby.Options {
	if roundTrip == 0 {
		return nil
	}
	return &lobby.Options{Wrap: func(conn transport.Conn) transport.Conn {
		return netsim.Wrap(conn, netsim.Options{Latency: roundTrip / 2})
	}}
}
