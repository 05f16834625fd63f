// Gridtick starts, develops, types and loads games.
//
//	gridtick new DIR      make a small game, ready for "go run ."
//	gridtick dev          run the game in this folder, and restart it on each change
//	gridtick types URL    print TypeScript declarations for a running game
//	gridtick load         fill a running game with bots
//
// Each takes -h.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/gridtick/gridtick/room/load"
)

const usage = `Usage:
  gridtick new DIR      make a small game, ready for "go run ."
  gridtick dev          run the game in this folder, and restart it on each change
  gridtick types URL    print TypeScript declarations for a running game
  gridtick load         fill a running game with bots

Each takes -h.
`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "gridtick:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	if len(args) == 0 {
		fmt.Fprint(stderr, usage)
		return errors.New("name a command")
	}
	switch args[0] {
	case "new":
		return newGame(ctx, args[1:], stdout, stderr)
	case "dev":
		return dev(ctx, args[1:], stdout, stderr)
	case "types":
		return types(ctx, args[1:], stdout, stderr)
	case "load":
		return load.Command(ctx, load.Game{}, args[1:], stdout, stderr)
	case "help", "-h", "-help", "--help":
		fmt.Fprint(stdout, usage)
		return nil
	}
	return fmt.Errorf("there is no command %q: use new, dev, types or load", args[0])
}

func newFlags(usage string, stderr io.Writer) *flag.FlagSet {
	f := flag.NewFlagSet("gridtick", flag.ContinueOnError)
	f.SetOutput(stderr)
	f.Usage = func() {
		fmt.Fprint(stderr, usage)
		f.PrintDefaults()
	}
	return f
}

// parseOperand parses flags that stand before or after at most one operand, and returns that or "".
func parseOperand(f *flag.FlagSet, args []string) (string, error) {
	err := f.Parse(args)
	if err != nil || f.NArg() == 0 {
		return "", err
	}
	operand := f.Arg(0)
	err = f.Parse(f.Args()[1:])
	if err == nil && f.NArg() > 0 {
		err = fmt.Errorf("unexpected %q: see -h", f.Arg(0))
	}
	return operand, err
}
