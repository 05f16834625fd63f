package match

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/netcode/replay"
	"github.com/gridtick/gridtick/room"
)

// fakeDisk is a file whose writes a test can delay or refuse. It also serves as a log.
type fakeDisk struct {
	before func() // each write
	space  int    // 0 for no limit

	mu     sync.Mutex
	data   []byte
	closed bool
}

func (d *fakeDisk) Write(data []byte) (n int, err error) {
	if d.before != nil {
		d.before()
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.space > 0 && len(d.data)+len(data) > d.space {
		data, err = data[:d.space-len(d.data)], syscall.ENOSPC
	}
	d.data = append(d.data, data...)
	return len(data), err
}

func (d *fakeDisk) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = true
	return nil
}

func (d *fakeDisk) String() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return string(d.data)
}

func (d *fakeDisk) attach(m *Match) {
	m.record(func() (io.WriteCloser, string, error) { return d, "fake", nil })
}

// open plays the file to its end.
func (d *fakeDisk) open(t *testing.T) *replay.Reader {
	t.Helper()
	r, err := replay.NewReader(strings.NewReader(d.String()), nil)
	for err == nil {
		err = r.Next()
	}
	if !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	return r
}

type ballast struct{ Words [64]uint64 }

var ballasts = netcode.NewKind[ballast]("ballast")

// studio is a room with no players, whose entities each change by 512 bytes a tick.
type studio struct {
	rooms *room.Manager
	room  *room.Room
	match *Match
	log   fakeDisk
}

func runStudio(t *testing.T, entities int, record func(*Match), test func(*testing.T, *studio)) {
	synctest.Test(t, func(t *testing.T) {
		s := &studio{}
		var state ballast
		newGame := New(nil, func(m *Match) Rules[struct{}] {
			s.match = m
			record(m)
			return Rules[struct{}]{Tick: func() {
				for i := range state.Words {
					state.Words[i]++
				}
				for id := range netcode.ID(entities) {
					Put(m, ballasts, id+1, &state)
				}
			}}
		}, &Options{Declare: []netcode.Declaration{ballasts}})
		options := &room.Options{Logger: slog.New(slog.NewTextHandler(&s.log, nil))}
		s.rooms = room.NewManager(options, room.Kind{Name: "studio", NewGame: newGame, Persistent: true, TickRate: 20})
		var err error
		s.room, err = s.rooms.Create(room.Request{})
		if err != nil {
			t.Fatal(err)
		}
		defer s.shutDown(t)
		synctest.Wait()
		test(t, s)
	})
}

func (s *studio) do(f func()) {
	_ = s.room.Post(f)
	synctest.Wait()
}

// run lets time pass, and checks that the game loses no tick to the disk.
func (s *studio) run(t *testing.T, seconds int) {
	t.Helper()
	var before, after uint64
	s.do(func() { before = s.room.Tick() })
	time.Sleep(time.Duration(seconds) * time.Second)
	synctest.Wait()
	s.do(func() { after = s.room.Tick() })
	if after-before != uint64(20*seconds) {
		t.Errorf("%d ticks in %d s", after-before, seconds)
	}
}

func (s *studio) shutDown(t *testing.T) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if err := s.rooms.Shutdown(ctx); err != nil {
		t.Errorf("Shutdown: %v", err)
	}
}

func (s *studio) wantOneError(t *testing.T, text string) {
	t.Helper()
	if log := s.log.String(); strings.Count(log, "level=ERROR") != 1 || !strings.Contains(log, "recording stopped") || !strings.Contains(log, text) {
		t.Errorf("want one error with %q in the log:\n%s", text, log)
	}
}

func (s *studio) wantStopped(t *testing.T, text string) {
	t.Helper()
	s.wantOneError(t, text)
	s.do(func() {
		if len(s.match.watchers) > 0 {
			t.Error("the match still encodes for the recording")
		}
	})
}

func TestAFullDiskStopsTheRecordingAndNotTheGame(t *testing.T) {
	disk := &fakeDisk{space: 50_000}
	runStudio(t, 1, disk.attach, func(t *testing.T, s *studio) {
		s.run(t, 10)
		s.wantStopped(t, syscall.ENOSPC.Error())
		if r := disk.open(t); r.Info().LastTick < 80 || !errors.Is(r.Damage(), replay.ErrDamaged) || !disk.closed {
			t.Errorf("got %+v with damage %v; closed: %v", r.Info(), r.Damage(), disk.closed)
		}
	})
}

