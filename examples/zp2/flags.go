package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/gridtick/gridtick/examples/zp2/internal/game"
	"github.com/gridtick/gridtick/transport/netsim"
	"github.com/gridtick/gridtick/transport/webtransport"
)

// settings holds the command line.
type settings struct {
	addr    string
	admin   string
	origins list
	three   string
	drain   time.Duration
	link    *netsim.Options

	udp   string
	lanes webtransport.Options

	maxConnections int
	maxPerAddress  int
	proxies        []netip.Prefix

	mapFile string
	solid   list
	also    list
	top     bool
	level   string
	mapsDir string

	maxPlayers int
	view       float64
	sendRate   int

	state  string
	record string
	replay string

	nats natsSettings
}

func (s *settings) flags() *flag.FlagSet {
	f := flag.NewFlagSet("zp2", flag.ContinueOnError)
	f.StringVar(&s.addr, "addr", ":8080", "`address` to listen on")
	f.StringVar(&s.admin, "admin", "", "private `address` for metrics, profiles and the inspector (default: off)")
	f.Var(&s.origins, "origin", "further page `origins` that may connect, such as https://*.example.com, or * for all")
	f.StringVar(&s.three, "three", "auto", "where Three.js comes from: auto, off or a `folder`")
	f.DurationVar(&s.drain, "drain", 10*time.Second, "how long running games get after SIGTERM")
	s.link = netsim.Flags(f)
	f.StringVar(&s.udp, "udp", "", "UDP `address` for the datagram lanes of players on lossy links (default: off)")
	f.BoolVar(&s.lanes.Always, "udp-always", false, "give every player a lane, also on a clean link")
	f.StringVar(&s.lanes.URL, "udp-url", "", "the https `URL` at which players reach -udp (default: its port on the page's host)")
	f.IntVar(&s.maxConnections, "max-connections", 10_000, "connections open at once")
	f.IntVar(&s.maxPerAddress, "max-per-address", 0, "connections open from one address (default: no limit)")
	f.Func("proxies", "`addresses` or networks whose X-Forwarded-For names the client", s.addProxies)
	f.StringVar(&s.mapFile, "map", "", "map `file`: Tiled, LDtk, Moving AI, ZP2 JSON or ASCII")
	f.Var(&s.solid, "solid", "the `layers` of -map that hold the walls")
	f.Var(&s.also, "also", "further `layers` of -map that are solid as a whole")
	f.BoolVar(&s.top, "top", false, "let the topmost tile of -map decide what is solid, as a bridge does")
	f.StringVar(&s.level, "level", "", "the `name` of the LDtk level in -map (default: the first)")
	f.StringVar(&s.mapsDir, "maps", "", "`folder` of ZP2 JSON maps for hosts to pick from")
	f.IntVar(&s.maxPlayers, "max-players", 4, "players in a room")
	f.Float64Var(&s.view, "view", 0, "how many `cells` far a player sees others (default: everything)")
	f.IntVar(&s.sendRate, "send-rate", game.TickRate, "`snapshots` a second for each player")
	f.StringVar(&s.state, "state", "", "`folder` to keep the rooms in, so that they outlive a restart")
	s.nats.register(f)
	f.StringVar(&s.record, "record", "", "`folder` to record every game in")
	f.StringVar(&s.replay, "replay", "", "a recorded `file` for the page to show in place of the lobby")
	return f
}

// parseFlags reads the command line. Asked for help, it writes that and returns flag.ErrHelp.
func parseFlags(args []string, help io.Writer) (*settings, error) {
	s := &settings{}
	f := s.flags()
	f.SetOutput(io.Discard) // a mistake gets one line, not the whole usage
	err := f.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(help, "Usage: zp2 [flags] [port]")
		f.SetOutput(help)
		f.PrintDefaults()
	}
	if err != nil {
		return nil, err
	}
	if f.NArg() > 0 {
		if !isPort(f.Arg(0)) || f.NArg() > 1 {
			return nil, fmt.Errorf("unexpected %q: the only argument is a port, after the flags", strings.Join(f.Args(), " "))
		}
		f.Visit(func(given *flag.Flag) {
			if given.Name == "addr" {
				err = errors.New("give -addr or a port, not both")
			}
		})
		s.addr = f.Arg(0)
	}
	if err != nil {
		return nil, err
	}
	if isPort(s.addr) {
		s.addr = ":" + s.addr
	}
	return s, s.check()
}

func (s *settings) check() error {
	switch {
	case s.maxPlayers < 1:
		return errors.New("-max-players must be at least 1")
	case s.view < 0 || math.IsNaN(s.view) || math.IsInf(s.view, 0):
		return errors.New("-view must be a number of cells, or 0 to see everything")
	case s.sendRate < 1 || s.sendRate > game.TickRate:
		return fmt.Errorf("-send-rate must be from 1 to the tick rate, %d", game.TickRate)
	case s.maxConnections < 1:
		return errors.New("-max-connections must be at least 1")
	case s.maxPerAddress < 0:
		return errors.New("-max-per-address must not be negative")
	case s.udp == "" && (s.lanes.Always || s.lanes.URL != ""):
		return errors.New("-udp-always and -udp-url need -udp")
	case s.drain < 0:
		return errors.New("-drain must not be negative")
	case s.mapFile == "" && (len(s.solid) > 0 || s.level != ""):
		return errors.New("-solid and -level need -map")
	case s.mapFile == "" && (len(s.also) > 0 || s.top):
		return errors.New("-also and -top need -map")
	}
	return nil
}

func (s *settings) addProxies(values string) error {
	for value := range strings.SplitSeq(values, ",") {
		value = strings.TrimSpace(value)
		network, err := netip.ParsePrefix(value)
		if address, notOne := netip.ParseAddr(value); notOne == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return fmt.Errorf("%q is not an IP address or a network such as 10.0.0.0/8", value)
		}
		s.proxies = append(s.proxies, network)
	}
	return nil
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}

// list is a flag that may be repeated, or hold several values between commas.
type list []string

func (l *list) String() string { return strings.Join(*l, ",") }

func (l *list) Set(values string) error {
	for value := range strings.SplitSeq(values, ",") {
		if value = strings.TrimSpace(value); value != "" {
			*l = append(*l, value)
		}
	}
	return nil
}
