package main

import (
	"context"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/examples/zp2/internal/bots"
	"github.com/gridtick/gridtick/examples/zp2/internal/game"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/load"
	"github.com/gridtick/gridtick/room/lobby"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func serve(t *testing.T) (*room.Manager, string) {
	rooms := room.NewManager(nil, game.Kind(game.Options{}))
	server := httptest.NewServer(lobby.Handler(rooms, nil))
	t.Cleanup(func() {
		_ = rooms.Shutdown(context.Background())
		server.Close()
	})
	return rooms, server.URL
}

// loadUntil runs the command until the server is in the wanted state, so that
// no test depends on how fast the machine is.
func loadUntil(t *testing.T, done func(room.Stats) bool, args ...string) (result map[string]any, stderr string, err error) {
	rooms, url := serve(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		for ctx.Err() == nil && !done(rooms.Stats()) {
			time.Sleep(10 * time.Millisecond)
		}
		cancel()
	}()
	var out, progress strings.Builder
	err = load.Command(ctx, bots.Game, append(args, "-json", "-url", url), &out, &progress)
	if bad := json.Unmarshal([]byte(out.String()), &result); bad != nil {
		t.Fatalf("stdout is %q: %v", out.String(), err)
	}
	return result, progress.String(), err
}

func TestBotsPlayAndReportOneObject(t *testing.T) {
	result, stderr, err := loadUntil(t, func(s room.Stats) bool { return s.BytesIn > 8*60*8 }, "-rooms", "2", "-for", "1h")
	if err != nil || !strings.Contains(stderr, "READY\n") || result["players"] != 8.0 || result["errors"] != 0.0 {
		t.Fatalf("%v with %v and %q", err, result, stderr)
	}
	for _, name := range []string{"down_bytes_per_tick", "up_bytes_per_tick", "ack_ms_p50", "ack_ms_p99"} {
		if value, _ := result[name].(float64); value <= 0 {
			t.Errorf("%s is %v", name, result[name])
		}
	}
	if _, ok := result["corrections"].(float64); !ok {
		t.Errorf("no corrections in %v", result)
	}
}

func TestARunStopsByItself(t *testing.T) {
	if result, _, err := loadUntil(t, func(room.Stats) bool { return false }, "-for", "1ms", "-wait"); err != nil || result["players"] != 4.0 {
		t.Errorf("%v with %v", err, result)
	}
}

func TestChurnReplacesRoomsAndDropsLinks(t *testing.T) {
	churned := func(s room.Stats) bool { return s.Disconnects["connection_lost"] > 8 && s.Disconnects["left"] > 8 }
	if result, _, err := loadUntil(t, churned, "-rooms", "2", "-churn", "300ms", "-for", "1h"); err != nil {
		t.Errorf("%v with %v", err, result)
	}
}

func TestARefusalIsReportedWithItsReason(t *testing.T) {
	result, stderr, err := loadUntil(t, func(room.Stats) bool { return false }, "-players", "5")
	if err == nil || !strings.Contains(err.Error(), "room_full") || result["errors"] != 1.0 || strings.Contains(stderr, "READY") {
		t.Errorf("%v with %v and %q", err, result, stderr)
	}
}
