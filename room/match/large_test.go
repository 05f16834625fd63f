package match_test

import (
	"bytes"
	"context"
	"log/slog"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/transport"
)

// stripes is a map of 512 KiB, twice the backlog that these tests allow.
func stripes(t *testing.T) *gridmap.Map {
	const side = 512
	level := openField(t, side)
	for i := range side * side {
		level.Set(i%side, i/side, gridmap.Cell(8+i%2))
	}
	return level
}

var tightBacklog = transport.Limits{MaxBacklog: 256 << 10}

// A largeGame is one client in a game on that map.
type largeGame struct {
	*client.Client
	t     *testing.T
	arena arena
	rooms *room.Manager
	log   bytes.Buffer // to read after Shutdown
	conn  transport.Conn
	dials int
}

func newLargeGame(t *testing.T) *largeGame {
	g := &largeGame{t: t}
	// One test runs in real time, and must not depend on how busy the machine is.
	options := &room.Options{Logger: slog.New(slog.NewTextHandler(&g.log, nil)), AllowOverload: true, HangTimeout: -1}
	g.rooms = room.NewManager(options, g.arena.kind(stripes(t), match.Options{}))
	t.Cleanup(func() { must(t, g.rooms.Shutdown(context.Background())) })
	return g
}

type dialFunc = func(context.Context, string, *transport.DialOptions) (transport.Conn, error)

func (g *largeGame) join(url string, dial dialFunc) {
	var err error
	g.Client, err = client.Dial(g.t.Context(), url, &client.Options{Dial: dial})
	must(g.t, err)
	g.t.Cleanup(g.Close)
	g.QuickMatch(client.Request{})
}

// joinSlowly joins over a link that carries so many bytes in a second.
func (g *largeGame) joinSlowly(bytesPerSecond int) {
	g.join("memory", func(context.Context, string, *transport.DialOptions) (transport.Conn, error) {
		far, near := transport.Pipe(&transport.PipeOptions{Protocol: lobby.Protocol, Limits: tightBacklog})
		lobby.Handler(g.rooms, nil).Serve(&slowLink{Conn: far, bytesPerSecond: bytesPerSecond}, room.Identity{})
		g.dials++
		return near, nil
	})
}

// playingSlowly has begun on a link over which the map takes longer than a heartbeat.
func playingSlowly(t *testing.T) *largeGame {
	g := newLargeGame(t)
	g.joinSlowly(80_000)
	g.await(g.Game().Playing)
	return g
}

// A slowLink is a server's end on which each large message holds up all output for the time that it would take.
type slowLink struct {
	transport.Conn
	bytesPerSecond int
	busyUntil      time.Time
}

func (l *slowLink) Send(m transport.Message) error {
	if len(m.Data) > 64<<10 {
		_ = l.Flush() // what came before is not held up
		l.busyUntil = time.Now().Add(time.Duration(len(m.Data)) * time.Second / time.Duration(l.bytesPerSecond))
	}
	return l.Conn.Send(m)
}

func (l *slowLink) Flush() error {
	if time.Now().Before(l.busyUntil) {
		return nil
	}
	return l.Conn.Flush()
}

func (l *slowLink) Notify(wake func()) {
	if wake != nil && time.Now().Before(l.busyUntil) {
		time.AfterFunc(time.Until(l.busyUntil), wake)
	}
	l.Conn.Notify(wake)
}

func (l *slowLink) Backlog() int {
	unsent := max(time.Until(l.busyUntil), 0).Seconds() * float64(l.bytesPerSecond)
	return int(unsent) + l.Conn.Backlog()
}

func (g *largeGame) await(done func() bool) {
	g.t.Helper()
	ctx, cancel := context.WithTimeout(g.t.Context(), time.Minute)
	defer cancel()
	must(g.t, g.Await(ctx, done))
}

// do runs f in the room.
func (g *largeGame) do(f func(m *match.Match)) {
	must(g.t, g.rooms.Room(g.Room().ID).Post(func() { f(g.arena.Match) }))
}

// resendMap returns when the client has a map that had to go whole.
func (g *largeGame) resendMap() {
	g.t.Helper()
	g.do(func(m *match.Match) { m.Map().Define(8, gridmap.BlocksMovement) })
	g.await(func() bool { return g.Game().Playing() && g.World().Blocked(0, 0) })
}

func (g *largeGame) expectDials(want int) {
	g.t.Helper()
	if g.dials != want {
		g.t.Errorf("the client has connected %d times, want %d", g.dials, want)
	}
}

func TestAMapLargerThanTheBacklogCrossesASocketOnJoiningResumingAndResending(t *testing.T) {
	g := newLargeGame(t)
	web := httptest.NewServer(lobby.Handler(g.rooms, &lobby.Options{Transport: transport.Options{Limits: tightBacklog}}))
	defer web.Close()
	g.join(web.URL, func(ctx context.Context, url string, options *transport.DialOptions) (transport.Conn, error) {
		if options.MaxMessage < 2*gridmap.MaxCells+1<<20 {
			t.Errorf("the largest map would not fit in %d bytes", options.MaxMessage)
		}
		conn, err := transport.Dial(ctx, url, options)
		g.conn = conn
		g.dials++
		return conn, err
	})
	g.await(g.Game().Playing)

	g.conn.Close(transport.Lost)
	g.await(func() bool { return !g.Game().Playing() })
	g.await(g.Game().Playing)
	checkSameMap(t, g.World(), stripes(t))

	g.resendMap()
	g.expectDials(2)
}

func TestAMapThatTakesLongerThanAHeartbeatDropsNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := playingSlowly(t)
		g.resendMap()
		g.expectDials(1)
	})
}

func TestAGameThatEndsWithTwoMapsUnsentDropsNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := playingSlowly(t)
		for cell := range gridmap.Cell(2) {
			g.do(func(m *match.Match) { m.Map().Define(8+cell, gridmap.BlocksSight) })
			time.Sleep(100 * time.Millisecond)
		}
		g.do(func(m *match.Match) { m.Room().End(nil) })
		g.await(func() bool { return !g.Room().Playing })
		g.expectDials(1)
	})
}

func TestALinkThatIsTooSlowForTheMapIsLoggedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newLargeGame(t)
		g.joinSlowly(10_000)
		must(t, g.Sleep(t.Context(), 30*time.Second))
		must(t, g.rooms.Shutdown(t.Context()))
		if strings.Count(g.log.String(), "too large for its link") != 1 {
			t.Errorf("the log has %s", &g.log)
		}
	})
}
