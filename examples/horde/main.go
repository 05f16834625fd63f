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

	"github.com/gridtick/gridtick/examples/horde/internal/game"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/room/webclient"
	"github.com/gridtick/gridtick/transport/netsim"
	"github.com/gridtick/gridtick/transport/webtransport"
)

//go:embed web
var files embed.FS

type settings struct {
	addr   string
	udp    string
	link   netsim.Options
	state  string
	record string
	replay string
}

func main() {
	var s settings
	flag.StringVar(&s.addr, "addr", ":8080", "`address` to listen on")
	flag.StringVar(&s.udp, "udp", "", "UDP `address` for the datagram lanes of players on lossy links (default: off)")
	link := netsim.Flags(flag.CommandLine)
	flag.StringVar(&s.state, "state", "", "`folder` to keep the games in, so that they outlive a restart")
	flag.StringVar(&s.record, "record", "", "`folder` to record every game in")
	flag.StringVar(&s.replay, "replay", "", "a recorded `file` for the page to show in place of the game")
	flag.Parse()
	s.link = *link
	if err := run(s, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "horde:", err)
		os.Exit(1)
	}
}

func run(s settings, args []string) error {
	switch {
	case len(args) > 0:
		return fmt.Errorf("unexpected %q: horde takes only flags", args[0])
	case s.record != "" && s.replay != "":
		return errors.New("give -record or -replay, not both")
	case s.record != "":
		if err := os.MkdirAll(s.record, 0o777); err != nil {
			return fmt.Errorf("-record: %w", err)
		}
	}
	lanes, err := webtransport.Listen(s.udp, nil)
	if err != nil {
		return fmt.Errorf("-udp: %w", err)
	}
	defer lanes.Close()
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
	mux.Handle("/ws", lobby.Handler(rooms, &lobby.Options{Wrap: s.link.Wrapper(), Lanes: lanes}))
	return lobby.Server{Addr: s.addr, Handler: mux, Rooms: rooms}.Run()
}
