package gridmap_test

import (
	"bytes"
	"testing"

	"github.com/gridtick/gridtick/gridmap"
)

func TestADifferenceRestoresEveryKindOfChange(t *testing.T) {
	level := gridmap.MustRows("####", "#P.#", "####")
	larger, _ := gridmap.MustRows("......", ".#..P.").MarshalBinary()
	for name, change := range map[string]func(m *gridmap.Map){
		"nothing": func(*gridmap.Map) {},
		"cells":   func(m *gridmap.Map) { m.Set(0, 0, 7); m.Set(3, 2, gridmap.Floor) },
		"flags":   func(m *gridmap.Map) { m.Define(9, gridmap.BlocksSight) },
		"terrain": func(m *gridmap.Map) { _ = m.DefineTerrain(9, gridmap.Terrain{Cost: 2}) },
		"spawns":  func(m *gridmap.Map) { m.AddZombieSpawn(gridmap.Point{X: 2, Y: 1}) },
		"size":    func(m *gridmap.Map) { _ = m.UnmarshalBinary(larger) },
	} {
		played, restored := level.Clone(), level.Clone()
		change(played)
		restored.Set(1, 0, 5) // as a game's start may
		if err := restored.Restore(level, played.Difference(level)); err != nil {
			t.Fatal(name, err)
		}
		want, _ := played.MarshalBinary()
		got, _ := restored.MarshalBinary()
		if !bytes.Equal(got, want) || level.At(0, 0) != gridmap.Wall {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestADifferenceIsLaidOverARedrawnLevel(t *testing.T) {
	level := gridmap.MustRows("...", "...")
	played := level.Clone()
	played.Set(1, 1, 7)
	redrawn := gridmap.MustRows("#....", ".....")
	restored := redrawn.Clone()
	err := restored.Restore(redrawn, played.Difference(level))
	if err != nil || restored.At(1, 1) != 7 || restored.At(0, 0) != gridmap.Wall || restored.Width() != 5 {
		t.Errorf("error %v, cells %v and %v", err, restored.At(1, 1), restored.At(0, 0))
	}
	if restored.Restore(redrawn, gridmap.Difference{Width: 3, Cells: []byte{1}}) == nil {
		t.Error("a difference that is cut short was taken")
	}
}
