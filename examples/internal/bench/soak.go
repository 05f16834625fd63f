//go:build linux

package bench

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/gridtick/gridtick/room/load"
)

// emptying covers the resume window of the bots that vanish at the end.
const emptying = 30 * time.Second

// firstRound ends enough seats to fill the server's record of why they ended.
const firstRound = 3 * time.Minute

// soak checks that churn leaves nothing behind. A short round comes first, to fill
// that record and what the runtime keeps of goroutines and sockets that it has once
// needed. What the long round adds to that would be a leak.
func (b *bench) soak(ctx context.Context) error {
	s, err := b.startServer(ctx, b.watchedZP2(100, 4))
	if err != nil {
		return err
	}
	defer s.stop()
	fmt.Print("\n## Soak: 400 bots with constant churn\n\n")
	fmt.Println("| After | Live heap, KiB | Goroutines | Descriptors | Rooms | Connections ended |\n| --- | --- | --- | --- | --- | --- |")
	var heap, goroutines []float64
	for _, length := range []time.Duration{0, firstRound, b.soakFor} {
		if err := b.churn(ctx, s, length); err != nil {
			return err
		}
		for range 2 { // the second collection empties the pools
			if _, err := s.get("/debug/pprof/threadcreate?gc=1&debug=1"); err != nil {
				return err
			}
		}
		m, err := s.metrics()
		if err != nil {
			return err
		}
		heap, goroutines = append(heap, m["go_memstats_heap_alloc_bytes"]/1024), append(goroutines, m["go_goroutines"])
		fmt.Printf("| %v | %.0f | %.0f | %.0f | %.0f | %.0f |\n", length, heap[len(heap)-1], m["go_goroutines"],
			m["process_open_fds"], sumOf(m, "gridtick_rooms"), sumOf(m, "gridtick_disconnects_total"))
	}
	fmt.Println()
	atMost("growth of the heap in the long round", heap[2]/heap[1], 1.1)
	atMost("goroutines more than at the start", goroutines[2]-goroutines[0], 0)
	return nil
}

func (b *bench) churn(ctx context.Context, s *server, length time.Duration) error {
	if length == 0 {
		return nil
	}
	bots, err := start(ctx, b.cores[1], b.loadCommand(100, 4, "-churn", "10s")(s.url, 0, length)...)
	if err != nil {
		return err
	}
	<-bots.done
	var report load.Report
	if err := bots.result(&report); err != nil {
		return err
	}
	if report.Errors > 0 {
		return fmt.Errorf("the bots met %d errors, last: %s", report.Errors, report.LastError)
	}
	time.Sleep(emptying)
	return nil
}

func sumOf(metrics map[string]float64, name string) (sum float64) {
	for series, value := range metrics {
		if strings.HasPrefix(series, name+"{") {
			sum += value
		}
	}
	return sum
}
