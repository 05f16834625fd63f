package gridmap

import (
	"encoding/binary"
	"encoding/hex"
	"hash/fnv"
	"math"
	"os"
	"testing"

	json "github.com/goccy/go-json"
)

const moverVectorFile = "../room/webclient/test/vectors/movers.json"

// A moverBlock is a map, and the hash of 1,000 moves and 1,000 walker's steps on it.
type moverBlock struct {
	Map  []byte `json:"map"`
	Hash string `json:"hash"`
}

func (s *xorshift) landscape() *Map {
	m := must(New(5+s.below(8), 5+s.below(8)))
	_ = m.DefineTerrain(4, Terrain{Cost: 0.3 + float64(s.unit()*3)})
	_ = m.DefineTerrain(5, Terrain{NoEntry: Sides(s.below(16)), NoExit: Sides(s.below(16))})
	for range m.Width() * m.Height() / 3 {
		m.Set(s.below(m.Width()), s.below(m.Height()), Cell(s.pick(1, 1, 4, 5)))
	}
	return m
}

// hashOfMovers has a twin in room/webclient/test/movers.test.js.
func hashOfMovers(m *Map, block int) string {
	s, hash := xorshift(uint32(block+1)*2654435761), fnv.New32a()
	note := func(numbers ...float64) {
		for _, v := range numbers {
			hash.Write(binary.BigEndian.AppendUint64(nil, math.Float64bits(v)))
		}
	}
	place := func(cells int) float64 { return float64(s.below(cells)) + s.pick(0.5, s.unit()) }
	for range 20 {
		var solids squares
		for range 4 {
			solids = append(solids, square{place(m.Width()), place(m.Height()), s.pick(1, 0.8, 2.5), uint32(s.pick(1, 2))})
		}
		mv := Mover{Size: s.pick(1, 0.8, 0.1+s.unit()), Speed: s.pick(5, 4.3, 90), Step: s.pick(0, 1.0/1024), Assist: s.pick(0, 0.5, s.unit())}
		wk := Walker{Speed: s.pick(4, 3.75, s.unit()*60), Diagonal: s.below(2) == 0, TurnTime: s.pick(0, 0.1)}
		mv.BlockedBy = uint32(s.below(3))
		wk.BlockedBy = mv.BlockedBy
		x, y := place(m.Width()), place(m.Height())
		freeX, freeY, _ := mv.NearestFree(m, solids, x, y)
		note(freeX, freeY)
		w := WalkAt(PointAt(x, y))
		var dx, dy float64
		for range 50 {
			if s.below(4) == 0 {
				dx, dy = s.direction(mv.Speed * tick * 256)
			}
			x, y = mv.Move(m, solids, x, y, dx, dy, tick)
			bumped := wk.Step(m, solids, &w, dx, dy, tick)
			note(x, y, w.X, w.Y, float64(w.FaceX), float64(w.FaceY), float64(bit(w.Moving)), float64(bit(bumped)))
			note(float64(w.HeldX), float64(w.HeldY), float64(w.NextX), float64(w.NextY), float64(w.TurnWait))
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func TestMoverVectorsForTheBrowserAreCurrent(t *testing.T) {
	var got, want []moverBlock
	s := xorshift(7)
	for block := range 40 {
		m := s.landscape()
		got = append(got, moverBlock{must(m.MarshalBinary()), hashOfMovers(m, block)})
	}
	if *update {
		equal(t, "write", os.WriteFile(moverVectorFile, append(must(json.MarshalIndent(got, "", "  ")), '\n'), 0o600), nil)
	}
	equal(t, "read", json.Unmarshal(must(os.ReadFile(moverVectorFile)), &want), nil)
	equal(t, "vectors (clients depend on them)", got, want)
}
