// Command relay is the smallest multiplayer game: the server passes key presses
// on, and each client moves the squares.
package main

import (
	"embed"
	"flag"
	"io/fs"
	"log"
	"net/http"
	"unicode/utf8"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/webclient"
	"github.com/gridtick/gridtick/transport"
)

//go:embed web
var web embed.FS

func main() {
	addr := flag.String("addr", ":7070", "address to listen on")
	flag.Parse()
	server, err := newServer(*addr)
	if err == nil {
		err = server.Run()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func newServer(addr string) (lobby.Server, error) {
	rooms := room.NewManager(nil, room.Kind{NewGame: newRelay, Persistent: true, MaxPlayers: 1000, TickRate: 60})
	world, err := rooms.Create(room.Request{})
	if err != nil {
		return lobby.Server{}, err
	}
	// There are no credentials to misuse, and clients are often opened from a file.
	anyOrigin := &transport.Options{InsecureAllowAnyOrigin: true}
	upgrade := transport.Handler(func(conn transport.Conn, r *http.Request) {
		// An ID that has a seat takes it over. A refusal closes conn with the reason.
		who := room.Identity{ID: r.URL.Query().Get("userId"), Name: r.URL.Query().Get("userName")}
		_ = rooms.Join(conn, room.Request{Room: world.ID(), Identity: who})
	}, anyOrigin)

	page, err := fs.Sub(web, "web")
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(page))
	mux.Handle("/gridtick/", webclient.Handler())
	mux.HandleFunc("/websocket", func(w http.ResponseWriter, r *http.Request) {
		if id := r.URL.Query().Get("userId"); id == "" || len(id) > 128 || !utf8.ValidString(id) {
			http.Error(w, "userId is required: 1 to 128 bytes of UTF-8", http.StatusBadRequest)
			return
		}
		upgrade.ServeHTTP(w, r)
	})
	return lobby.Server{Addr: addr, Handler: mux, Rooms: rooms, Drain: -1}, err
}
