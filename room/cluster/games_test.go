package cluster

import (
	"bytes"
	"context"
	"flag"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/transport"
)

// ledger is a game that can be saved. Told where to report, it writes one
// numbered entry after another, and reports each once it is durable. So only two
// copies of one room, both writing, can report a number twice.
type ledger struct {
	chatter
	report  func(roomID string, entry int)
	entries int
	writing bool
}

func ledgerKind(name string, report func(roomID string, entry int)) room.Kind {
	return room.Kind{
		Name: name, AutoStart: true, LateJoin: true, ResumeWindow: 2 * patience,
		NewGame: func(r *room.Room) (room.Game, error) { return &ledger{chatter: chatter{r}, report: report}, nil },
	}
}

func (g *ledger) Tick() {
	g.chatter.Tick()
	if g.report == nil || g.writing {
		return
	}
	g.writing = true
	g.entries++
	g.r.Checkpoint(func(err error) {
		g.writing = false
		if err == nil {
			g.report(g.r.ID(), g.entries)
		}
	})
}

func (g *ledger) Save() ([]byte, error) { return []byte(strconv.Itoa(g.entries)), nil }

func (g *ledger) Load(saved []byte) (err error) {
	g.entries, err = strconv.Atoi(string(saved))
	return err
}

// In the kind "stepper", a player's state counts the inputs that the server has applied.
type (
	stepper struct{ Steps int }
	pedal   struct{ Down bool }
)

func countStep(_ *netcode.Context[*gridmap.Map], s *stepper, _ pedal) { s.Steps++ }

func stepperKind() room.Kind {
	game := match.Simple(gridmap.MustRows("P."), func(*match.Player) stepper { return stepper{} }, countStep, nil)
	return room.Kind{Name: "stepper", NewGame: game, AutoStart: true, LateJoin: true, ResumeWindow: 2 * patience}
}

// bot is an SDK client that plays on a goroutine of its own.
type bot struct {
	room, player string
	stop         func()

	connected atomic.Bool
	snapshots atomic.Int64
	resumes   atomic.Int64
	backOffs  atomic.Int64           // how often it has had to wait before it reconnected
	longest   atomic.Int64           // the longest time between two snapshots
	resumedAt atomic.Int64           // in Unix nanoseconds, of the first snapshot after the last resume
	fault     atomic.Pointer[string] // the first thing that a player must never see
}

// startBot returns once the bot is in a room: the one with that id, or else a new one of the kind.
func startBot(t testing.TB, url, kind, roomID string) *bot {
	t.Helper()
	b := &bot{}
	fail := func(text string) { b.fault.CompareAndSwap(nil, &text) }
	var c *client.Client
	var me stepper
	var acknowledged int
	var last time.Time
	var lastToken string // at the last snapshot; each resume gives another
	options := &client.Options{
		OnLeft: func(why transport.Reason) { fail("it left for " + string(why)) },
		OnConnection: func(state client.State, _ transport.Reason) {
			if state == client.Reconnecting {
				b.backOffs.Add(1)
			}
		},
		Game: netcode.ClientOptions{
			OnAck: func(time.Duration) { acknowledged++ },
			OnSnapshot: func(uint64) {
				now := time.Now()
				if !last.IsZero() {
					b.longest.Store(max(b.longest.Load(), int64(now.Sub(last))))
				}
				if lastToken != "" && lastToken != c.SeatToken() {
					b.resumedAt.Store(now.UnixNano())
				}
				last = now
				lastToken = c.SeatToken()
				b.snapshots.Add(1)
				before := me.Steps
				err := netcode.Decode(c.Game().Me().Latest(), &me)
				if err != nil || me.Steps < max(before, acknowledged) {
					fail("an acknowledged input was lost")
				}
			},
		},
	}
	if *asReleased {
		options.Dial = dialAsReleased
	}
	c, err := client.Dial(patient(t), url, options)
	must(t, err)
	if kind == "stepper" {
		must(t, netcode.SetInput(c.Game(), pedal{Down: true}))
	}
	if roomID == "" {
		must(t, c.Create(client.Request{Kind: kind}).Wait(patient(t)))
	} else {
		must(t, c.Join(roomID, "").Wait(patient(t)))
	}
	b.room = c.Room().ID
	b.player = c.Room().PlayerID

	ctx, cancel := context.WithCancel(context.Background())
	var playing sync.WaitGroup
	playing.Go(func() {
		defer c.Close()
		token := c.SeatToken()
		for c.Sleep(ctx, time.Second/30) == nil && c.Update() == nil {
			b.connected.Store(c.Connected())
			if c.Connected() && c.SeatToken() != token {
				token = c.SeatToken()
				b.resumes.Add(1)
			}
			if r := c.Room(); r != nil && (r.ID != b.room || r.PlayerID != b.player) {
				fail("it is in another seat")
			}
		}
	})
	b.stop = func() {
		cancel()
		playing.Wait()
	}
	t.Cleanup(b.stop)
	return b
}

var asReleased = flag.Bool("released", false, "bots ignore the message transfer, as clients of the first release do")

type ignoringTransfers struct{ transport.Conn }

func dialAsReleased(ctx context.Context, url string, opts *transport.DialOptions) (transport.Conn, error) {
	conn, err := transport.Dial(ctx, url, opts)
	return ignoringTransfers{conn}, err
}

func (c ignoringTransfers) Poll(receive func(transport.Message) bool) error {
	return c.Conn.Poll(func(m transport.Message) bool {
		return m.Text && bytes.HasPrefix(m.Data, []byte(`{"type":"transfer"`)) || receive(m)
	})
}

// startBots fills rooms, through each URL in turn.
func startBots(t testing.TB, kind string, rooms, each int, urls ...string) (bots []*bot) {
	t.Helper()
	for range rooms {
		id := ""
		for range each {
			b := startBot(t, urls[len(bots)%len(urls)], kind, id)
			id = b.room
			bots = append(bots, b)
		}
	}
	return bots
}

// awaitBots waits until something holds of each bot, and fails at once for one that has a fault.
func awaitBots(t testing.TB, what string, bots []*bot, holds func(*bot) bool) {
	t.Helper()
	for _, b := range bots {
		until(t, what, func() bool {
			t.Helper()
			if fault := b.fault.Load(); fault != nil {
				t.Fatalf("a bot in room %s: %s", b.room, *fault)
			}
			return holds(b)
		})
	}
}

// awaitPlay waits until each bot has had some more snapshots.
func awaitPlay(t testing.TB, bots []*bot) {
	t.Helper()
	wanted := map[*bot]int64{}
	for _, b := range bots {
		wanted[b] = b.snapshots.Load() + 5
	}
	awaitBots(t, "the bots play", bots, func(b *bot) bool { return b.snapshots.Load() >= wanted[b] })
}
