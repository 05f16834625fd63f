package match_test

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/match"
)

func TestMapChangesReachClientsAndPredictorsButNotTheLevel(t *testing.T) {
	var a arena
	play(t, &a, maze, match.Options{}, func(t *testing.T, s session) {
		var stamped, changed uint64
		options := roughLink(1)
		options.Client.Game.OnCells = func(tick uint64, _ []netcode.CellChange) { stamped = tick }
		c := s.join("a", options)
		s.press(c, controls{DX: 1})
		s.do(func() { a.Map().Set(9, 1, gridmap.Floor); changed = a.Tick() })
		s.Step(150)
		if x := c.Game().Me().Predicted().Number("x"); x < 18 || c.Game().Stats().Corrections != 0 || stamped != changed || !maze.Blocked(9, 1) {
			t.Errorf("at x = %v; changed at tick %d and stamped %d; %+v", x, changed, stamped, c.Game().Stats())
		}
		s.do(func() { a.Map().Define(7, gridmap.BlocksMovement); a.Map().Set(3, 8, 7) })
		s.Step(10)
		if late := s.join("b", nil); !c.World().Blocked(3, 8) || late.World().String() != c.World().String() || late.World().Blocked(9, 1) {
			t.Errorf("the clients have\n%v\nand\n%v", c.World(), late.World())
		}
	})
}

// rubble is a map that takes most of a byte for each cell.
func rubble(t *testing.T, side int) *gridmap.Map {
	level := openField(t, side)
	random := rand.New(rand.NewPCG(1, 2))
	for i := 4 * side; i < side*side; i++ {
		level.Set(i%side, i/side, gridmap.Cell(random.IntN(2)))
	}
	return level
}

func paint(m *gridmap.Map, count int, cell gridmap.Cell) {
	for i := range count {
		m.Set(i%m.Width(), 8+i/m.Width(), cell)
	}
}

func checkSameMap(t *testing.T, got, want *gridmap.Map) {
	t.Helper()
	gotBytes, err := got.MarshalBinary()
	must(t, err)
	wantBytes, err := want.MarshalBinary()
	must(t, err)
	if !bytes.Equal(gotBytes, wantBytes) {
		t.Error("the client's map differs from the server's")
	}
}

func TestAMapEditCostsBytesInProportion(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	var a arena
	play(t, &a, rubble(t, 2048), match.Options{}, func(t *testing.T, s session) {
		c := s.join("a", nil)
		for i, count := range []int{2100, 2100, 100_000} {
			before := c.Game().Stats().BytesIn
			s.do(func() { paint(a.Map(), count, gridmap.Cell(8+i)) })
			s.Step(2)
			if sent := c.Game().Stats().BytesIn - before; sent > int64(5*count) {
				t.Errorf("%d cells took %d bytes", count, sent)
			}
		}
		s.Step(2)
		checkSameMap(t, c.World(), a.Map())
	})
}

func TestAnEditThatIsLongerThanTheMapGoesWhole(t *testing.T) {
	var a arena
	play(t, &a, openField(t, 512), match.Options{}, func(t *testing.T, s session) {
		c := s.join("a", nil)
		before := c.Game().Stats().BytesIn
		s.do(func() { paint(a.Map(), 10_000, gridmap.Wall) })
		s.Step(2)
		checkSameMap(t, c.World(), a.Map())
		if sent := c.Game().Stats().BytesIn - before; sent > 200 {
			t.Errorf("it took %d bytes", sent)
		}
	})
}

func TestMapChangesDropNobodyWhoIsBehind(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	for name, change := range map[string]func(m *gridmap.Map, cell gridmap.Cell){
		"whole maps": func(m *gridmap.Map, cell gridmap.Cell) { m.Define(cell, gridmap.BlocksSight) },
		"cells":      func(m *gridmap.Map, cell gridmap.Cell) { paint(m, 60_000, cell) },
	} {
		t.Run(name, func(t *testing.T) {
			var a arena
			play(t, &a, rubble(t, 1024), match.Options{}, func(t *testing.T, s session) {
				c := s.join("a", nil)
				link := c.Link()
				heard := 0
				must(t, noises.On(c.Game(), func(uint64, number) { heard++ }))
				before := c.Game().Stats().BytesIn
				link.Stall(2 * time.Second)
				for i := range 20 {
					s.do(func() {
						change(a.Map(), gridmap.Cell(8+i))
						match.Emit(a.Match, noises, number{})
					})
					s.Step(2)
				}
				s.Step(60)
				checkSameMap(t, c.World(), a.Map())
				if sent := c.Game().Stats().BytesIn - before; c.Link() != link || heard != 20 || sent > 2<<20 {
					t.Errorf("reconnected: %v; %d events; %d bytes", c.Link() != link, heard, sent)
				}
			})
		})
	}
}
