package admin_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/admin"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/lane"
)

// bouncer disconnects each player for the reason that its identity carries.
type bouncer struct{ busy }

func (bouncer) Join(p *room.Player) { p.Disconnect(room.Reason(p.Identity().ID)) }
func (bouncer) Tick()               {}

func TestAGamesReasonsMakeABoundedNumberOfValidLabels(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rooms := room.NewManager(nil, room.Kind{
			AutoStart: true,
			NewGame:   func(*room.Room) (room.Game, error) { return bouncer{}, nil },
		})
		defer func() { _ = rooms.Shutdown(context.Background()) }()
		reasons := []string{"cheating", "bad \xff byte", "two\nlines", strings.Repeat("long", 100)}
		for i := range 200 {
			reasons = append(reasons, fmt.Sprintf("idle for %d s", i))
		}
		for _, why := range append(reasons, "cheating", "kicked") {
			server, _ := transport.Pipe(nil)
			if err := rooms.Join(server, room.Request{Identity: room.Identity{ID: why}}); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Millisecond)
		}
		code, body := get(admin.Handler(rooms), "/metrics")
		if labels := strings.Count(body, "\ngridtick_disconnects_total{"); code != http.StatusOK || labels != 32+2 {
			t.Errorf("status %d, with %d labels", code, labels)
		}
		for _, want := range []string{`{reason="cheating"} 2`, `{reason="kicked"} 1`, `{reason="other"} 172`} {
			if !strings.Contains(body, want+"\n") {
				t.Errorf("no %s", want)
			}
		}
	})
}

func TestAGamesOwnMetricsAreOnThePageAndABadOneHidesNothing(t *testing.T) {
	bombs := prometheus.NewCounter(prometheus.CounterOpts{Name: "bombs_total", Help: "Bombs laid."})
	desc := prometheus.NewDesc("broken", "Fails.", nil, nil)
	broken := prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		out <- prometheus.NewInvalidMetric(desc, context.Canceled)
	})
	prometheus.MustRegister(bombs, broken)
	defer prometheus.Unregister(bombs)
	defer prometheus.Unregister(broken)
	bombs.Add(3)

	rooms := room.NewManager(nil, room.Kind{NewGame: func(*room.Room) (room.Game, error) { return busy{}, nil }})
	_, body := get(admin.Handler(rooms), "/metrics")
	for _, want := range []string{"\nbombs_total 3\n", "\ngo_goroutines ", "\ngridtick_overloaded 0\n", "\ngridtick_hung_rooms 0\n"} {
		if !strings.Contains(body, want) {
			t.Errorf("no %q", want)
		}
	}
}

func TestLanesAreCounted(t *testing.T) {
	newGame := match.Simple[struct{ X float64 }, struct{ DX float64 }](nil, nil, nil, nil)
	roomtest.Run(t, room.Kind{NewGame: newGame, AutoStart: true, LateJoin: true}, func(t *testing.T, s *roomtest.Server) {
		expect := func(want string) {
			t.Helper()
			s.Step(30)
			_, body := get(admin.Handler(s.Rooms()), "/metrics")
			if !strings.Contains(body, want) {
				t.Errorf("no %q", want)
			}
		}
		s.Join("Ada", &roomtest.ClientOptions{Lane: &lane.Options{}})
		bo := s.Join("Bo", &roomtest.ClientOptions{Lane: &lane.Options{Always: true}})
		expect("\ngridtick_lanes 1\n")
		bo.Close()
		expect("\ngridtick_lanes 0\n")
	})
}
