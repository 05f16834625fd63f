package room

import (
	"cmp"
	"container/heap"
)

// Timer is a function waiting for its tick. Timers run just before
// [Game.Tick], in the order in which they were set, and end with the game.
// Use it only on the room's goroutine.
type Timer struct {
	due, every uint64
	ticks      uint64 // as it was set
	order      uint64
	f          func()
}

// After runs f once, the given number of ticks from now, and at least one.
func (r *Room) After(ticks int, f func()) *Timer { return r.setTimer(ticks, 0, f) }

// Every runs f each time the given number of ticks has passed, at least one.
func (r *Room) Every(ticks int, f func()) *Timer { return r.setTimer(ticks, max(ticks, 1), f) }

// Stop keeps the timer from running again. It is safe on a nil timer.
func (t *Timer) Stop() {
	if t != nil {
		t.f = nil
	}
}

func (r *Room) setTimer(ticks, every int, f func()) *Timer {
	r.timersSet++
	wait := uint64(max(ticks, 1))
	t := &Timer{due: r.tick + wait, ticks: wait, every: uint64(every), order: r.timersSet, f: f}
	heap.Push(&r.timers, t)
	return t
}

func (r *Room) runTimers() {
	for len(r.timers) > 0 && r.timers[0].due <= r.tick && r.closing == "" {
		t := r.timers[0]
		if t.every > 0 && t.f != nil {
			t.due += t.every
			heap.Fix(&r.timers, 0)
		} else {
			heap.Pop(&r.timers)
		}
		if t.f != nil {
			r.guard(t.f)
		}
	}
}

type timerHeap []*Timer

func (h *timerHeap) Len() int      { return len(*h) }
func (h *timerHeap) Swap(i, j int) { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *timerHeap) Push(t any)    { *h = append(*h, t.(*Timer)) }

func (h *timerHeap) Less(i, j int) bool {
	a, b := (*h)[i], (*h)[j]
	return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(a.order, b.order)) < 0
}

func (h *timerHeap) Pop() any {
	last := len(*h) - 1
	t := (*h)[last]
	(*h)[last] = nil
	*h = (*h)[:last]
	return t
}
