// This game's players race for coins. The rules are in game.go, the map is level.tmx, and the page is in web/.
package main

import (
	"embed"
	"flag"
	"log"
	"net/http"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/gridmap/mapfile"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/room/webclient"
)

//go:embed level.tmx web
var files embed.FS

func main() {
	addr := flag.String("addr", ":8080", "`address` to listen on")
	state := flag.String("state", "", "a `folder` in which games outlive a restart")
	flag.Parse()

	var options room.Options
	if *state != "" {
		folder, err := store.OpenFolder(*state)
		if err != nil {
			log.Fatal(err)
		}
		options.Store = folder
	}
	rooms := room.NewManager(&options, newKind(mustOpenLevel()))

	http.Handle("/", webclient.Site(files, "web"))
	http.Handle("/ws", lobby.Handler(rooms, nil))
	server := lobby.Server{Addr: *addr, Rooms: rooms}
	if err := server.Run(); err != nil {
		log.Fatal(err)
	}
}

func mustOpenLevel() *gridmap.Map {
	level, err := mapfile.Open(files, "level.tmx", nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range level.Warnings {
		log.Print(warning)
	}
	return level.Map
}
