package netcode

import (
	"math"
	"testing"
	"time"
)

// largestJump follows the local player's drawn x from frame to frame.
func largestJump(a *actor) *float64 {
	last, largest := a.drawnSelf().X, 0.0
	a.onFrame = func() {
		x := a.drawnSelf().X
		last, largest = x, max(largest, math.Abs(x-last))
	}
	return &largest
}

func TestLocalPlayerMovesAtOnceAndEvenlyAt144Hz(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 100*time.Millisecond, 0)
	a.frame = time.Second / 144
	s.run(time.Second)
	a.press(walkInput{DX: 1})
	s.run(tickTime + 2*a.frame)
	if a.drawnSelf().X == 0 || a.state.X != 0 {
		t.Fatalf("after a step the player is drawn at %v, and the server has %v", a.drawnSelf().X, a.state.X)
	}
	last := a.drawnSelf().X
	a.onFrame = func() {
		x := a.drawnSelf().X
		if speed := (x - last) / a.frame.Seconds(); math.Abs(speed/walkSpeed-1) > 0.05 {
			t.Fatalf("a frame moved at %v", speed)
		}
		last = x
	}
	s.run(3 * time.Second)
}

func TestTapShorterThanATickIsSentOnce(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 0, 0)
	s.run(time.Second)
	a.press(walkInput{DX: 1, Fire: true})
	a.press(walkInput{})
	s.run(time.Second)
	if a.state.Shots != 1 || a.state.X != 43.0/256 {
		t.Errorf("the server has %+v", a.state)
	}
}

func TestReleasingAHeldKeyAddsNoStep(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 0, 0)
	a.press(walkInput{Fire: true})
	s.run(time.Second)
	sent := a.Stats().Inputs
	a.press(walkInput{Fire: true})
	a.press(walkInput{})
	s.run(time.Second)
	if a.state.Shots != sent {
		t.Errorf("%d shots from %d steps", a.state.Shots, sent)
	}
}

func TestShoveIsOneCorrectionEasedOut(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 100*time.Millisecond, 20*time.Millisecond)
	s.run(time.Second)
	jump := largestJump(a)
	a.state.X += 2
	s.run(3 * time.Second)
	if stats := a.Stats(); stats.Corrections != 1 || *jump > 0.2 || a.drawnSelf().X != 2 || a.freshSteps != stats.Inputs {
		t.Errorf("drawn at %v with a jump of %v, after %d steps that were not replays: %+v", a.drawnSelf().X, *jump, a.freshSteps, stats)
	}
}

func TestCosmeticFieldFollowsTheServerWithNoCorrection(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 50*time.Millisecond, 0)
	s.run(time.Second)
	a.state.Facing = math.Pi / 2
	s.run(3 * time.Second)
	if a.Stats().Corrections != 0 || a.drawnSelf().Facing != math.Pi/2 {
		t.Errorf("%+v, %+v", a.drawnSelf(), a.Stats())
	}
}

func TestCosmeticFieldInAListIsExemptToo(t *testing.T) {
	record := func(bag ...item) []uint64 { return quantize(crates.layout, &sundry{Bag: bag}, new([]uint64)) }
	differs := func(bag ...item) bool { return crates.layout.mispredicted(record(item{}), record(bag...)) }
	if differs(item{Worn: true}) || !differs(item{Kind: 1}) || !differs() {
		t.Error("only Worn is cosmetic")
	}
}

func TestTeleportedLocalPlayerDoesNotGlide(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 50*time.Millisecond, 0)
	s.run(time.Second)
	jump := largestJump(a)
	a.state.X = 50
	s.server.Teleport(a.peer.Controlled())
	s.run(time.Second)
	if *jump != 50 {
		t.Errorf("the largest jump was %v", *jump)
	}
}

func TestJumpThatTheStepMakesDoesNotGlide(t *testing.T) {
	for _, refused := range []bool{false, true} {
		s := newStage(t, nil)
		a := s.play("a", 50*time.Millisecond, 0)
		s.run(time.Second)
		if refused {
			s.onInput = func(*actor, walkInput) { a.state.Y = 0 }
		}
		leapt := false
		a.onFrame = func() {
			y := a.drawnSelf().Y
			leapt = leapt || y < -1999
			if y < 0 && y > -1999 {
				t.Fatalf("refused %v: drawn on the way, at %v", refused, y)
			}
		}
		a.press(leap)
		a.press(walkInput{})
		s.run(time.Second)
		if !leapt || a.drawnSelf().Y != a.state.Y {
			t.Errorf("refused %v: leapt %v, and ends at %v", refused, leapt, a.drawnSelf().Y)
		}
	}
}

func TestMapChangeReachesThePredictor(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 100*time.Millisecond, 0)
	var changedAt uint64
	a.options.OnCells = func(tick uint64, changes []CellChange) { changedAt, a.wall = tick, float64(changes[0].X) }
	a.press(walkInput{DX: 1})
	for a.state.X < 4.5 {
		s.run(tickTime)
	}
	// The client has already predicted its way past where the wall appears, but the server has not got there.
	tick := s.server.Tick()
	s.wall = 5
	s.server.ChangeCells([]CellChange{{X: 5}})
	a.options.OnSnapshot = func(now uint64) {
		if x := a.Me().Predicted().Number("x"); now >= tick && x != 5 {
			t.Fatalf("tick %d: predicted %v", now, x)
		}
	}
	s.run(time.Second)
	if changedAt != tick || a.Stats().Corrections != 0 {
		t.Errorf("changed at %d, want %d; %+v", changedAt, tick, a.Stats())
	}
}

func TestPredictionFollowsControl(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 50*time.Millisecond, 0)
	a.press(walkInput{DX: 1})
	s.run(time.Second)
	delete(s.walkers, a.peer.Controlled())
	s.run(time.Second)
	if a.Me() != nil {
		t.Fatal("the entity outlived the server's")
	}
	a.peer.Control(s.spawn(walker{X: 100}))
	a.state = s.walkers[a.peer.Controlled()]
	s.run(time.Second)
	if a.Me().Predicted().Number("x") <= a.state.X || a.Stats().Corrections != 0 {
		t.Errorf("predicted %v, server %v, %+v", a.Me().Predicted().Map(), a.state.X, a.Stats())
	}
}

func TestPendingInputsAreBoundedWhenTheServerGoesQuiet(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 0, 0)
	s.run(time.Second)
	a.backedUp = true
	s.run(20 * time.Second)
	if a.Stats().PendingInputs != 150 {
		t.Errorf("%+v", a.Stats())
	}
}
