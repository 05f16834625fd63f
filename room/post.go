package room

import (
	"context"
	"sync"
	"sync/atomic"
)

const maxPosts = 4096

// inbox is how other goroutines reach a room.
type inbox struct {
	wake      chan struct{}
	signalled atomic.Bool // the wake-up is not just the beat's

	mu     sync.Mutex
	work   []func()
	closed bool
}

// Post runs f on the room's goroutine, in order and between ticks. It is safe
// from any goroutine and never blocks. It returns [NotFound] once the room has
// closed and [Busy] while 4,096 functions are waiting. If the room closes
// first, f does not run.
func (r *Room) Post(f func()) error {
	r.inbox.mu.Lock()
	waiting := len(r.inbox.work)
	r.inbox.mu.Unlock()
	if waiting >= maxPosts {
		return Busy
	}
	queued := r.enqueue(func() { r.guard(f) })
	if !queued {
		return NotFound
	}
	return nil
}

// Go runs slow work on a goroutine of its own, and then done, with the result,
// on the room's. It is safe from any goroutine. The work must not touch the
// room or the game. When the room closes, the context ends and done does not
// run. It does run if only the game has ended, and however many posts are
// waiting. A panic in either closes the room.
func Go[T any](r *Room, work func(context.Context) (T, error), done func(T, error)) {
	fail := func() { r.enqueue(func() { r.Close(GamePanic) }) }
	run := func() {
		defer func() {
			v := recover()
			if v != nil {
				r.logPanic(v)
				fail()
			}
		}()
		result, err := work(r.ctx)
		r.enqueue(func() { r.guard(func() { done(result, err) }) })
	}
	go catchGoexit(run, func() {
		logGoexit(r.logger)
		fail()
	})
}

// enqueue adds work that is dropped if the room closes first.
func (r *Room) enqueue(f func()) bool {
	return r.enqueueAlways(func() {
		if r.closing == "" {
			f()
		}
	})
}

// enqueueAlways adds work that runs even if the room is closing by then.
func (r *Room) enqueueAlways(f func()) bool {
	r.inbox.mu.Lock()
	defer r.inbox.mu.Unlock()
	if r.inbox.closed {
		return false
	}
	r.inbox.work = append(r.inbox.work, f)
	r.signal()
	return true
}

func (r *Room) signal() {
	r.inbox.signalled.Store(true)
	trySignal(r.inbox.wake)
}

func trySignal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// runPosts keeps its place in r.posts, so that none is lost if one ends the goroutine.
func (r *Room) runPosts() {
	r.inbox.mu.Lock()
	if len(r.posts) == 0 {
		r.posts = r.inbox.work
	} else {
		r.posts = append(r.posts, r.inbox.work...)
	}
	r.inbox.work = nil
	r.inbox.mu.Unlock()
	for len(r.posts) > 0 {
		f := r.posts[0]
		r.posts = r.posts[1:]
		r.pulse.beginWork() // many short posts are not one hang
		f()
		r.settle()
	}
	r.posts = nil
}

func (r *Room) closeInbox() {
	r.inbox.mu.Lock()
	r.inbox.closed = true
	r.inbox.mu.Unlock()
	r.runPosts()
}
