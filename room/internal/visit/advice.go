package visit

import (
	"errors"
	"fmt"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/world"
	"github.com/gridtick/gridtick/transport"
)

var (
	errBadURL   = errors.New("bad URL")
	errNoServer = errors.New("no server")
	errNoLobby  = errors.New("no lobby")
	errNoGuest  = errors.New("no guest token")
)

// advice is in order of precedence. Each sentence follows the server's address.
var advice = []struct {
	cause    error
	sentence string
}{
	{errBadURL, "is not a game's address: give one such as http://localhost:8080/"},
	{errNoServer, "does not answer: start the game, and give the address that it prints"},
	{errNoLobby, "has no gridtick lobby, there or at /ws: give the URL that the game's page connects to"},
	{transport.RateLimited, "limits how fast one address may ask: raise its limits, or use fewer players"},
	{errNoGuest, "has no guests at /guest: use -token in place of -guest"},
	{lobby.Unauthorized, "wants to know who plays: add -guest, or a valid -token"},
	{world.NoIdentity, "keeps saves, so it must know who plays: add -guest, or a valid -token"},
	{room.Full, "has fewer seats in a room: lower -players"},
	{room.Started, "starts a game before all are seated, and takes no late joiners: lower -players"},
	{room.NotReady, "needs more players for a game: raise -players"},
	{room.TooManyRooms, "is at its limit of rooms: lower -rooms, or raise its MaxRooms"},
	{transport.TooManyConnections, "is at its limit of connections: use fewer players, or raise MaxConnections and MaxPerAddress"},
	{room.Overloaded, "has no time for another game: use fewer rooms, or try again later"},
	{room.Draining, "is shutting down: try again once it has restarted"},
	{room.GameFailed, "could not make the game: its log says why"},
	{room.GamePanic, "ran into a panic in the game: its log says where"},
}

func adviceFor(err error) string {
	for _, a := range advice {
		if errors.Is(err, a.cause) {
			return a.sentence
		}
	}
	return ""
}

// Explain turns a failed visit to address into one sentence that says what to do.
func Explain(address string, err error) error {
	sentence := adviceFor(err)
	switch {
	case sentence == "":
		sentence = "refused the visit: check -kind and -token, and read its log"
	case errors.Is(err, errBadURL), errors.Is(err, errNoServer), errors.Is(err, errNoGuest):
		return fmt.Errorf("%s %s", address, sentence)
	}
	return fmt.Errorf("%s %s (%w)", address, sentence, err)
}
