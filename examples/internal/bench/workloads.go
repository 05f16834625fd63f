//go:build linux

package bench

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const tickMilliseconds = 1000.0 / 30

// entrant is one row of a table.
type entrant struct {
	name    string
	measure func() (sample, error)
}

func (b *bench) onSockets(ctx context.Context, name string, c contest) entrant {
	return entrant{name, func() (sample, error) { return b.play(ctx, c) }}
}

func (b *bench) inMemory(ctx context.Context, name string, rooms, players, side int) entrant {
	return b.inChild(ctx, name, child("memory", rooms, players, side, int64(b.warmUp/4), int64(b.measure)))
}

// inChild is an entrant that has both cores, and measures itself.
func (b *bench) inChild(ctx context.Context, name string, words []string) entrant {
	return entrant{name, func() (result sample, err error) {
		p, err := start(ctx, b.cores[0]+","+b.cores[1], words...)
		if err != nil {
			return result, err
		}
		defer p.stop()
		err = p.result(&result)
		return result, err
	}}
}

// compare measures the entrants in turn, again and again, so that a change in
// the machine's speed falls on all of them.
func (b *bench) compare(title string, entrants ...entrant) ([]series, error) {
	fmt.Printf("\n## %s\n\n", title)
	results := make([]series, len(entrants))
	for run := range b.runs {
		for i, e := range entrants {
			fmt.Fprintf(os.Stderr, "run %d of %d: %s\n", run+1, b.runs, e.name)
			s, err := e.measure()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", e.name, err)
			}
			results[i].name, results[i].samples = e.name, append(results[i].samples, s)
		}
	}
	printTable(os.Stdout, results)
	return results, nil
}

// againstColyseus returns gridtick's results, then Colyseus', and then those of the others.
func (b *bench) againstColyseus(ctx context.Context, title string, rooms, players int, flags []string, others ...entrant) ([]series, error) {
	colyseus, err := b.colyseus(ctx, rooms, players)
	if err != nil {
		return nil, err
	}
	entrants := []entrant{b.onSockets(ctx, "gridtick", b.zp2(rooms, players, flags...)), b.onSockets(ctx, "Colyseus", colyseus)}
	results, err := b.compare(title, append(entrants, others...)...)
	b.chart.add(title, results)
	return results, err
}

// quick is for those who tune the server: A against the floor alone, and a profile.
func (b *bench) quick(ctx context.Context) error {
	floor, err := b.floor(ctx)
	if err != nil {
		return err
	}
	profiled := b.watchedZP2(100, 4)
	profiled.profile = b.profile
	results, err := b.compare("100 rooms of 4", b.onSockets(ctx, "gridtick", profiled), floor)
	if err != nil {
		return err
	}
	againstFloor(results[0], results[1])
	fmt.Printf("- the server's profile: go tool pprof -top %s\n", b.profile)
	return nil
}

// checkpoints is A with and without a store, in a folder beside the system's temporary files.
func (b *bench) checkpoints(ctx context.Context) error {
	saving := func() (sample, error) {
		dir, err := os.MkdirTemp(b.dir, "state") // so that no run restores another's rooms
		if err != nil {
			return sample{}, err
		}
		return b.play(ctx, b.zp2(100, 4, "-state", dir))
	}
	plain := b.onSockets(ctx, "no store", b.zp2(100, 4))
	results, err := b.compare("100 rooms of 4", plain, entrant{"checkpoints", saving})
	if err != nil {
		return err
	}
	atMost("CPU with checkpoints over without", results[1].median(cpu)/results[0].median(cpu), 1.1)
	return nil
}

func againstFloor(ours, floor series) {
	atMost("our CPU over the floor", ours.median(cpu)/floor.median(cpu), 1.6)
}

