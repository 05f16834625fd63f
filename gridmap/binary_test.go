package gridmap

import "testing"

func TestBinaryFormKeepsCellsAndFlags(t *testing.T) {
	for seed := range 100 {
		r := seeded(seed)
		m := randomMap(r, 1+r.IntN(50), 1+r.IntN(50))
		for range r.IntN(20) {
			p := randomCell(r, m)
			m.Set(p.X, p.Y, pick[Cell](r, 6, 7, 8, 255))
			m.Define(Cell(r.Uint32()), Flags(r.Uint32()))
		}
		var decoded Map
		equal(t, "error", decoded.UnmarshalBinary(must(m.MarshalBinary())), nil)
		sameCells(t, &decoded, m)
	}
}

func TestTheLargestMapIsOneRun(t *testing.T) {
	data := must(must(New(4096, 4096)).MarshalBinary())
	equal(t, "bytes", data, []byte{1, 0x80, 0x20, 0x80, 0x20, 0, 0xf8, 0xff, 0xff, 0x3f})
	equal(t, "error", new(Map).UnmarshalBinary(data), nil)
}

func TestDamagedBinaryChangesNothingAndTakesNoMemory(t *testing.T) {
	good := must(goldenMap().MarshalBinary())
	bad := [][]byte{
		append(good[:len(good):len(good)], 0),
		{3, 1, 1, 0, 0},
		{1, 0, 1, 0},
		{1, 1, 1, 0, 8},
		{1, 0x80, 0x20, 0x80, 0x20, 0, 8},
		{1, 0xff, 0xff, 0xff, 0x7f, 0xff, 0xff, 0xff, 0x7f, 0, 0},
		{1, 1, 1, 0xff, 0xff, 0xff, 0x7f},
	}
	for n := range good {
		bad = append(bad, good[:n])
	}
	m := MustRows("#P")
	for _, data := range bad {
		var err error
		if size := allocated(func() { err = m.UnmarshalBinary(data) }); err == nil || size > 1<<16 {
			t.Errorf("% x: error %v after taking %d bytes", data, err, size)
		}
		equal(t, "map", m.String(), "#P")
	}
}

func FuzzUnmarshalBinary(f *testing.F) {
	f.Add(must(goldenMap().MarshalBinary()))
	f.Fuzz(func(t *testing.T, data []byte) {
		var m, again Map
		if m.UnmarshalBinary(data) != nil || len(m.cells) > 1<<16 {
			return
		}
		equal(t, "error", again.UnmarshalBinary(must(m.MarshalBinary())), nil)
		sameCells(t, &again, &m)
	})
}
