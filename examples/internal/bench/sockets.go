//go:build linux

package bench

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gridtick/gridtick/room/load"
)

// sample is one measurement of one server.
type sample struct {
	load.Report
	CPU      float64 // µs per player and tick
	Core     float64 // per cent of one
	Memory   float64 // KiB per player
	Overruns float64 // per cent of ticks
	Tick     float64 // mean ms
}

// contest is a server, and the bots that load it.
type contest struct {
	server []string
	bots   func(url string, warmUp, length time.Duration) []string
	warmUp time.Duration
	// profile is a file for a CPU profile, or "". It is taken after the measurement, which it would disturb.
	profile string
}

func (b *bench) loadCommand(rooms, players int, flags ...string) func(string, time.Duration, time.Duration) []string {
	return func(url string, warmUp, length time.Duration) []string {
		return append([]string{
			filepath.Join(b.dir, "load"), "-json", "-url", url, "-warm-up", warmUp.String(), "-for", length.String(),
			"-rooms", strconv.Itoa(rooms), "-players", strconv.Itoa(players),
		}, flags...)
	}
}

// zp2 is the real server with its default limits.
func (b *bench) zp2(rooms, players int, flags ...string) contest {
	server := []string{filepath.Join(b.dir, "zp2"), "-addr", "127.0.0.1:0", "-three", "off"}
	return contest{server: append(server, flags...), bots: b.loadCommand(rooms, players), warmUp: b.warmUp / 4}
}

// watchedZP2 also serves metrics. Reading them takes memory, so a comparison does without.
func (b *bench) watchedZP2(rooms, players int) contest {
	return b.zp2(rooms, players, "-admin", "127.0.0.1:0")
}

func (b *bench) colyseus(ctx context.Context, rooms, players int) (contest, error) {
	if err := b.installPeer(ctx); err != nil {
		return contest{}, err
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return contest{}, err
	}
	defer free.Close()
	_, port, err := net.SplitHostPort(free.Addr().String())
	return contest{
		server: []string{b.node, filepath.Join(b.peerDir, "server.js"), port},
		bots: func(url string, warmUp, length time.Duration) []string {
			numbers := strings.Fields(fmt.Sprint(rooms, players, warmUp.Seconds(), length.Seconds()))
			return append([]string{b.node, filepath.Join(b.peerDir, "bots.js"), "ws" + strings.TrimPrefix(url, "http")}, numbers...)
		},
		warmUp: b.warmUp,
	}, err
}

// server is a running contest's.
type server struct {
	*process
	url, admin string
}

func (b *bench) startServer(ctx context.Context, c contest) (*server, error) {
	p, err := start(ctx, b.cores[0], c.server...)
	if err != nil {
		return nil, err
	}
	s := &server{process: p}
	s.url, err = p.await(`^Open (\S+)/`)
	if err == nil && slices.Contains(c.server, "-admin") {
		s.admin, err = p.await(`admin=([\d.:]+)`)
	}
	if err != nil {
		p.stop()
	}
	time.Sleep(500 * time.Millisecond) // start-up is over before the idle memory is read
	return s, err
}

func (b *bench) play(ctx context.Context, c contest) (result sample, err error) {
	s, err := b.startServer(ctx, c)
	if err != nil {
		return result, err
	}
	defer s.stop()
	idle, err := s.usage()
	if err != nil {
		return result, err
	}
	// The bots go on a little longer, so that their leaving is not measured.
	length := b.measure + 500*time.Millisecond
	if c.profile != "" {
		length += profileSeconds * time.Second
	}
	bots, err := start(ctx, b.cores[1], c.bots(s.url, c.warmUp, length)...)
	if err != nil {
		return result, err
	}
	defer bots.stop()
	if _, err := bots.await("^READY$"); err != nil {
		return result, err
	}

	var used [2]usage
	var metrics [2]map[string]float64
	for i, wait := range []time.Duration{c.warmUp, b.measure} {
		time.Sleep(wait)
		used[i], err = s.usage()
		if err != nil {
			return result, err
		}
		metrics[i], err = s.metrics()
		if err != nil {
			return result, err
		}
	}
	if c.profile != "" {
		if err := s.saveProfile(c.profile); err != nil {
			return result, err
		}
	}
	if err := bots.result(&result.Report); err != nil {
		return result, err
	}
	if result.Errors > 0 {
		return result, fmt.Errorf("the bots met %d errors, last: %s", result.Errors, result.LastError)
	}

	busy := (used[1].cpu - used[0].cpu).Seconds() / used[1].at.Sub(used[0].at).Seconds()
	grown := func(name string) float64 { return metrics[1][name] - metrics[0][name] }
	result.Core = 100 * busy
	result.CPU = 1e6 * busy / 30 / float64(result.Players)
	result.Memory = (used[1].resident - idle.resident) / float64(result.Players)
	result.Overruns = 100 * grown("gridtick_tick_overruns_total") / max(1, grown("gridtick_tick_duration_seconds_count"))
	return result, nil
}

// metrics returns the server's Prometheus series, if it has any.
func (s *server) metrics() (map[string]float64, error) {
	values := map[string]float64{}
	if s.admin == "" {
		return values, nil
	}
	text, err := s.get("/metrics")
	for line := range strings.Lines(text) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), " "); ok && name != "#" {
			values[name], _ = strconv.ParseFloat(value, 64)
		}
	}
	return values, err
}

const profileSeconds = 6

func (s *server) saveProfile(file string) error {
	profile, err := s.get(fmt.Sprint("/debug/pprof/profile?seconds=", profileSeconds))
	if err != nil {
		return err
	}
	return os.WriteFile(file, []byte(profile), 0o644)
}

func (s *server) get(path string) (string, error) {
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true, DisableCompression: true}}
	response, err := client.Get("http://" + s.admin + path)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

// child is the command line that runs this program in another role.
func child(role string, args ...any) []string {
	self, _ := os.Executable() // on Linux it fails only without /proc
	return append([]string{self, "-as", role}, strings.Fields(fmt.Sprintln(args...))...)
}
