//go:build unix

package cluster

import (
	"cmp"
	"flag"
	"slices"
	"syscall"
	"testing"
	"time"
)

func TestARollingRestartDropsNobodyAndLosesNoInput(t *testing.T) {
	t.Parallel()
	f := startFleet(t, 3, serverSettings{Pace: "steady"})
	bots := startBots(t, "stepper", 4, 2, f.urls()...)
	for i, old := range f.servers {
		awaitPlay(t, bots)
		must(t, old.Signal(syscall.SIGTERM))
		f.restart(i)
		must(t, old.err)
	}
	awaitPlay(t, bots)
	awaitBots(t, "every bot has moved", bots, func(b *bot) bool { return b.resumes.Load() > 0 })
}

var movedRooms = flag.Int("rooms", 100, "how many rooms BenchmarkMove moves")

// BenchmarkMove stops a node that has 100 rooms of 4, at the default pace. It and
// the two others are processes; NATS and the bots are in this one.
func BenchmarkMove(b *testing.B) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL, syscall.SIGSTOP} {
		b.Run(signal.String(), func(b *testing.B) {
			for range b.N {
				measureMove(b, signal)
			}
		})
	}
}

func measureMove(b *testing.B, signal syscall.Signal) {
	rooms := *movedRooms
	f := startFleet(b, 1, serverSettings{Pace: "default"})
	hosts := startBots(b, "stepper", rooms, 1, f.urls()...)
	f.servers = append(f.servers, f.start("127.0.0.1:0"), f.start("127.0.0.1:0"))
	bots := slices.Clone(hosts)
	for _, host := range hosts { // the host knows only the leaving node's URL, and the guests were redirected
		for guest := range 3 {
			bots = append(bots, startBot(b, f.urls()[1+guest%2], "stepper", host.room))
		}
	}
	time.Sleep(2 * time.Second) // for a checkpoint with all of them
	for _, bot := range bots {
		bot.longest.Store(0)
	}
	time.Sleep(time.Second)
	b.ReportMetric(milliseconds(gaps(bots)[len(bots)-1]), "ms-longest-gap-before")

	began := time.Now()
	must(b, f.servers[0].Signal(signal))
	if signal != syscall.SIGTERM {
		for len(f.roomsOn(1))+len(f.roomsOn(2)) < rooms && time.Since(began) < patience {
			time.Sleep(50 * time.Millisecond)
		}
		b.ReportMetric(milliseconds(time.Since(began)), "ms-to-take-over-all")
		return
	}
	awaitBots(b, "every bot has moved", bots, func(bot *bot) bool { return bot.resumedAt.Load() != 0 })
	awaitPlay(b, bots)
	last := slices.MaxFunc(bots, func(x, y *bot) int { return cmp.Compare(x.resumedAt.Load(), y.resumedAt.Load()) })
	b.ReportMetric(milliseconds(time.Unix(0, last.resumedAt.Load()).Sub(began)), "ms-to-move-all")
	sorted := gaps(bots)
	b.ReportMetric(milliseconds(sorted[len(sorted)/2]), "ms-median-gap")
	b.ReportMetric(milliseconds(sorted[len(sorted)-1]), "ms-longest-gap")
}

// gaps returns each bot's longest time between two snapshots, sorted.
func gaps(bots []*bot) (longest []time.Duration) {
	for _, b := range bots {
		longest = append(longest, time.Duration(b.longest.Load()))
	}
	slices.Sort(longest)
	return longest
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
