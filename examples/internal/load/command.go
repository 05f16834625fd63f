package load

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	json "github.com/goccy/go-json"
)

// Main is the whole of a game's load command.
func Main(game Game) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := Command(ctx, game, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

// Command reads the flags in args, plays the load and prints the result.
func Command(ctx context.Context, game Game, args []string, stdout, stderr io.Writer) error {
	o := Options{Game: game}
	f := flag.NewFlagSet("load", flag.ContinueOnError)
	f.SetOutput(stderr)
	f.StringVar(&o.URL, "url", "ws://127.0.0.1:8080/", "the server")
	f.IntVar(&o.Rooms, "rooms", 1, "how many rooms")
	f.IntVar(&o.Players, "players", 4, "players in each room")
	f.DurationVar(&o.For, "for", 10*time.Second, "how long to measure")
	f.DurationVar(&o.WarmUp, "warm-up", 0, "how long to play before measuring")
	f.DurationVar(&o.Churn, "churn", 0, "replace each room after about this long, and cut links at random")
	f.BoolVar(&o.Wait, "wait", false, "stay in the rooms without starting the games")
	asJSON := f.Bool("json", false, "print the result as one JSON object")
	if err := f.Parse(args); err != nil {
		return err
	}
	if f.NArg() > 0 {
		return fmt.Errorf("unexpected %q: name the server with -url", f.Arg(0))
	}
	if o.Rooms < 1 || o.Players < 1 || o.For <= 0 || o.WarmUp < 0 || o.Churn < 0 {
		return errors.New("-rooms, -players and -for must be above 0, and no time may be negative")
	}
	o.Ready = func() { fmt.Fprintln(stderr, "READY") }
	o.Progress = func(r Report) { fmt.Fprintln(stderr, describe(r)) }

	report, err := Run(ctx, o)
	if err != nil {
		report.Errors++
		report.LastError = err.Error()
	}
	if *asJSON {
		if err := json.NewEncoder(stdout).Encode(report); err != nil {
			return err
		}
	} else if err == nil {
		fmt.Fprintln(stdout, describe(report))
	}
	if report.Errors > 0 {
		return errors.New(report.LastError)
	}
	return nil
}

func describe(r Report) string {
	return fmt.Sprintf("%d players, %.1f B down and %.1f B up a tick, ack p50 %.1f ms and p99 %.1f ms, "+
		"%.2f%% stale, %d lanes, %d corrections, %d errors",
		r.Players, r.DownBytesPerTick, r.UpBytesPerTick, r.AckP50, r.AckP99, r.StalePercent, r.Lanes, r.Corrections, r.Errors)
}
