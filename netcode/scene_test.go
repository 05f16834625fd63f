package netcode

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAnEntityThatLastsOneTickIsDrawnAtAnyFrameRateButNotAfterAPause(t *testing.T) {
	for frame, want := range map[int]int{7: 60, 34: 60, 50: 60, 200: 60, 3500: 0} {
		s := newStage(t, nil)
		a := s.watch("a", 0, 20*time.Millisecond)
		s.run(time.Second)
		a.frame = time.Duration(frame) * time.Millisecond
		seen := map[ID]bool{}
		a.onFrame = func() {
			for e := range a.Entities() {
				seen[e.ID()] = true
			}
		}
		s.run(2 * tickTime)
		for range 60 {
			id := s.spawn(walker{})
			s.run(tickTime)
			delete(s.walkers, id)
		}
		s.run(4 * time.Second)
		if left := slices.Collect(a.Entities()); len(seen) != want || len(left) != 0 {
			t.Errorf("with a frame every %d ms, %d were drawn and %d stay", frame, len(seen), len(left))
		}
	}
}

func TestWhenControlMovesBothEntitiesAreDrawnOnceInEveryFrame(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 100*time.Millisecond, 30*time.Millisecond)
	b := s.watch("b", 50*time.Millisecond, 0)
	ids := []ID{a.peer.Controlled(), s.spawn(walker{X: 7, Ammo: 3})}
	s.run(time.Second)
	for _, viewer := range s.actors {
		want := slices.Collect(viewer.Entities())
		viewer.onFrame = func() {
			got := slices.Collect(viewer.Entities())
			if len(got) != 2 || !slices.Contains(got, want[0]) || !slices.Contains(got, want[1]) {
				t.Fatalf("tick %d: %s draws %v, want %v", viewer.Tick(), viewer.PlayerID(), got, want)
			}
		}
	}
	for turn := 1; turn <= 4; turn++ {
		id := ids[turn%2]
		a.peer.Control(id)
		a.state = s.walkers[id]
		b.backedUp = turn > 2
		s.run(3 * tickTime)
		b.backedUp = false
		s.run(time.Second)
		a.checkEqualsServer()
		b.checkEqualsServer()
	}
}

func TestAnIDThatGetsAnotherOwnerWithoutControlIsANewEntity(t *testing.T) {
	s := newStage(t, nil)
	a := s.watch("a", 0, 0)
	owner := "x"
	s.onTick = func() { walkers.Put(s.server, 1, owner, &walker{}) }
	s.run(time.Second)
	before := a.Entity(1)
	owner = "y"
	s.lockstep()
	if a.Entity(1) == before {
		t.Error("it is the same entity")
	}
}

func TestLargeChangesWithoutEndShortenTheHistoryAndThenAreAnError(t *testing.T) {
	type heavy struct {
		List []int `net:"len=4095"`
	}
	heavies := NewKind[heavy]("heavy")
	for rate, wantError := range map[int]bool{20: false, 1000: true} {
		server, err := NewServer(&ServerOptions{TickRate: rate}, heavies)
		must(t, err)
		peer := server.Join("a")
		peer.Connect()
		c := NewClient(nil)
		for tick := 0; tick < 24 && err == nil; tick++ {
			for id := range ID(256) {
				heavies.Put(server, id+1, "", &heavy{[]int{tick}})
			}
			server.Commit()
			peer.Update(server.Replicas(), nil, func(message []byte) { err = c.Receive(0, message) })
			held := 0
			for e := range c.Known() {
				held += cap(e.records)
			}
			if held > maxHeldWords {
				t.Fatalf("the client holds %d words", held)
			}
		}
		namesLimit := errors.Is(err, ErrMalformed) && strings.Contains(err.Error(), "16777216")
		if (err != nil) != wantError || namesLimit != wantError {
			t.Errorf("at %d ticks a second: %v", rate, err)
		}
	}
}

func TestMoreCellsThanAMessageHoldsGoInSeveral(t *testing.T) {
	s := newStage(t, nil)
	a := s.watch("a", 0, 0)
	var counts []int
	a.options.OnCells = func(_ uint64, changes []CellChange) { counts = append(counts, len(changes)) }
	s.lockstep()
	s.server.ChangeCells(make([]CellChange, maxCellChanges+1))
	s.lockstep()
	w := s.server.stamped(cellsMessage)
	w.uvar(maxCellChanges+1, 4)
	err := a.Receive(0, w.finish())
	if !slices.Equal(counts, []int{maxCellChanges, 1}) || err == nil || !strings.Contains(err.Error(), "changed cells") {
		t.Errorf("got %v, and for one too many %v", counts, err)
	}
}
