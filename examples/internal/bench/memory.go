//go:build linux

package bench

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/load"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

const (
	period     = time.Second / 30
	viewRadius = 16
	// leaders is how many bots run a whole client. Each other bot sends what one
	// of them sends and discards what it gets: the server's work is the same,
	// and the bots leave it most of the machine.
	leaders = 101
)

// memoryWorld is ZP2's rooms and their bots in one process, on in-memory
// connections. A side of 0 is the default map with no view limit.
type memoryWorld struct {
	game                 Game
	rooms, players, side int

	manager *room.Manager
	bots    []*memoryBot
	began   time.Time
	moving  bool // all are playing, so followers miss none of their leaders' inputs
}

type memoryBot struct {
	conn  transport.Conn
	game  *netcode.Client
	pilot load.Pilot
	sent  [][]byte // in this tick
}

// play reports the time spent in the rooms' ticks, since the process's own CPU
// time would include the bots'.
func (w *memoryWorld) play(warmUp, length time.Duration) (sample, error) {
	if err := w.fill(); err != nil {
		return sample{}, err
	}
	for limit := time.Now().Add(time.Minute); !w.allPlaying(); {
		if err := w.drive(10 * period); err != nil || time.Now().After(limit) {
			return sample{}, errors.Join(errors.New("not every bot got to play"), err)
		}
	}
	w.moving = true
	if err := w.drive(warmUp); err != nil {
		return sample{}, err
	}
	before, inputsBefore, start := w.manager.Stats(), w.inputs(), time.Now()
	if err := w.drive(length); err != nil {
		return sample{}, err
	}
	after := w.manager.Stats()

	ticks := float64(after.Ticks - before.Ticks)
	result := sample{Tick: 1000 * (after.TickTime - before.TickTime).Seconds() / ticks}
	result.Players = len(w.bots)
	result.CPU = 1000 * result.Tick / float64(w.players)
	result.Overruns = 100 * float64(after.Overruns-before.Overruns) / ticks
	result.DownBytesPerTick = float64(after.BytesOut-before.BytesOut) / ticks / float64(w.players)
	result.InputsPerSecond = float64(w.inputs()-inputsBefore) / leaders / time.Since(start).Seconds()
	result.UpBytesPerTick = float64(after.BytesIn-before.BytesIn) / ticks / float64(w.players)
	for _, b := range w.bots[:leaders] {
		for range b.game.Known() {
			result.InView += 1.0 / leaders
		}
	}
	return result, nil
}

func (w *memoryWorld) fill() error {
	kind := w.game.Kind(nil, w.players, 0)
	if w.side > 0 {
		kind = w.game.Kind(gridmap.MustRows(worldRows(w.side, w.players)...), w.players, viewRadius)
	}
	kind.AutoStart, kind.MinPlayers = true, w.players
	w.manager, w.began = room.NewManager(nil, kind), time.Now()
	for range w.rooms {
		r, err := w.manager.Create(room.Request{})
		for i := 0; i < w.players && err == nil; i++ {
			server, conn := transport.Pipe(&transport.PipeOptions{Protocol: lobby.Protocol})
			w.bots = append(w.bots, newMemoryBot(conn, w.game.Bots.NewPilot(uint64(len(w.bots)))))
			err = w.manager.Join(server, room.Request{Room: r.ID()})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *memoryWorld) drive(length time.Duration) error {
	ticks := time.NewTicker(period)
	defer ticks.Stop()
	for end := time.Now().Add(length); time.Now().Before(end); <-ticks.C {
		now := time.Since(w.began)
		for i, b := range w.bots {
			var err error
			if i < leaders || !w.moving {
				err = b.lead(now, w.moving)
			} else {
				err = b.follow(w.bots[i%leaders])
			}
			if err = errors.Join(err, b.conn.Flush()); err != nil {
				return fmt.Errorf("a bot failed: %w", err)
			}
		}
	}
	return nil
}

func newMemoryBot(conn transport.Conn, pilot load.Pilot) *memoryBot {
	b := &memoryBot{conn: conn, pilot: pilot}
	b.game = netcode.NewClient(&netcode.ClientOptions{Send: func(message []byte) {
		b.sent = append(b.sent, slices.Clone(message))
		_ = conn.Send(transport.Message{Data: message}) // Flush reports an end
	}})
	return b
}

func (b *memoryBot) lead(now time.Duration, moving bool) (err error) {
	b.sent = b.sent[:0]
	ended := b.conn.Poll(func(m transport.Message) bool {
		err = b.game.Receive(now, m.Data)
		return err == nil
	})
	if err == nil && moving {
		err = b.pilot.Steer(b.game)
	}
	b.game.Update(now)
	return errors.Join(err, ended)
}

func (b *memoryBot) follow(leader *memoryBot) error {
	for _, message := range leader.sent {
		_ = b.conn.Send(transport.Message{Data: message}) // Flush reports an end
	}
	return b.conn.Poll(func(transport.Message) bool { return true })
}

func (w *memoryWorld) allPlaying() bool {
	for _, b := range w.bots {
		if !b.game.Playing() {
			return false
		}
	}
	return true
}

func (w *memoryWorld) inputs() (total int) {
	for _, b := range w.bots[:leaders] {
		total += b.game.Stats().Inputs
	}
	return total
}
