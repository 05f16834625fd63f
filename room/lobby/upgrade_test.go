package lobby_test

import (
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
)

// handshakeStatus sends a WebSocket handshake with the given Upgrade lines.
func handshakeStatus(t *testing.T, server *httptest.Server, upgrade []string) int {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header = http.Header{
		"Upgrade":               upgrade,
		"Connection":            {"Upgrade"},
		"Sec-Websocket-Version": {"13"},
		"Sec-Websocket-Key":     {"AAAAAAAAAAAAAAAAAAAAAA=="},
	}
	response, err := server.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode
}

func TestNoSpellingOfUpgradeSkipsTheAuthHook(t *testing.T) {
	rooms := room.NewManager(&room.Options{Logger: slog.New(slog.DiscardHandler)}, room.Kind{
		NewGame: func(*room.Room) (room.Game, error) { return nil, errors.New("nobody gets this far") },
	})
	server := httptest.NewServer(lobby.Handler(rooms, &lobby.Options{
		Auth: func(*http.Request) (room.Identity, error) { return room.Identity{}, errors.New("no") },
	}))
	defer server.Close()

	for _, c := range []struct {
		upgrade []string
		want    int
	}{
		{[]string{"websocket"}, http.StatusUnauthorized},
		{[]string{"WebSocket"}, http.StatusUnauthorized},
		{[]string{"websocket, h2c"}, http.StatusUnauthorized},
		{[]string{"h2c,\twebsocket"}, http.StatusUnauthorized},
		{[]string{"h2c", "websocket"}, http.StatusUnauthorized},
		{[]string{"websocket,"}, http.StatusUnauthorized},
		{[]string{"web\u017focket"}, http.StatusUnauthorized}, // the long s folds to s
		{[]string{"websocket/13"}, http.StatusUpgradeRequired},
		{nil, http.StatusUpgradeRequired},
	} {
		if got := handshakeStatus(t, server, c.upgrade); got != c.want {
			t.Errorf("Upgrade %q got status %d, want %d", c.upgrade, got, c.want)
		}
	}
}