func TestAFolderThatCannotBeMadeStopsTheRecordingAndNotTheGame(t *testing.T) {
	blocker := filepath.Join(t.TempDir(), "a-file")
	if err := os.WriteFile(blocker, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	runStudio(t, 1, func(m *Match) { m.Record(blocker) }, func(t *testing.T, s *studio) {
		s.run(t, 2)
		s.wantStopped(t, "a-file")
	})
}

func TestAStalledDiskStopsTheRecordingAndNotTheGame(t *testing.T) {
	for _, c := range []struct {
		name              string
		entities, seconds int
		text              string
	}{
		{"by time", 1, 30, "a write has taken 30 s"},
		{"by size", 500, 3, "16 MiB are waiting"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var recovered chan struct{}
			disk := &fakeDisk{before: func() { <-recovered }}
			record := func(m *Match) { recovered = make(chan struct{}); disk.attach(m) }
			runStudio(t, c.entities, record, func(t *testing.T, s *studio) {
				s.run(t, c.seconds)
				if strings.Contains(s.log.String(), "ERROR") {
					t.Errorf("gave up too soon: %s", s.log.String())
				}
				s.run(t, 5)
				s.wantStopped(t, c.text)
				close(recovered)
				synctest.Wait()
				if last := disk.open(t).Info().LastTick; last < uint64(20*c.seconds) || len(disk.data) > spoolLimit {
					t.Errorf("once the disk was back, it got %d ticks in %d bytes", last, len(disk.data))
				}
			})
		})
	}
}

func TestShutdownWaitsForASlowDisk(t *testing.T) {
	for _, why := range []room.Reason{room.Shutdown, room.GameOver} {
		disk := &fakeDisk{before: func() { time.Sleep(1400 * time.Millisecond) }}
		runStudio(t, 1, disk.attach, func(t *testing.T, s *studio) {
			s.run(t, 10)
			if why == room.GameOver { // the room is gone before Shutdown is called
				s.do(func() { s.room.Close(why) })
			}
			s.shutDown(t)
			r := disk.open(t)
			if info := r.Info(); info.LastTick != 200 || info.End != string(why) || info.Kind != "studio" || r.Damage() != nil || !disk.closed {
				t.Errorf("got %+v with damage %v; closed: %v", info, r.Damage(), disk.closed)
			}
		})
	}
}

func TestShutdownGivesUpOnAStalledDisk(t *testing.T) {
	var recovered chan struct{}
	disk := &fakeDisk{before: func() { <-recovered }}
	runStudio(t, 1, func(m *Match) { recovered = make(chan struct{}); disk.attach(m) }, func(t *testing.T, s *studio) {
		defer close(recovered)
		s.run(t, 2)
		s.shutDown(t)
		s.wantOneError(t, "not closed after 3s")
	})
}

func TestACrashLosesAtMostASecond(t *testing.T) {
	disk := &fakeDisk{}
	runStudio(t, 1, disk.attach, func(t *testing.T, s *studio) {
		s.run(t, 7)
		if last := disk.open(t).Info().LastTick; last < 6*20 {
			t.Errorf("the disk has %d ticks of %d", last, 7*20)
		}
	})
}

func TestRecordingAllocatesNothingInASteadyTick(t *testing.T) {
	disk := &fakeDisk{data: make([]byte, 0, 8<<20)}
	runStudio(t, 2, disk.attach, func(t *testing.T, s *studio) {
		s.run(t, 20)
		written := len(disk.String())
		// Each run has six writes and a keyframe.
		if allocations := testing.AllocsPerRun(10, func() { time.Sleep(6 * time.Second) }); allocations > 0 {
			t.Errorf("%v allocations in 120 ticks", allocations)
		}
		if len(disk.String()) < 3*written {
			t.Error("nothing was being recorded")
		}
	})
}

func TestAnExistingFileIsNeverOverwritten(t *testing.T) {
	dir := t.TempDir()
	old := filepath.Join(dir, "game.replay")
	if err := os.WriteFile(old, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	file, path, err := createReplayFile(dir, "game")
	if err != nil {
		t.Fatal(err)
	}
	file.Close()
	if kept, _ := os.ReadFile(old); !bytes.Equal(kept, []byte("old")) || filepath.Base(path) != "game_2.replay" {
		t.Errorf("made %s, and the old file holds %q", path, kept)
	}
}
