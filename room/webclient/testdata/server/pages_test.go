package server

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/webclient"
	"github.com/gridtick/gridtick/transport"
)

// lobbyPage connects, and writes down what it hears.
const lobbyPage = `<!doctype html><title>lobby</title><script type="module">
import { connect } from "/gridtick/index.js";
window.heard = [];
addEventListener("pageshow", (event) => event.persisted && heard.push("restored"));
const client = await connect("/ws");
const follow = (room) => room?.on("left", (reason) => heard.push("left " + reason));
follow(client.room);
client.on("room", follow);
client.on("connection", (state) => heard.push(state));
window.client = client;
</script>`

// TestPages prints a loopback URL and serves the library there, with pages for
// the browser tests, until its input closes.
func TestPages(t *testing.T) {
	brief := newRooms().Kinds()[1]
	brief.Name = "brief"
	brief.ResumeWindow = time.Second
	patient := brief
	patient.Name = "patient"
	patient.ResumeWindow = time.Hour
	rooms := room.NewManager(nil, patient, brief)

	mux := http.NewServeMux()
	mux.Handle("/ws", lobby.Handler(rooms, nil))
	mux.Handle("/gridtick/", webclient.Handler())
	portal := transport.Options{Origins: []string{"null"}}
	mux.Handle("/portal/ws", lobby.Handler(rooms, &lobby.Options{Transport: portal}))
	mux.HandleFunc("/portal/gridtick/", func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*") // stands in for a library that is bundled with the page
		webclient.Handler().ServeHTTP(w, request)
	})
	mux.HandleFunc("/lobby/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, lobbyPage) })
	mux.HandleFunc("/blank", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html><title>blank</title>")
	})
	mux.HandleFunc("POST /ban-host/{room}", func(_ http.ResponseWriter, request *http.Request) {
		r := rooms.Room(request.PathValue("room"))
		_ = r.Post(func() { r.Host().Disconnect("cheating") })
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	fmt.Println(server.URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
	if err := rooms.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
}
