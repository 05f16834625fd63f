package netcode

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// churn keeps entities of every sort changing, coming, going and changing hands.
func churn(s *stage, seed uint64) {
	type held struct {
		id    ID
		owner string
		state sundry
	}
	random := rand.New(rand.NewPCG(seed, 0))
	var all []held
	s.onTick = func() {
		if len(all) < 12 {
			all = append(all, held{id: s.server.NewID()})
		}
		if random.IntN(5) == 0 {
			gone := random.IntN(len(all))
			all = slices.Delete(all, gone, gone+1)
		}
		for i := range all {
			e := &all[i]
			if random.IntN(20) == 0 {
				e.owner = []string{"", "a", "b"}[random.IntN(3)]
			}
			if random.IntN(20) == 0 {
				s.server.Teleport(e.id)
			}
			e.state.mutate(random, 30)
			crates.Put(s.server, e.id, e.owner, &e.state)
		}
		if random.IntN(3) == 0 {
			scores.Set(s.server, &scoreboard{Points: random.IntN(2), Round: random.IntN(2)})
		}
	}
}

func TestClientEqualsServerAtEverySnapshotItGets(t *testing.T) {
	s := newStage(t, nil)
	churn(s, 1)
	steady, slow, blinkered := s.watch("a", 0, 0), s.watch("b", 0, 0), s.watch("c", 0, 0)
	blinkered.sees = func(e *Replica, _ bool) bool { return (uint64(e.ID())+s.server.Tick()/4)%3 > 0 }
	for _, skipped := range []int{0, 1, 0, 5, 1, 1, 2, 500, 0, 3, 0} {
		for i := range skipped + 1 {
			slow.backedUp = i < skipped
			s.lockstep()
			steady.checkEqualsServer()
			blinkered.checkEqualsServer()
		}
		slow.checkEqualsServer()
	}
	for i := range 500 {
		slow.backedUp = i%5 == 1 || i%7 == 3
		s.lockstep()
		if !slow.backedUp {
			slow.checkEqualsServer()
		}
	}
}

func TestFiveThousandEntitiesInOneTickThenALateJoin(t *testing.T) {
	s := newStage(t, nil)
	early := s.watch("a", 0, 0)
	s.lockstep()
	for i := range 5000 {
		s.spawn(walker{X: float64(i), Shots: -i})
	}
	s.lockstep()
	late := s.watch("b", 0, 0)
	s.lockstep()
	early.checkEqualsServer()
	late.checkEqualsServer()
}

func TestJoinerAfterALeaverEqualsServer(t *testing.T) {
	s := newStage(t, nil)
	churn(s, 2)
	a := s.watch("a", 0, 0)
	s.run(time.Second)
	a.peer.Leave()
	s.actors = nil
	s.run(time.Second)
	b := s.watch("b", 0, 0)
	s.lockstep()
	b.checkEqualsServer()
}

func TestEntityThatChangedOutOfViewIsRightAtFirstSight(t *testing.T) {
	s := newStage(t, nil)
	a, id := s.watch("a", 0, 0), s.spawn(walker{X: 1})
	s.run(time.Second)
	a.sees = func(*Replica, bool) bool { return false }
	*s.walkers[id] = walker{X: 7, Y: 8, Shots: 3}
	s.run(time.Second)
	a.sees = nil
	seen := false
	a.onFrame = func() {
		w, found := a.drawn(id)
		seen = seen || found
		if found && w != *s.walkers[id] {
			t.Fatalf("drawn as %+v", w)
		}
	}
	s.run(time.Second)
	if !seen {
		t.Error("it never came into view")
	}
}

func TestOnlyTheOwnerLearnsOfOwnerFields(t *testing.T) {
	s := newStage(t, nil)
	owner, other := s.play("a", 0, 0), s.watch("b", 0, 0)
	s.lockstep()
	var got [][]byte
	other.onReceive = func(message []byte) { got = append(got, message) }
	s.lockstep()
	owner.state.Ammo = 77
	s.lockstep()
	if ammo := owner.Me().Latest().Number("ammo"); ammo != 77 || !slices.Equal(got[0], got[1]) {
		t.Errorf("the owner has %v, and the other client got %x", ammo, got)
	}
	other.checkEqualsServer()
}

func TestKeyframeJoinsTheStreamWithoutDisturbingIt(t *testing.T) {
	s := newStage(t, nil)
	churn(s, 3)
	recorded := s.watch("recorder", 0, 0)
	s.run(time.Second)
	s.lockstep()
	seeker := &actor{Client: NewClient(nil), stage: s}
	feed := func(message []byte) { must(t, seeker.Receive(s.now, message)) }
	recorded.peer.Keyframe(feed)
	recorded.onReceive = feed
	for range 50 {
		seeker.checkEqualsServer()
		s.lockstep()
		recorded.checkEqualsServer()
	}
}

func TestResumeStartsAfreshAndIgnoresInputsInFlight(t *testing.T) {
	s := newStage(t, nil)
	a := s.play("a", 100*time.Millisecond, 0)
	a.press(walkInput{DX: 1})
	s.run(time.Second)
	a.peer.Connect()
	s.run(tickTime)
	a.peer.Connect() // the first welcome's begin is then stale too
	before := a.state.X
	s.run(180 * time.Millisecond)
	if a.state.X != before {
		t.Errorf("old inputs moved the player from %v to %v", before, a.state.X)
	}
	s.run(time.Second)
	if a.state.X < before+4 || a.Stats().Corrections != 0 {
		t.Errorf("at %v with %+v", a.state.X, a.Stats())
	}
}
