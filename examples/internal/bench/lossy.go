//go:build linux

package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"
)

// laneWithin is how soon a client on a lossy link should have its lane, and so the warm-up.
const laneWithin = 5 * time.Second

// lossy plays over a real link with a round trip of 100 ms, on the WebSocket alone and with lanes on offer.
func (b *bench) lossy(ctx context.Context) error {
	for _, level := range []struct{ lossPercent, mostStale, slowestAck float64 }{{0, 0, 0}, {2, 0.2, 160}, {5, 0.5, 180}} {
		fmt.Printf("\n## 2 rooms of 4, at 100 ms and %v%% loss each way\n\n", level.lossPercent)
		results, err := b.sideBySide(ctx, level.lossPercent)
		if err != nil {
			return err
		}
		printTable(os.Stdout, results)
		withLanes := results[1]
		atMost("corrections", float64(withLanes.samples[0].Corrections), 0)
		if level.lossPercent == 0 {
			atMost("lanes on a clean link", float64(withLanes.samples[0].Lanes), 0)
			continue
		}
		atMost("% stale", withLanes.median(stale), level.mostStale)
		atMost("median ack, ms", withLanes.median(ackP50), level.slowestAck)
		atMost("seconds until the last lane opened", withLanes.median(laneWait), laneWithin.Seconds())
	}
	return nil
}

// sideBySide has both play on one link at once. Their runs are one long measurement, since losses are few.
func (b *bench) sideBySide(ctx context.Context, lossPercent float64) ([]series, error) {
	l, err := b.openLink(ctx, 50*time.Millisecond, lossPercent)
	defer l.close()
	if err != nil {
		return nil, err
	}
	long := *b
	long.measure *= time.Duration(b.runs)
	results := []series{{name: "WebSocket"}, {name: "with -udp"}}
	failures := make([]error, len(results))
	var playing sync.WaitGroup
	for i, udp := range []string{"", serverAddress + ":0"} {
		here := b.zp2(2, 4, "-addr", serverAddress+":0", "-udp", udp)
		across := contest{server: inside(l.server, here.server), warmUp: laneWithin}
		across.bots = func(url string, warmUp, length time.Duration) []string {
			return inside(l.client, here.bots(url, warmUp, length))
		}
		playing.Go(func() {
			measured, err := long.play(ctx, across)
			results[i].samples = []sample{measured}
			failures[i] = err
		})
	}
	playing.Wait()
	return results, errors.Join(failures...)
}
