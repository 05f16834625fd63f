//go:build linux

package bench

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/load"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

// runChild plays the parts that zp2 and load have no flag for.
func runChild(ctx context.Context, game Game, role string, args []string) error {
	line := strings.Join(args, " ")
	var result any
	switch role {
	case "portable-server", "tls-server":
		serveVariant(ctx, game, role == "tls-server")
		return nil
	case "link":
		return forwardPackets(ctx, line)
	case "tls-bots":
		o := load.Options{Game: game.Bots, Ready: func() { fmt.Println("READY") }, Progress: func(load.Report) {}}
		_, err := fmt.Sscan(line, &o.URL, &o.Rooms, &o.Players, &o.WarmUp, &o.For)
		if err != nil {
			return err
		}
		o.HTTPClient = trustingClient()
		result, err = load.Run(ctx, o)
		if err != nil {
			return err
		}
	case "memory":
		w := memoryWorld{game: game}
		var warmUp, length time.Duration
		_, err := fmt.Sscan(line, &w.rooms, &w.players, &w.side, &warmUp, &length)
		if err != nil {
			return err
		}
		result, err = w.play(warmUp, length)
		if err != nil {
			return err
		}
	default:
		return fmt.Errorf("there is no role %q", role)
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}

// serveVariant serves ZP2's game over TLS, or on the portable path.
func serveVariant(ctx context.Context, game Game, overTLS bool) {
	rooms := room.NewManager(nil, game.Kind(nil, 0, 0))
	server := httptest.NewUnstartedServer(lobby.Handler(rooms, &lobby.Options{Transport: transport.Options{Portable: !overTLS}}))
	if overTLS {
		server.Listener = transport.WrapListener(server.Listener)
		server.StartTLS()
	} else {
		server.Start()
	}
	fmt.Printf("Open %s/\n", server.URL)
	<-ctx.Done()
}

// trustingClient accepts the certificate that every httptest server has.
func trustingClient() *http.Client {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	return server.Client()
}
