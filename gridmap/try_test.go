package gridmap

import "testing"

func TestATryIsTakenBackWhole(t *testing.T) {
	other := must(MustRows("#").MarshalBinary())
	for seed := range 200 {
		r := seeded(seed)
		m := hillside()
		original := m
		if seed%2 == 0 {
			m = m.Clone()
		}
		changes := []func(){
			func() { m.Set(r.IntN(3), r.IntN(3), Cell(r.IntN(6))) },
			func() { m.Set(0, 0, Cell(r.IntN(6))) },
			func() { m.Define(4, Flags(r.IntN(4))) },
			func() { _ = m.DefineTerrain(4, Terrain{Cost: 3}) },
			func() { _ = m.UnmarshalBinary(other) },
		}
		for range 3 {
			undo := m.Try(func() {
				for range r.IntN(4) {
					pick(r, changes...)()
				}
			}, func(int, int, uint8, uint8) {})
			if undo != nil {
				undo()
			}
			equal(t, "map", must(m.MarshalBinary()), must(hillside().MarshalBinary()))
			equal(t, "original", must(original.MarshalBinary()), must(hillside().MarshalBinary()))
		}
	}
}

func TestATryListsItsEditsAndOtherwiseCostsNothing(t *testing.T) {
	m := MustRows(".#")
	var got []int
	edited := func(x, y int, before, after uint8) { got = append(got, x, y, int(before), int(after)) }
	m.Try(func() { m.Set(1, 0, 7) }, edited)
	equal(t, "edits", got, []int{1, 0, 1, 7})
	allocatesNothing(t, 10, func() { m.Try(func() { m.Set(1, 0, 7) }, edited) })
}
