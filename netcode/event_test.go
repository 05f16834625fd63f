package netcode

import (
	"slices"
	"testing"
)

func TestEventsKeepTheirOrderAndTickThroughSkippedSnapshots(t *testing.T) {
	s := newStage(t, nil)
	a, other := s.watch("a", 0, 0), s.watch("b", 0, 0)
	var got, want [][2]int
	must(t, bangs.On(a.Client, func(tick uint64, b bang) { got = append(got, [2]int{int(tick), b.N}) }))
	for tick := 1; tick <= 20; tick++ {
		bangs.Broadcast(s.server, bang{tick})
		bangs.Send(s.server, bang{999}, other.peer)
		bangs.Send(s.server, bang{-tick}, a.peer)
		want = append(want, [2]int{tick, tick}, [2]int{tick, -tick})
		a.backedUp = tick%10 != 0
		s.lockstep()
		if (a.peer.Queued() > 0) != a.backedUp {
			t.Fatalf("tick %d: %d bytes wait", tick, a.peer.Queued())
		}
	}
	if !slices.Equal(got, want) || a.Stats().Snapshots != 2 {
		t.Errorf("got %v in %d snapshots", got, a.Stats().Snapshots)
	}
}
