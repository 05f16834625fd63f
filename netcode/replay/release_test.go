package replay

import (
	"bytes"
	"errors"
	"io"
	"os"
	"testing"

	json "github.com/goccy/go-json"
)

// Release d3044ae recorded this game of ZP2, and wrote down what it read back at each second and at the end.
// Both files stand for users' files, so they are never made again.
func TestAGameThatTheReleaseRecordedPlaysWhole(t *testing.T) {
	file, err := os.ReadFile("testdata/d3044ae/zp2.replay")
	must(t, err)
	want, err := os.ReadFile("testdata/d3044ae/zp2.jsonl")
	must(t, err)
	r, err := NewReader(bytes.NewReader(file), nil)
	must(t, err)

	info := r.Info()
	if info.Room != "4DMNVTA8" || info.Properties["map"] != "default" || len(info.Players) != 2 || info.End != "room_empty" {
		t.Errorf("the info is %+v", info)
	}

	var got bytes.Buffer
	for err = r.Next(); err == nil; err = r.Next() {
		tick := r.Game().Tick()
		if tick%30 != 0 && tick != info.LastTick {
			continue
		}
		var entities []any
		for e := range r.Game().Known() {
			entities = append(entities, e.Latest().Map())
		}
		must(t, json.NewEncoder(&got).Encode(map[string]any{"tick": tick, "entities": entities}))
	}
	if !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	must(t, r.Damage())
	if !bytes.Equal(got.Bytes(), want) {
		t.Errorf("the game plays as\n%s\nwant\n%s", &got, want)
	}
}
