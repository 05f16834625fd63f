// Command worldbench has bots walk from zone to zone and pick up coins. It prints
// the share of ticks that overran, and fails if a save lacks a coin afterwards.
//
//	go run ./examples/internal/worldbench
//	.ci/with-postgres go run ./examples/internal/worldbench
//
// It uses the database of GRIDTICK_POSTGRES if that is set, which must be a scratch
// one, and otherwise a temporary SQLite file. The bots run in a second process, on loopback.
package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/room/store/sqlstore"
)

var (
	bots     = flag.Int("bots", 2000, "number of bots")
	zones    = flag.Int("zones", 20, "number of zones")
	tickRate = flag.Int("tick-rate", 10, "ticks per second")
	length   = flag.Duration("for", 20*time.Second, "how long to measure, once all bots are in")
	profile  = flag.String("profile", "", "write the server's CPU profile to this file")
	botsURL  = flag.String("url", "", "only run the bots, against this server, until standard input ends")
)

func main() {
	flag.Parse()
	run := measure
	if *botsURL != "" {
		run = runBots
	}
	err := run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
}

func measure(ctx context.Context) error {
	folder, err := os.MkdirTemp("", "worldbench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	saves, db, err := openStore(ctx, folder)
	if err != nil {
		return err
	}
	defer db.Close()

	g := newGame("bench-" + strings.ToLower(rand.Text()))
	rooms := room.NewManager(&room.Options{Store: saves, AllowOverload: true}, g.kind())
	url, err := serve(rooms)
	if err != nil {
		return err
	}
	stopBots, err := startBots(ctx, url)
	if err != nil {
		return err
	}
	err = errors.Join(watch(g, rooms), rooms.Shutdown(ctx), stopBots())
	return errors.Join(err, g.checkSaves(ctx, saves))
}

func openStore(ctx context.Context, folder string) (store.Store, *sql.DB, error) {
	driver, source, open := "sqlite", filepath.Join(folder, "world.db"), sqlstore.SQLite
	if url := os.Getenv("GRIDTICK_POSTGRES"); url != "" {
		driver, source, open = "pgx", url, sqlstore.PostgreSQL
	}
	fmt.Printf("%d bots in %d zones at %d Hz, on %s\n", *bots, *zones, *tickRate, driver)
	db, err := sql.Open(driver, source)
	if err != nil {
		return nil, nil, err
	}
	saves, err := open(ctx, db)
	return saves, db, err
}

func serve(rooms *room.Manager) (url string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	handler := lobby.Handler(rooms, &lobby.Options{
		Auth: func(r *http.Request) (room.Identity, error) { return room.Identity{ID: lobby.Token(r)}, nil },
	})
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	go server.Serve(listener) //nolint:errcheck // It ends with the process.
	return "ws://" + listener.Addr().String() + "/", nil
}

func startBots(ctx context.Context, url string) (stop func() error, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	child := exec.CommandContext(ctx, self, append([]string{"-url", url}, os.Args[1:]...)...)
	child.Stderr = os.Stderr
	input, err := child.StdinPipe()
	if err != nil {
		return nil, err
	}
	stop = func() error { return errors.Join(input.Close(), child.Wait()) }
	return stop, child.Start()
}

func watch(g *game, rooms *room.Manager) error {
	deadline := time.Now().Add(30 * time.Second)
	for g.playersSeen() < *bots {
		if time.Now().After(deadline) {
			return fmt.Errorf("only %d bots got in", g.playersSeen())
		}
		time.Sleep(100 * time.Millisecond)
	}
	if *profile != "" {
		file, err := os.Create(*profile)
		if err != nil {
			return err
		}
		defer file.Close()
		err = pprof.StartCPUProfile(file)
		if err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	g.takeDoorTimes()
	before := rooms.Stats()
	time.Sleep(*length)
	after := rooms.Stats()
	doors := g.takeDoorTimes()

	due := length.Seconds() * float64(*zones) * float64(*tickRate)
	overruns := after.Overruns - before.Overruns
	fmt.Printf("ticks: %.0f, of which %.2f%% overran or were skipped\n", due, 100*float64(overruns)/due)
	fmt.Printf("checkpoints: %.0f a second\n", float64(after.Checkpoints-before.Checkpoints)/length.Seconds())
	if len(doors) == 0 {
		return errors.New("no bot went through a door")
	}
	fmt.Printf("doors: %d, from Move to Join in %v (median), %v (99th percentile)\n",
		len(doors), doors[len(doors)/2].Round(time.Millisecond), doors[len(doors)*99/100].Round(time.Millisecond))
	fmt.Printf("connections at the end: %d\n", after.Connections)
	return nil
}
