package netcode

import (
	"errors"
	"strings"
	"testing"
	"time"
)

// A lamp is a world of one cell.
type lamp struct{ lit bool }

func (l *lamp) light() { l.lit = true }

func (l *lamp) Try(change func(), _ func(x, y int, before, after uint8)) (undo func()) {
	before := *l
	change()
	if *l == before {
		return nil
	}
	return func() { *l = before }
}

func TestARefusedEditIsUndoneWhenTheWorldsTypeIsAnInterface(t *testing.T) {
	type lighter interface{ light() }
	s := newStage(t, nil)
	a := s.play("a", 50*time.Millisecond, 0)
	world := &lamp{}
	wasLit := false
	must(t, Predict(a.Client, func() lighter { return world }, func(c *Context[lighter], _ *walker, in walkInput) {
		if in != (walkInput{}) {
			c.World.light() // as the server's step does not
			wasLit = true
		}
	}))
	s.run(time.Second)
	a.press(walkInput{DX: 1})
	s.run(200 * time.Millisecond)
	a.press(walkInput{})
	s.run(time.Second)
	if !wasLit || world.lit {
		t.Errorf("the step lit the lamp: %v; it is still lit: %v", wasLit, world.lit)
	}
}

// sendOneCell gives a client a change with no snapshot behind it.
func sendOneCell(s *stage, c *Client) error {
	w := s.server.stamped(cellsMessage)
	w.uvar(1, 4)
	w.uvar(0, 7)
	w.uvar(0, 7)
	w.bits(1, 8)
	afterType := bitReader{data: w.finish()[1:]}
	return c.receiveCells(&afterType) // after an error, Receive would go on to apply all that waits
}

func TestTooManyCellsThatWaitForASnapshotAreAnError(t *testing.T) {
	s := newStage(t, nil)
	a := s.watch("a", 0, 0)
	s.lockstep()
	a.edits.held = make([]timedChange, maxWaitingCells-1, maxWaitingCells)
	must(t, sendOneCell(s, a.Client))
	err := sendOneCell(s, a.Client)
	if !errors.Is(err, ErrMalformed) || !strings.Contains(err.Error(), "at most 4194304 changed cells") {
		t.Errorf("got %v", err)
	}
}

func TestTooManyCellsThatWaitToBeDrawnAreDrawnEarly(t *testing.T) {
	s := newStage(t, nil)
	a := s.watch("a", 0, 0)
	s.lockstep()
	drawn := 0
	a.options.OnDrawnCell = func(CellChange) { drawn++ }
	a.edits.undrawn = make([]timedChange, maxWaitingCells-1, maxWaitingCells)
	for _, want := range []int{0, maxWaitingCells} {
		must(t, sendOneCell(s, a.Client))
		if drawn != want {
			t.Fatalf("%d cells are drawn, want %d", drawn, want)
		}
	}
}
