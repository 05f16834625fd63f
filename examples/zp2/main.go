// Zp2 serves ZP2, a top-down 3D game for browsers and plain JSON clients.
//
//	zp2 [flags] [port]
//
// Run it with -h for the flags, which docs/zp2.md explains.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/gridtick/gridtick/examples/zp2/internal/game"
	"github.com/gridtick/gridtick/examples/zp2/internal/three"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/lane"
	"github.com/gridtick/gridtick/transport/webtransport"
)

func main() {
	s, err := parseFlags(os.Args[1:], os.Stdout)
	if err == nil {
		err = run(s)
	}
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "zp2:", err)
		os.Exit(1)
	}
}

func run(s *settings) error {
	listener, err := net.Listen("tcp", s.addr)
	if err != nil {
		return fmt.Errorf("%w (choose another address with -addr)", err)
	}
	defer listener.Close()
	lanes, err := webtransport.Listen(s.udp, &s.lanes)
	if err != nil {
		return fmt.Errorf("-udp: %w", err)
	}
	defer lanes.Close()
	options, err := gameOptions(s)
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
	rooms := room.NewManager(&kept, game.Kind(options))
	stopAdmin, err := serveAdmin(s.admin, rooms)
	if err != nil {
		return err
	}
	defer stopAdmin()
	leaveCluster, err := s.nats.join(rooms, listener.Addr())
	if err != nil {
		return err
	}
	defer leaveCluster()
	threeJS, err := three.Open(s.three, npmManifest, slog.Default())
	if err != nil {
		return err
	}
	defer threeJS.Close()
	site := pages(threeJS)
	site.Handle("GET /invite", checkInvite(rooms))
	if err := setUpReplays(s, site); err != nil {
		return err
	}

	defer time.Sleep(s.link.Latency) // the last messages and the reason are still on their way
	return lobby.Server{
		Listener: listener,
		Handler:  lobby.Handler(rooms, lobbyOptions(s, site, lanes)),
		Rooms:    rooms,
		Drain:    cmp.Or(s.drain, -1), // to the server, zero means its default
	}.Run()
}

func lobbyOptions(s *settings, pages http.Handler, lanes *lane.Server) *lobby.Options {
	options := &lobby.Options{Pages: pages, Wrap: s.link.Wrapper(), Lanes: lanes, Transport: transport.Options{
		MaxConnections: s.maxConnections, MaxPerAddress: s.maxPerAddress, TrustedProxies: s.proxies,
	}}
	if slices.Contains(s.origins, "*") {
		options.Transport.InsecureAllowAnyOrigin = true
	} else {
		options.Transport.Origins = s.origins
	}
	return options
}
