package main

import (
	"context"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/load"
	"github.com/gridtick/gridtick/room/match"
)

func TestLoadPlaysAGameFromItsSchemaAndAsksForRematches(t *testing.T) {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var mu sync.Mutex
	seen := map[string]bool{}
	inputs := map[*match.Match]int{}
	kind := heroKind(room.Kind{}, func(m *match.Match, in heroInput) {
		mu.Lock()
		defer mu.Unlock()
		for what, happened := range map[string]bool{
			"left": in.DX == -1, "right": in.DX == 1, "fire": in.Hands[1].Fire, "slot": in.Slot == 3,
			"aim nearby": math.Abs(in.AimX-500) <= 8, "rematch": len(inputs) > 1,
		} {
			if happened {
				seen[what] = true
			}
		}
		inputs[m]++
		if len(seen) == 6 {
			stop()
		} else if len(inputs) == 1 && inputs[m] == 100 {
			m.Room().End(nil)
		}
	})
	url := serve(t, room.NewManager(nil, kind), nil)

	out, progress, err := command(ctx, "load", "-url", url, "-for", "1h", "-json")

	var report load.Report
	if err != nil || json.Unmarshal([]byte(out), &report) != nil || !strings.Contains(progress, "READY") {
		t.Fatalf("%v with %q and %q", err, out, progress)
	}
	mu.Lock()
	defer mu.Unlock()
	if len(seen) != 6 || report.Players != 4 || report.UpBytesPerTick == 0 || report.TickPercent == 0 {
		t.Errorf("the server saw %v, and the report is %s", seen, out)
	}
}
