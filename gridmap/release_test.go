package gridmap_test

import (
	"os"
	"reflect"
	"testing"

	"github.com/gridtick/gridtick/gridmap"
)

// Release d3044ae wrote the files in this folder. They stand for users' files, so they are never made again.
const releasedMaps = "testdata/d3044ae"

func checkReleasedCells(t *testing.T, m *gridmap.Map) {
	t.Helper()
	wantCells := [][]gridmap.Cell{
		{1, 1, 1, 1, 1, 1, 1, 1},
		{1, 2, 0, 1, 5, 0, 3, 1},
		{1, 0, 4, 0, 0, 200, 2, 1},
		{1, 1, 1, 1, 1, 1, 1, 1},
	}
	wantFlags := map[gridmap.Cell]gridmap.Flags{1: 3, 4: 1, 5: 2, 200: 0xf0}
	if m.Width() != 8 || m.Height() != 4 {
		t.Fatalf("the map is %d x %d, want 8 x 4", m.Width(), m.Height())
	}
	for y, row := range wantCells {
		for x, want := range row {
			if m.At(x, y) != want || m.Flags(x, y) != wantFlags[want] {
				t.Errorf("(%d,%d) is %d with flags %d, want %d with %d", x, y, m.At(x, y), m.Flags(x, y), want, wantFlags[want])
			}
		}
	}
}

func TestAJSONMapThatTheReleaseSavedOpensWhole(t *testing.T) {
	m, err := gridmap.NewStore(releasedMaps).Load("map")
	if err != nil {
		t.Fatal(err)
	}
	checkReleasedCells(t, m)
	got := []any{m.PlayerSpawns(), m.ZombieSpawns(), m.Markers()}
	want := []any{
		[]gridmap.Point{{X: 6, Y: 2}, {X: 1, Y: 1}},
		[]gridmap.Point{{X: 6, Y: 1}},
		[]gridmap.Marker{{
			Name: "Tür", Type: "door", X: 3, Y: 2.5, Width: 1, Height: 0.5, Properties: map[string]string{"key": "red"},
		}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the spawns and markers are %v, want %v", got, want)
	}
}

func TestABinaryMapThatTheReleaseSavedOpensWhole(t *testing.T) {
	data, err := os.ReadFile(releasedMaps + "/map.bin")
	if err != nil {
		t.Fatal(err)
	}
	var m gridmap.Map
	if err := m.UnmarshalBinary(data); err != nil {
		t.Fatal(err)
	}
	checkReleasedCells(t, &m)
}
