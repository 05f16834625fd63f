package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"github.com/gridtick/gridtick/netcode"
)

// viewer describes each tick of the fixture as testdata/v1.jsonl does, which was written from the game's own variables.
type viewer struct {
	*Reader
	t      *testing.T
	want   [][]byte
	noises []float64
}

func openFixture(t *testing.T, file []byte) *viewer {
	lines, err := os.ReadFile("testdata/v1.jsonl")
	must(t, err)
	v := &viewer{t: t, want: bytes.Split(lines, []byte("\n")), noises: []float64{}}
	v.Reader, err = NewReader(bytes.NewReader(file), &netcode.ClientOptions{
		OnEvent: func(_ uint64, _ string, event netcode.Value) { v.noises = append(v.noises, event.Number("n")) },
	})
	must(t, err)
	return v
}

func (v *viewer) expect(tick uint64) {
	v.t.Helper()
	game, entities := v.Game(), map[string]any{}
	for e := range game.Known() {
		entities[fmt.Sprint(e.ID())] = []any{e.Kind(), e.Owner(), e.Latest().Map()}
	}
	shown, err := json.Marshal(map[string]any{"tick": game.Tick(), "entities": entities, "score": game.State().Number("n"), "noises": v.noises})
	must(v.t, err)
	v.noises = v.noises[:0]
	var got, want map[string]any
	must(v.t, errors.Join(json.Unmarshal(shown, &got), json.Unmarshal(v.want[tick-1], &want)))
	delete(want, "door") // this package cannot decode a map; the tests of room/match and of the browser library do
	if !reflect.DeepEqual(got, want) {
		v.t.Fatalf("got %v, want %v", got, want)
	}
}

func TestVersion1FixturePlaysWithNoGameCode(t *testing.T) {
	v := openFixture(t, fixture(t))
	want := Info{
		Room: "CU7QBM3R", Kind: "arena", Start: time.Date(2000, 1, 1, 0, 0, 0, 112_500_000, time.UTC), TickRate: 10,
		Properties: map[string]string{"map": "maze"},
		Players:    []Player{{"p1", "Ann", 1, 0}, {"p2", "Zoë <b>", 23, 85}},
		FirstTick:  1, LastTick: fixtureTicks, End: "game_over",
	}
	if got := v.Info(); !reflect.DeepEqual(got, want) || v.Damage() != nil || len(v.entries) != 3 {
		t.Errorf("got %+v with damage %v and entries %v, want %+v", got, v.Damage(), v.entries, want)
	}
	for tick := range uint64(fixtureTicks) {
		must(t, v.Next())
		v.expect(tick + 1)
	}
	if err := v.Next(); !errors.Is(err, io.EOF) {
		t.Errorf("after the last tick: %v", err)
	}
}

func TestSeekReachesEveryTickWithItsOwnEventsAlone(t *testing.T) {
	v := openFixture(t, fixture(t))
	for i := range uint64(fixtureTicks) {
		tick := 1 + i*47%fixtureTicks
		must(t, v.Seek(tick))
		v.expect(tick)
		if tick < fixtureTicks {
			must(t, v.Next())
			v.expect(tick + 1)
		}
	}
	must(t, v.Seek(1<<63))
	v.expect(fixtureTicks)
	must(t, v.Seek(0))
	v.expect(1)
}

func TestSeekStartsFromTheNearestKeyframe(t *testing.T) {
	v := openFixture(t, fixture(t))
	must(t, v.Seek(104))
	if n := v.Game().Stats().Snapshots; n != 4 {
		t.Errorf("it took %d snapshots, want the keyframe of tick 101 and three more", n)
	}
}

func TestUnknownRecordsAndFieldsAreSkipped(t *testing.T) {
	all, _ := split(t, fixture(t))
	all[0].payload = append([]byte(`{"later":[{}],`), all[0].payload[1:]...)
	var mixed []record
	for i, r := range all {
		mixed = append(mixed, record{recordType(7 + i%250), []byte("from a later release")[:i%20]}, r)
	}
	v := openFixture(t, assemble(mixed))
	must(t, v.Seek(45))
	for tick := uint64(45); tick < fixtureTicks; tick++ {
		v.expect(tick)
		must(t, v.Next())
	}
	must(t, v.Damage())
}

// failing is a file on a disk that breaks at an offset.
type failing struct {
	*bytes.Reader
	at int64
}

func (f failing) Read(p []byte) (int, error) {
	left := f.at - (f.Size() - int64(f.Len()))
	if left <= 0 {
		return 0, os.ErrDeadlineExceeded
	}
	return f.Reader.Read(p[:min(int64(len(p)), left)])
}

func TestAReadErrorIsNotTakenForDamage(t *testing.T) {
	for _, at := range []int64{0, 5, 14, 200, 2000} {
		if _, err := NewReader(failing{bytes.NewReader(fixture(t)), at}, nil); !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("failing at byte %d: %v", at, err)
		}
	}
}

func TestAFileOfLargeChangesWithoutEndPlaysWithinTheHistoryLimit(t *testing.T) {
	type heavy struct {
		List []int `net:"len=4095"`
	}
	const (
		rate       = 1000
		recorded   = 24 // of 8 MiB each, once decoded
		limitBytes = 8 << 24
	)
	heavies := netcode.NewKind[heavy]("heavy")
	server, err := netcode.NewServer(&netcode.ServerOptions{TickRate: rate}, heavies)
	must(t, err)
	spectator := server.Join("")
	spectator.Connect()
	var file bytes.Buffer
	w := NewWriter(&file, Info{Kind: "flood", TickRate: rate})
	for i := range recorded {
		tick := server.Tick()
		for id := range netcode.ID(256) {
			heavies.Put(server, id+1, "", &heavy{[]int{i}})
		}
		server.Commit()
		spectator.Update(server.Replicas(), nil, w.Message)
		must(t, w.EndTick(tick, spectator.Keyframe))
	}

	before := liveBytes()
	r, err := NewReader(bytes.NewReader(file.Bytes()), nil)
	must(t, err)
	for range recorded {
		must(t, r.Next())
	}
	held := liveBytes() - before
	runtime.KeepAlive(r)
	runtime.KeepAlive(server)
	if held > limitBytes {
		t.Errorf("the reader holds %d MiB", held>>20)
	}
}

func liveBytes() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
