//go:build linux

package bench

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

type bench struct {
	runs            int
	warmUp, measure time.Duration
	soakFor         time.Duration
	node            string
	profile         string // where quick writes its CPU profile
	peerDir         string // where Colyseus is installed; "" until it is needed
	dir             string // binaries and maps
	cores           [2]string
	chart           chart
}

var workloads = map[string]func(*bench, context.Context) error{
	"a": (*bench).smallRooms, "b": (*bench).largeRoom, "paths": (*bench).paths, "rooms": (*bench).manyRooms,
	"world": (*bench).world, "crowd": (*bench).crowd, "idle": (*bench).idle, "soak": (*bench).soak,
	"quick": (*bench).quick, "checkpoints": (*bench).checkpoints, "lossy": (*bench).lossy,
}

// Main is the whole of the benchmark's command.
func Main(game Game) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, game)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, game Game) error {
	b := &bench{}
	flag.IntVar(&b.runs, "runs", 3, "how often to repeat each measurement")
	flag.DurationVar(&b.warmUp, "warm-up", 8*time.Second, "how long Colyseus plays before it is measured; Go gets a quarter")
	flag.DurationVar(&b.measure, "for", 10*time.Second, "how long each measurement is")
	flag.DurationVar(&b.soakFor, "soak-for", 10*time.Minute, "how long the soak is")
	flag.StringVar(&b.node, "node", "node", "Node 22 or later")
	flag.StringVar(&b.profile, "profile", "zp2.prof", "the `file` for the CPU profile of the workload quick")
	chartFile := flag.String("chart", "", "write the CPU figures to this SVG `file`")
	role := flag.String("as", "", "for the benchmark's own child processes")
	flag.Parse()
	if *role != "" {
		return runChild(ctx, game, *role, flag.Args())
	}

	names := flag.Args()
	if len(names) == 1 && (names[0] == "quick" || names[0] == "checkpoints") {
		b.shorten()
	}
	if len(names) == 0 {
		names = []string{"a", "b", "paths", "rooms", "world", "crowd", "idle"}
	}
	if i := slices.IndexFunc(names, func(name string) bool { return workloads[name] == nil }); i >= 0 {
		return fmt.Errorf("there is no workload %q", names[i])
	}
	if b.runs < 1 || b.measure < time.Second {
		return fmt.Errorf("it takes at least one run of a second, not %d of %v", b.runs, b.measure)
	}
	var err error
	b.dir, err = os.MkdirTemp("", "zp2-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if err := b.prepare(ctx); err != nil {
		return err
	}
	for _, name := range names {
		if err := workloads[name](b, ctx); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if *chartFile != "" {
		return os.WriteFile(*chartFile, b.chart.svg(), 0o644)
	}
	return nil
}

// shorten makes one brief run the default, where no flag says otherwise.
func (b *bench) shorten() {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	if !given["runs"] {
		b.runs = 1
	}
	if !given["for"] {
		b.measure = 5 * time.Second
	}
}