func (b *bench) smallRooms(ctx context.Context) error {
	var others []entrant
	floor, err := b.floor(ctx)
	if err == nil {
		others = append(others, floor)
	} else {
		fmt.Fprintln(os.Stderr, "going on without the floor:", err)
	}
	results, err := b.againstColyseus(ctx, "A: 100 rooms of 4", 100, 4, nil, others...)
	if err != nil {
		return err
	}
	ours, peer := results[0], results[1]
	if len(others) > 0 {
		againstFloor(ours, results[2])
	}
	atLeast("Colyseus' CPU over ours", peer.median(cpu)/ours.median(cpu), 2.5)
	atLeast("Colyseus' memory over ours", peer.median(memory)/ours.median(memory), 6)
	atMost("median acknowledgement, ms", ours.median(ackP50), tickMilliseconds)
	atMost("p99 acknowledgement, ms", ours.median(ackP99), 2*tickMilliseconds)
	return nil
}

func (b *bench) largeRoom(ctx context.Context) error {
	file := filepath.Join(b.dir, "world.txt")
	if err := os.WriteFile(file, []byte(strings.Join(worldRows(256, 300), "\n")), 0o644); err != nil {
		return err
	}
	flags := []string{"-map", file, "-max-players", "300", "-view", "16"}
	results, err := b.againstColyseus(ctx, "B: one room of 300", 1, 300, flags)
	if err == nil {
		atLeast("Colyseus' CPU over ours", results[1].median(cpu)/results[0].median(cpu), 3)
	}
	return err
}

func (b *bench) paths(ctx context.Context) error {
	portable, overTLS := b.zp2(100, 4), b.zp2(100, 4)
	portable.server, overTLS.server = child("portable-server"), child("tls-server")
	overTLS.bots = func(url string, warmUp, length time.Duration) []string {
		return child("tls-bots", url, 100, 4, int64(warmUp), int64(length))
	}
	const title = "A on other paths"
	results, err := b.compare(title,
		b.onSockets(ctx, "fast", b.zp2(100, 4)), b.onSockets(ctx, "TLS", overTLS), b.onSockets(ctx, "portable", portable))
	b.chart.add(title, results)
	return err
}

func (b *bench) manyRooms(ctx context.Context) error {
	results, err := b.compare("Ten times the rooms",
		b.onSockets(ctx, "25 on sockets", b.watchedZP2(25, 4)), b.onSockets(ctx, "250 on sockets", b.watchedZP2(250, 4)),
		b.inMemory(ctx, "250 in memory", 250, 4, 0), b.inMemory(ctx, "2,500 in memory", 2500, 4, 0),
		// 2,500 rooms and their bots can fill two cores. This pair leaves them room.
		b.inMemory(ctx, "200 in memory", 200, 4, 0), b.inMemory(ctx, "2,000 in memory", 2000, 4, 0))
	for i := 0; i < len(results); i += 2 {
		few, many := results[i], results[i+1]
		atMost("growth of cost per player to "+many.name, many.median(cpu)/few.median(cpu), 1.25)
		atMost("per cent of ticks overrun with "+many.name, many.median(overruns), 1)
	}
	return err
}

func (b *bench) world(ctx context.Context) error {
	side := func(players float64) int { return int(256 * math.Sqrt(players/300)) } // B's density
	results, err := b.compare("One room, in memory",
		b.inMemory(ctx, "500", 1, 500, side(500)), b.inMemory(ctx, "5,000", 1, 5000, side(5000)))
	if err == nil {
		atMost("growth of cost per player", results[1].median(cpu)/results[0].median(cpu), 1.5)
		atMost("tick with 5,000, ms", results[1].median(tick), tickMilliseconds)
	}
	return err
}

func (b *bench) crowd(ctx context.Context) error {
	results, err := b.compare("A crowd, in memory", b.inMemory(ctx, "500", 1, 500, 58))
	if err == nil {
		atMost("tick, ms", results[0].median(tick), tickMilliseconds/4)
	}
	return err
}

func (b *bench) idle(ctx context.Context) error {
	waiting := b.zp2(1000, 3)
	waiting.bots = b.loadCommand(1000, 3, "-wait")
	slower := *b
	slower.measure = 30 * time.Second // two rounds of heartbeats
	results, err := b.compare("1,000 waiting rooms of 3", slower.onSockets(ctx, "gridtick", waiting))
	if err == nil {
		atMost("per cent of a core", results[0].median(core), 2)
	}
	return err
}
