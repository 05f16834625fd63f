package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/gridtick/gridtick/transport/netsim"
)

const devUsage = `Usage: gridtick dev [flags] [PACKAGE] [-- flags of the game]

Runs the game, by default the package in this folder. When a Go file, a map or a file of the page changes beneath this
folder, it builds the game, restarts it and reloads the page. The game must take -addr. If it takes -state too, as that
of "gridtick new" does, matches go on through each restart.

`

var addrArg = regexp.MustCompile(`^--?addr(=|$)`)

// developer is one run of the dev command.
type developer struct {
	pkg     string
	scratch string
	vite    bool
	game    *gameServer
	pages   *pages
	log     io.Writer

	good      string // the last program that started, or ""
	pageStale bool   // Vite has yet to build the last change
}

func dev(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	var gameArgs []string
	if i := slices.Index(args, "--"); i >= 0 {
		gameArgs = args[i+1:]
		args = args[:i]
	}
	f := newFlags(devUsage, stderr)
	addr := f.String("addr", "localhost:8080", "`address` to listen on; \":8080\" lets a phone in")
	link := netsim.Flags(f)
	pkg, err := parseOperand(f, args)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(gameArgs, addrArg.MatchString) {
		return errors.New(`this command chooses the game's own address: put -addr before "--"`)
	}
	if _, _, err := net.SplitHostPort(*addr); err != nil {
		return fmt.Errorf("-addr %s is not an address: give one such as localhost:8080", *addr)
	}
	if err := needTool("go"); err != nil {
		return err
	}
	if sources, _ := filepath.Glob("*.go"); pkg == "" && len(sources) == 0 {
		return errors.New(`there is no Go file here: run this in a game's folder, or make one with "gridtick new DIR"`)
	}
	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		return fmt.Errorf("cannot listen (%w): stop what is using that address, or name another with -addr", err)
	}
	defer listener.Close()
	watcher, err := watchFolder(".")
	if err != nil {
		return err
	}
	defer watcher.Close()
	scratch, err := os.MkdirTemp("", "gridtick-dev-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	game, err := newGameServer(filepath.Join(scratch, "state"), gameArgs, stderr)
	if err != nil {
		return err
	}
	defer game.stop()

	configs, _ := filepath.Glob("vite.config.*") // the pattern is well formed
	d := &developer{pkg: cmp.Or(pkg, "."), scratch: scratch, vite: len(configs) > 0, game: game, pages: newPages(), log: stderr}
	d.pageStale = d.vite
	server := &http.Server{Handler: newProxy(game, d.pages, *link), ReadHeaderTimeout: time.Minute}
	defer server.Close()
	fmt.Fprintln(stderr, "gridtick: building")
	d.update(ctx, change{})
	go func() { _ = server.Serve(listener) }() // it ends with Close
	fmt.Fprintln(stdout, "Open", pageURL(listener))
	return d.follow(ctx, watcher)
}

func pageURL(listener net.Listener) string {
	address := listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d/", address.Port)
	}
	return "http://" + address.String() + "/"
}

func (d *developer) follow(ctx context.Context, w *watcher) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case changed := <-w.changes:
			d.update(ctx, changed)
		case <-d.game.exited:
			if ctx.Err() == nil {
				d.report(d.game.died())
			}
		}
	}
}

func (d *developer) update(ctx context.Context, changed change) {
	began := time.Now()
	d.pageStale = d.pageStale || d.vite && changed.page
	var pageErr error
	if d.pageStale {
		pageErr = runTool(ctx, ".", "npm", "run", "build")
		d.pageStale = pageErr != nil
	}
	// A page that does not compile must not hold up the server: its types may have to come from there.
	restarted, err := d.restart(ctx, changed.data)
	err = errors.Join(pageErr, err)
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		d.report(err)
		return
	}
	d.pages.show("", restarted || changed.page)
	fmt.Fprintf(d.log, "gridtick: up to date in %.1f s\n", time.Since(began).Seconds())
}

func (d *developer) report(problem error) {
	text := problem.Error()
	if d.game.running() {
		text += "\nThe last good build keeps running."
	}
	fmt.Fprintln(d.log, "gridtick:", text)
	d.pages.show(text, false)
}

// restart builds the game, and replaces the running one if it differs or must read its files again.
func (d *developer) restart(ctx context.Context, always bool) (restarted bool, err error) {
	program, err := build(ctx, d.pkg, d.scratch)
	if err != nil || program == d.good && d.game.running() && !always {
		return false, err
	}
	err = d.game.replace(ctx, program)
	spare := d.good
	if err == nil {
		d.good = program
	} else {
		spare = program
		if d.good != "" && d.good != program {
			err = errors.Join(err, d.game.replace(ctx, d.good))
		}
	}
	if spare != "" && spare != d.good {
		_ = os.Remove(spare) // or it goes with the scratch folder
	}
	return err == nil, err
}
