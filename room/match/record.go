package match

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gridtick/gridtick/netcode/replay"
	"github.com/gridtick/gridtick/room"
)

// maxSameName bounds the search for a free file name.
const maxSameName = 1000

// Record writes the match, from this tick to its end, to a new replay file in dir, which it makes if need be. An empty
// dir records nothing. Call it in the setup function of [New] or in [Options.Start], and each game of a rematch
// gets its own file. Package netcode/replay and the browser library play it.
//
// Another goroutine does the writing, once a second. If that fails, or falls 30 s or 16 MiB behind, the recording stops
// with an error in the room's log, and the game goes on. [room.Manager.Shutdown] waits up to 3 s for the file.
func (m *Match) Record(dir string) {
	if dir == "" {
		return
	}
	name := time.Now().UTC().Format("20060102-150405-") + m.room.ID()
	m.record(func() (io.WriteCloser, string, error) { return createReplayFile(dir, name) })
}

// createReplayFile never opens a file that exists: a rematch can start within the second.
func createReplayFile(dir, name string) (file io.WriteCloser, path string, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, "", err
	}
	path = filepath.Join(dir, name+".replay")
	for n := 2; ; n++ {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) || n > maxSameName {
			return file, path, err
		}
		path = filepath.Join(dir, fmt.Sprintf("%s_%d.replay", name, n))
	}
}

// A recorder is the part of a recording that runs on the room's goroutine.
type recorder struct {
	match   *Match
	spool   *spool
	writer  *replay.Writer
	players []*Player // as the file has them
	unwatch func()
}

func (m *Match) record(create func() (io.WriteCloser, string, error)) {
	rate := m.room.TickRate()
	info := m.room.Info()
	r := &recorder{match: m, spool: newSpool(create, rate, m.room.Logger(), m.room.Hold)}
	r.writer = replay.NewWriter(r.spool, replay.Info{
		Room: info.ID, Kind: info.Kind, Start: time.Now(), TickRate: rate, Properties: info.Properties,
	})
	r.unwatch = m.Watch(Watcher{Message: r.writer.Message, Tick: r.tick, Close: r.end})
}

func (r *recorder) tick(tick uint64, keyframe func(send func([]byte))) {
	r.notePlayers()
	err := r.writer.EndTick(tick, keyframe)
	if err == nil {
		err = r.spool.tick()
	}
	if err != nil {
		r.unwatch()
		r.spool.close(err)
	}
}

func (r *recorder) end(why room.Reason) { r.spool.close(r.writer.End(string(why))) }

func (r *recorder) notePlayers() {
	players := r.match.players
	if slices.Equal(players, r.players) {
		return
	}
	// Both lists are in join order, so those who stayed are the front of the new one.
	stayed := 0
	for _, p := range r.players {
		if stayed < len(players) && players[stayed] == p {
			stayed++
		} else {
			r.writer.Leave(p.ID())
		}
	}
	for _, p := range players[stayed:] {
		if p.Bot() {
			r.writer.JoinBot(p.ID(), p.Name())
		} else {
			r.writer.Join(p.ID(), p.Name())
		}
	}
	r.players = append(r.players[:0], players...)
}
