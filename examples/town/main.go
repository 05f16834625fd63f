// Town is a small shared world that lasts: a town, a house and a cave, joined by doors.
// The rules are in internal/game, and the page is in web/.
package main

import (
	"cmp"
	"context"
	"embed"
	"flag"
	"log"
	"net"
	"net/http"

	"github.com/gridtick/gridtick/examples/town/internal/game"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/account"
	"github.com/gridtick/gridtick/room/cluster"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/webclient"
	"github.com/gridtick/gridtick/transport/netsim"
)

//go:embed web
var files embed.FS

var (
	addr      = flag.String("addr", ":8080", "`address` to listen on")
	link      = netsim.Flags(flag.CommandLine)
	database  = flag.String("db", "town.db", "an SQLite `file`, or a postgres:// URL")
	mapFolder = flag.String("maps", "", "a `folder` of Tiled maps, one for each zone (default: the built-in ones)")
	natsURL   = flag.String("nats", "", "join a cluster through NATS at this `URL`; every node needs the same -db and -maps")
	publicURL = flag.String("public-url", "", "`URL` of this node in a cluster, such as ws://host:8080/ws (default: from -addr)")
)

func main() {
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatal("town takes only flags; see -help")
	}
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	maps, err := game.OpenMaps(*mapFolder)
	if err != nil {
		return err
	}
	kept, db, err := openStore(ctx, *database)
	if err != nil {
		return err
	}
	defer db.Close()
	guests, err := account.NewGuests(ctx, kept, nil)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		return err
	}
	rooms := room.NewManager(&room.Options{Store: kept}, game.Kind(maps))
	if *natsURL != "" {
		url := cmp.Or(*publicURL, cluster.LocalURL(listener.Addr(), "/ws"))
		node, err := cluster.Join(ctx, *natsURL, rooms, &cluster.Options{PublicURL: url})
		if err != nil {
			return err
		}
		defer node.Close()
	}

	http.Handle("/", webclient.Site(files, "web"))
	http.Handle("/art/", webclient.Files(maps.Art))
	http.Handle("/guest", guests)
	http.Handle("/ws", lobby.Handler(rooms, &lobby.Options{Auth: guests.Auth, Wrap: link.Wrapper()}))
	return lobby.Server{Listener: listener, Rooms: rooms}.Run()
}
