// Bomber is a game of bombs and crates for two to four players, with bots in the empty seats.
// Its page predicts with the Go step in internal/rules, compiled to WebAssembly.
package main

import (
	"context"
	"embed"
	"flag"
	"log"
	"net/http"

	"github.com/gridtick/gridtick/examples/bomber/internal/rules"
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/mapfile"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/room/webclient"
	"github.com/gridtick/gridtick/room/webclient/wasmbuild"
	"github.com/gridtick/gridtick/transport/netsim"
	"github.com/gridtick/gridtick/transport/webtransport"
)

const maxSide = 100

//go:embed web arena.txt
var files embed.FS

func main() {
	addr := flag.String("addr", ":8080", "`address` to listen on")
	udp := flag.String("udp", "", "UDP `address` for the datagram lanes of players on lossy links (default: off)")
	link := netsim.Flags(flag.CommandLine)
	bots := flag.Int("bots", 3, "the most bots to seat in a room")
	mapPath := flag.String("map", "", "an ASCII map `file`: # is a wall, P a player's start and 4 a crate")
	state := flag.String("state", "", "`folder` to keep the rooms in, so that they outlive a restart")
	flag.Parse()
	switch {
	case flag.NArg() > 0:
		log.Fatalf("unexpected %q: bomber takes only flags", flag.Arg(0))
	case *bots < 0:
		log.Fatal("-bots must not be negative")
	}
	var options room.Options
	if *state != "" {
		folder, err := store.OpenFolder(*state) // the process holds it until it ends
		if err != nil {
			log.Fatalf("-state: %v", err)
		}
		options.Store = folder
	}
	rooms := room.NewManager(&options, newKind(mustOpenLevel(*mapPath), *bots))
	lanes, err := webtransport.Listen(*udp, nil)
	if err != nil {
		log.Fatalf("-udp: %v", err)
	}

	log.Print("compiling the step to WebAssembly, which is slow only the first time")
	step, err := wasmbuild.Build(context.Background(), "./step")
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("/", webclient.Site(files, "web"))
	http.Handle("/step/", step)
	http.Handle("/ws", lobby.Handler(rooms, &lobby.Options{Wrap: link.Wrapper(), Lanes: lanes}))
	server := lobby.Server{Addr: *addr, Rooms: rooms}
	if err := server.Run(); err != nil {
		log.Fatal(err)
	}
}

// mustOpenLevel opens the map at a path, or the built-in one if the path is empty.
func mustOpenLevel(path string) *gridmap.Map {
	file, err := mapfile.Open(files, "arena.txt", nil)
	if path != "" {
		file, err = mapfile.OpenPath(path, nil)
	}
	if err != nil {
		log.Fatalf("-map %v", err)
	}
	for _, warning := range file.Warnings {
		log.Printf("-map %s: %s", path, warning)
	}
	level := file.Map
	level.Define(rules.Crate, gridmap.BlocksMovement)
	switch {
	case max(level.Width(), level.Height()) > maxSide:
		log.Fatalf("-map %s is too large for one screen: a side may have %d cells", path, maxSide)
	case gridmap.PointAt(level.Spawn(0)) == gridmap.PointAt(level.Spawn(1)):
		log.Fatalf("-map %s has no place for two players: mark their cells with P", path)
	}
	return level
}
