package netcode

import (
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
