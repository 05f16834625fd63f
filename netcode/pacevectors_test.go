package netcode

import (
	"testing"
	"time"
)

func sendRateSession(t *testing.T) sessionVector {
	s := newStage(t, &ServerOptions{Map: func() []byte { return tinyMap }})
	parade(s, 1)
	a := s.play("p1", 40*time.Millisecond, 0)
	a.frame = 43171 * time.Microsecond
	tp := record(a, true)
	tp.press(walkInput{DX: 1})
	for _, rate := range []int{10, 4, 0} {
		must(t, a.peer.SetSendRate(rate))
		s.run(600 * time.Millisecond)
	}
	return tp.session(t, "a send rate that changes", true)
}

func budgetSession(t *testing.T) sessionVector {
	s := newStage(t, &ServerOptions{Map: func() []byte { return tinyMap }})
	var ids []ID
	for i := range 8 {
		ids = append(ids, s.spawn(walker{Y: float64(i)}))
	}
	s.onTick = func() {
		tick := int(s.server.Tick())
		for i, id := range ids {
			if w := s.walkers[id]; (tick+i/4*9)%18 > 5 { // they stop and start in two groups
				w.X += 0.125
				w.Facing += 0.4
			}
		}
		if tick == 30 {
			s.walkers[ids[7]].Y += 50
			s.server.Teleport(ids[7])
		}
	}
	a := s.watch("p1", 0, 0)
	a.frame = 43171 * time.Microsecond
	tp := record(a, true)
	a.squeeze(20)
	s.run(1400 * time.Millisecond)
	must(t, a.peer.SetBudget(0, nil))
	s.run(300 * time.Millisecond)
	return tp.session(t, "a budget that puts off entities as they start, move, stop and teleport", false)
}
