//go:build unix

package cluster

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"
	"time"
)

var (
	seeds     = flag.Int("seeds", 2, "how many seeds the simulation of faults runs")
	noFencing = flag.Bool("no-fencing", false, "let every write win in the simulation of faults, which must then fail")
)

// A seed fixes the faults, their victims and the pauses between them. The
// processes and NATS are real, so what each fault interrupts varies from run to run.
func TestKillsFreezesAndDrainsLoseNoSeatAndForkNoRoom(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			f := startFleet(t, 3, serverSettings{Pace: "brisk", Unfenced: *noFencing})
			bots := startBots(t, "ledger", 6, 2, f.urls()...)
			f.awaitEntries(bots)
			random := rand.New(rand.NewPCG(seed, seed))
			for _, first := range random.Perm(len(faults)) {
				f.strike(random, faults[first], faults[random.IntN(len(faults))])
				f.wantNoFork()
			}

			until(t, "each room runs on one node", func() bool {
				running := slices.Concat(f.roomsOn(0), f.roomsOn(1), f.roomsOn(2))
				return len(running) == 6 && !slices.ContainsFunc(bots, func(b *bot) bool { return !slices.Contains(running, b.room) })
			})
			f.awaitEntries(bots)
			awaitBots(t, "every bot is back", bots, func(b *bot) bool { return b.connected.Load() })
			f.wantNoFork()
		})
	}
}

func (f *fleet) wantNoFork() {
	f.t.Helper()
	if forks := f.forks(); len(forks) > 0 {
		f.t.Fatalf("two copies of a room wrote %d entries, such as %q", len(forks), forks[0])
	}
}

var faults = []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL, syscall.SIGSTOP}

// strike sends two signals, the second while rooms may be moving because of the
// first, and to the same node or another. After a while it mends both.
func (f *fleet) strike(random *rand.Rand, first, second syscall.Signal) {
	pause := func(most time.Duration) { time.Sleep(time.Duration(random.Int64N(int64(most)))) }
	victims := [2]int{random.IntN(len(f.servers)), random.IntN(len(f.servers))}
	f.t.Logf("%v for node %d, then %v for node %d", first, victims[0], second, victims[1])
	pause(500 * time.Millisecond)
	_ = f.servers[victims[0]].Signal(first)
	if first != syscall.SIGTERM && random.IntN(2) == 0 {
		time.Sleep(briskPace.lease) // the takeover begins about now
	}
	pause(60 * time.Millisecond)
	_ = f.servers[victims[1]].Signal(second) // the first may have ended it
	time.Sleep(briskPace.lease)
	pause(2 * time.Second)

	ending := map[int]bool{}
	for i, signal := range []syscall.Signal{first, second} {
		_ = f.servers[victims[i]].Signal(syscall.SIGCONT)
		ending[victims[i]] = ending[victims[i]] || signal != syscall.SIGSTOP
	}
	for i := range f.servers {
		if ending[i] {
			f.restart(i)
		}
	}
}

func TestAFrozenNodeStopsTheRoomsThatItLostAndOnlyTheFencingPreventsAFork(t *testing.T) {
	t.Parallel()
	for _, unfenced := range []bool{false, true} {
		t.Run(fmt.Sprint("unfenced ", unfenced), func(t *testing.T) {
			t.Parallel()
			f := startFleet(t, 1, serverSettings{Pace: "brisk", Unfenced: unfenced})
			bots := startBots(t, "ledger", 2, 1, f.urls()...)
			f.awaitEntries(bots)
			f.servers = append(f.servers, f.start("127.0.0.1:0"))
			must(t, f.servers[0].Signal(syscall.SIGSTOP))
			until(t, "the rooms are taken over", func() bool { return len(f.roomsOn(1)) == 2 })
			f.awaitEntries(bots)
			must(t, f.servers[0].Signal(syscall.SIGCONT))

			if unfenced {
				until(t, "the ledgers show the fork", func() bool { return len(f.forks()) > 0 })
				return
			}
			until(t, "it has stopped them", func() bool { return len(f.roomsOn(0)) == 0 })
			awaitBots(t, "its players are sent on", bots, func(b *bot) bool { return b.resumes.Load() > 0 })
			f.awaitEntries(bots)
			f.wantNoFork()
		})
	}
}

func TestADeadNodesRoomsAreSpreadOverTheOthers(t *testing.T) {
	t.Parallel()
	f := startFleet(t, 1, serverSettings{Pace: "brisk"})
	bots := startBots(t, "ledger", 8, 1, f.urls()...)
	f.awaitEntries(bots)
	f.servers = append(f.servers, f.start("127.0.0.1:0"), f.start("127.0.0.1:0"))
	must(t, f.servers[0].Kill())
	until(t, "the rooms are taken over", func() bool { return len(f.roomsOn(1))+len(f.roomsOn(2)) == 8 })
	if taken := len(f.roomsOn(1)); taken == 0 || taken == 8 {
		t.Errorf("one node took all the rooms")
	}
	f.restart(0) // it is the only URL that the bots know
	awaitBots(t, "every bot is back", bots, func(b *bot) bool { return b.resumes.Load() > 0 })
}
