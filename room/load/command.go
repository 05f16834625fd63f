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

	"github.com/gridtick/gridtick/room/internal/visit"
)

const usage = `Fills a server with bots, and reports what they see. Load only a server of your own.
Progress goes to stderr, with the line READY once all are playing.

`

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
	f.Usage = func() {
		fmt.Fprint(stderr, usage)
		f.PrintDefaults()
	}
	address := f.String("url", "ws://127.0.0.1:8080/", "the game's page, or its lobby")
	f.IntVar(&o.Rooms, "rooms", 1, "how many rooms")
	f.IntVar(&o.Players, "players", 4, "players in each room")
	f.DurationVar(&o.For, "for", 10*time.Second, "how long to measure")
	f.DurationVar(&o.WarmUp, "warm-up", 0, "how long to play before measuring")
	f.DurationVar(&o.Churn, "churn", 0, "replace each room after about this long, and cut links at random")
	f.BoolVar(&o.Wait, "wait", false, "stay in the rooms without starting the games")
	most := f.Int("find", 0, "find how many rooms the server holds, from -rooms up to this `number`")
	asJSON := f.Bool("json", false, "print the result as one JSON object")
	o.visitor.AddFlags(f)
	if err := f.Parse(args); err != nil {
		return err
	}
	switch {
	case f.NArg() > 0:
		return fmt.Errorf("unexpected %q: name the server with -url", f.Arg(0))
	case o.Rooms < 1 || o.Players < 1 || o.For <= 0 || o.WarmUp < 0 || o.Churn < 0:
		return errors.New("-rooms, -players and -for must be above 0, and no time may be negative")
	case *most != 0 && (*most < o.Rooms || o.Wait || o.For < time.Second):
		return errors.New("-find needs running games to judge: make it at least -rooms, -for at least 1s, and leave out -wait")
	}
	o.Ready = func() { fmt.Fprintln(stderr, "READY") }
	o.Progress = func(r Report) { fmt.Fprintln(stderr, describe(r)) }

	var result capacity
	var err error
	o.URL, err = o.visitor.FindLobby(ctx, *address)
	if err == nil && *most > 0 {
		result, err = search(o.Rooms, *most, trials(ctx, o, stderr))
	} else if err == nil {
		result.Report, err = Run(ctx, o)
	}
	if err != nil && ctx.Err() == nil {
		err = visit.Explain(*address, err)
	}
	if err != nil {
		result.Errors++
		result.LastError = err.Error()
	}
	return result.print(stdout, *most > 0, *asJSON, err)
}

// print writes the result of a run or a search, and returns its last error.
func (c capacity) print(out io.Writer, searched, asJSON bool, failure error) error {
	var err error
	switch {
	case asJSON && searched:
		err = json.NewEncoder(out).Encode(c)
	case asJSON:
		err = json.NewEncoder(out).Encode(c.Report)
	case failure != nil:
	case searched:
		_, err = fmt.Fprintf(out, "%d rooms held; %s\n%s\n", c.Rooms, c.Limit, describe(c.Report))
	default:
		_, err = fmt.Fprintln(out, describe(c.Report)+overrun(c.Report))
	}
	if c.Errors > 0 {
		return errors.New(c.LastError)
	}
	return err
}

// overrun ends the report of a run in which games were played too slowly.
func overrun(r Report) string {
	if r.TickPercent == 0 || r.TickPercent >= leastTickPercent {
		return ""
	}
	return fmt.Sprintf("; the server ran only %.0f%% of its ticks", r.TickPercent)
}

func describe(r Report) string {
	return fmt.Sprintf("%d players, %.1f B down and %.1f B up a tick, ack p50 %.1f ms and p99 %.1f ms, "+
		"%.2f%% stale, %d lanes, %d corrections, %d errors",
		r.Players, r.DownBytesPerTick, r.UpBytesPerTick, r.AckP50, r.AckP99, r.StalePercent, r.Lanes, r.Corrections, r.Errors)
}
