package room

import (
	"container/heap"
	"slices"
)

// A timer is a closure, which cannot be stored. But Kind.NewGame runs again for a
// restored game, and sets its timers again. Each of those is matched with a saved
// one by its number of ticks, and goes on where that one was.

type savedTimer struct {
	Ticks   uint64 `json:"ticks"`
	Repeats bool   `json:"repeats,omitempty"`
	Due     uint64 `json:"due,omitempty"` // 0 once it has run or was stopped
}

// noteFirstTimers is called when Kind.NewGame has returned.
func (r *Room) noteFirstTimers() {
	first := slices.Clone(r.timers)
	slices.SortFunc(first, func(a, b *Timer) int { return int(a.order - b.order) })
	r.keeper.firstTimers = first
}

// saveTimers returns those of Kind.NewGame, and how many others are waiting.
func (r *Room) saveTimers() (saved []savedTimer, others int) {
	others = r.countTimers()
	for _, t := range r.keeper.firstTimers {
		timer := savedTimer{Ticks: t.ticks, Repeats: t.every > 0}
		if t.f != nil && t.due > r.tick {
			timer.Due = t.due
			others--
		}
		saved = append(saved, timer)
	}
	return saved, others
}

func (r *Room) countTimers() int {
	n := 0
	for _, t := range r.timers {
		if t.f != nil {
			n++
		}
	}
	return n
}

// restoreTimers lets a timer with no match run from now.
func (r *Room) restoreTimers(saved []savedTimer) {
	saved = slices.Clone(saved)
	for _, t := range r.keeper.firstTimers {
		i := slices.IndexFunc(saved, func(s savedTimer) bool { return s.Ticks == t.ticks && s.Repeats == (t.every > 0) })
		if i < 0 {
			continue
		}
		if saved[i].Due == 0 {
			t.Stop()
		} else {
			t.due = saved[i].Due
		}
		saved = slices.Delete(saved, i, i+1)
	}
	heap.Init(&r.timers)
}
