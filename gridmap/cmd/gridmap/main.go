// Command gridmap inspects, converts and draws maps in any format that package
// mapfile opens.
//
//	gridmap info [-json] FILE
//	gridmap convert [-o OUT] FILE
//	gridmap png [-o OUT] [-scale N] FILE
//	gridmap path [-json] [-four] [-cost PROPERTY] [-size N] [-nearest] FILE X1 Y1 X2 Y2
//
// Run "gridmap help" for the flags that choose layers and levels. It exits with
// 1 if the map cannot be read or has no such path, and with 2 on wrong usage.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/gridtick/gridtick/gridmap/mapfile"
)

const usage = `gridmap reads Tiled, LDtk, Moving AI, ZP2 and ASCII maps.

Usage:
  gridmap info [-json] FILE                       size, walls, spawns and warnings
  gridmap convert [-o OUT] FILE                   write it as a ZP2 JSON map
  gridmap png [-o OUT] [-scale N] FILE            draw it, N pixels a cell
  gridmap path [-json] [-four] FILE X1 Y1 X2 Y2   the shortest path, in 8 or 4 directions

OUT may also follow FILE; without it the result goes to standard output.

Flags of path:
  -size N          for a body of N x N cells, placed by the top left one
  -nearest         if there is no path, go to the reachable cell closest to X2 Y2

Flags of every command, before or after FILE:
  -solid LAYER     a layer that holds the walls; may be repeated
  -also LAYER      a layer that is solid too, whichever rule applies; may be repeated
  -property NAME   the Tiled property that is true for solid tiles
  -top             the topmost tile that states that property decides, as a bridge does
  -level NAME      the LDtk level (default: the first)
  -value NAME      a solid LDtk IntGrid value, by name, group or number; may be repeated
  -cost PROPERTY   how many times as long a step into a cell takes (default: 1)
  -speed PROPERTY  how many times as fast it is, in place of -cost
  -edges           read one-way edges, such as oneway=down
`

const (
	exitFailure = 1
	exitUsage   = 2
)

// usageError is a mistake in the command line rather than in a map.
type usageError string

func (e usageError) Error() string { return string(e) }

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		fmt.Fprint(stderr, usage)
		return exitUsage
	}
	c := newCommand(args[0], stdout, stderr)
	var err error
	switch args[0] {
	case "info":
		err = c.info(args[1:])
	case "convert":
		err = c.convert(args[1:])
	case "png":
		err = c.png(args[1:])
	case "path":
		err = c.path(args[1:])
	case "help", "-h", "-help", "--help":
		err = flag.ErrHelp
	default:
		err = usageError(fmt.Sprintf("unknown command %q; start with info, convert, png or path", args[0]))
	}
	_, misused := errors.AsType[usageError](err)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stdout, usage)
	case misused:
		fmt.Fprintf(stderr, "gridmap: %v\nRun \"gridmap help\" for usage.\n", err)
		return exitUsage
	case err != nil:
		fmt.Fprintf(stderr, "gridmap: %v\n", err)
		return exitFailure
	}
	return 0
}

// command holds what all commands share.
type command struct {
	flags          *flag.FlagSet
	options        mapfile.Options
	stdout, stderr io.Writer
}

func newCommand(name string, stdout, stderr io.Writer) *command {
	c := &command{flags: flag.NewFlagSet(name, flag.ContinueOnError), stdout: stdout, stderr: stderr}
	c.flags.SetOutput(io.Discard)
	c.flags.Func("solid", "", appendTo(&c.options.Solid))
	c.flags.Func("value", "", appendTo(&c.options.Values))
	c.flags.StringVar(&c.options.Property, "property", "", "")
	c.flags.Func("also", "", appendTo(&c.options.Also))
	c.flags.BoolVar(&c.options.Top, "top", false, "")
	c.flags.StringVar(&c.options.Cost, "cost", "", "")
	c.flags.StringVar(&c.options.Speed, "speed", "", "")
	c.flags.BoolVar(&c.options.Edges, "edges", false, "")
	c.flags.StringVar(&c.options.Level, "level", "", "")
	return c
}

func appendTo(list *[]string) func(string) error {
	return func(value string) error {
		*list = append(*list, value)
		return nil
	}
}

// parse takes flags from anywhere in args and returns the other arguments, of
// which there must be from least to most. Want describes them.
func (c *command) parse(args []string, least, most int, want string) ([]string, error) {
	var plain []string
	for len(args) > 0 {
		arg := args[0]
		if arg == "--" {
			plain = append(plain, args[1:]...)
			break
		}
		_, notNumber := strconv.ParseFloat(arg, 64)
		if len(arg) < 2 || arg[0] != '-' || notNumber == nil {
			plain = append(plain, arg)
			args = args[1:]
			continue
		}
		// One flag at a time, or package flag would take a negative number for one.
		taken := 1
		if len(args) > 1 && c.needsValue(arg) {
			taken = 2
		}
		err := c.flags.Parse(args[:taken])
		if errors.Is(err, flag.ErrHelp) {
			return nil, err
		}
		if err != nil {
			return nil, usageError(err.Error())
		}
		args = args[taken:]
	}
	if len(plain) < least || len(plain) > most {
		return nil, usageError(fmt.Sprintf("%s takes %s, but was given %q", c.flags.Name(), want, plain))
	}
	return plain, nil
}

func (c *command) needsValue(arg string) bool {
	known := c.flags.Lookup(strings.TrimLeft(arg, "-"))
	if known == nil {
		return false
	}
	_, isSwitch := known.Value.(interface{ IsBoolFlag() bool })
	return !isSwitch
}
