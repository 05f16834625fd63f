package room

import (
	"context"
	"runtime"
	"runtime/pprof"
	"time"
)

// A room's life, all of it on the room's own goroutine:
//
//	run      the goroutine: loop, and then shut        this file
//	loop     sleeps until a tick is due or it is woken
//	step     one tick: read, timers, Game.Tick, flush
//	attend   all other work: posts, newcomers, review
//	review   closes the room, or starts its game       lifecycle.go
//	start    waiting -> playing
//	finish   playing -> waiting
//	shut     lets the members go, and runs the hooks   close.go
//
// With a store it is also saved and restored; see the top of store.go.

// maxCatchUp bounds the ticks run back to back after a stall.
const maxCatchUp = 3

// run is the room's goroutine. With no player in it the room closes, but not
// before grace has passed; a negative grace never does.
func (r *Room) run(grace time.Duration) {
	// The label finds this room in a CPU profile, and its stack if it hangs.
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels(profileLabel, r.id)))
	r.mayEmpty = grace == 0
	if grace > 0 {
		r.idleAlarm = r.setAlarm(grace, func() { r.mayEmpty = true })
	}
	r.beginWaiting()
	catchGoexit(r.loop, r.shutAfterGoexit)
	catchGoexit(r.shut, r.shutAfterGoexit)
}

// loop returns when the room is to close. A playing room reads its connections
// once a tick; a waiting one sleeps until a connection or a post wakes it.
func (r *Room) loop() {
	r.attend()
	for r.closing == "" {
		if r.tickIsDue() {
			r.catchUp()
			continue
		}
		if r.ticking() {
			r.beat.wakeWhenDue(r)
		}
		<-r.inbox.wake
		signalled := r.inbox.signalled.Swap(false)
		if signalled {
			r.attend()
		}
		if r.tickIsDue() {
			r.step()
		}
	}
}

func (r *Room) tickIsDue() bool { return r.ticking() && r.manager.now() >= r.due }

// catchUp runs a tick that is late. Posts and other goroutines still get their turn.
func (r *Room) catchUp() {
	runtime.Gosched()
	r.attend()
	if r.tickIsDue() {
		r.step()
	}
}

// attend does the work that is not a tick's.
func (r *Room) attend() {
	r.pulse.beginWork()
	r.runPosts()
	if !r.ticking() {
		r.pollWoken()
	}
	r.settle()
	r.review()
	if !r.ticking() {
		r.flush()
		r.arm()
		r.departIfAsked()
	}
	r.checkpointIfDue()
	r.traffic.report(r.manager)
	r.pulse.endWork()
}

// step runs one tick.
func (r *Room) step() {
	r.pulse.beginWork()
	defer r.pulse.endWork()
	began := r.manager.now()
	for _, p := range r.members {
		if p.client != nil {
			r.poll(p.client)
		}
	}
	r.settle()
	if r.game == nil || r.closing != "" {
		return
	}
	if !r.waitsForSaves {
		r.tick++
		r.runTimers()
		r.guard(r.game.Tick)
	}
	r.settle()
	r.flush()
	r.traffic.report(r.manager)
	r.checkpointIfDue()
	r.schedule(began, r.manager.now())
	r.departIfAsked()
}

// now is the time since the manager was made. It reads one clock, where time.Now reads two.
func (m *Manager) now() time.Duration { return time.Since(m.epoch) }

func (r *Room) period() time.Duration { return time.Second / time.Duration(r.kind.TickRate) }

// firstTick puts all rooms of one rate on the same [beat].
func (r *Room) firstTick() time.Duration {
	return r.manager.now().Truncate(r.period()) + r.period()
}

// schedule counts the tick that has just run, and says when the next is due.
func (r *Room) schedule(began, ended time.Duration) {
	period := r.period()
	due := r.due + period
	var overruns uint64
	if late := ended - due; late > 0 {
		skipped := max(0, int64(late/period)+1-maxCatchUp)
		due += time.Duration(skipped) * period
		overruns = 1 + uint64(skipped)
	}
	r.setDue(due)
	r.manager.counters.countTick(ended-began, overruns)
}

func (r *Room) setDue(due time.Duration) {
	r.due = due
	r.pulse.due.Store(int64(due))
}

func (r *Room) poll(c *Client) {
	if r.closing != "" {
		return
	}
	err := c.conn.Poll(c.receiveSeated)
	if err != nil && c.player != nil {
		r.disconnect(c, err)
	}
}

// pollWoken reads the connections that have woken a waiting room.
func (r *Room) pollWoken() {
	for _, p := range r.members {
		c := p.client
		if c == nil || !c.woken.Load() {
			continue
		}
		c.woken.Store(false)
		c.armed = false
		r.poll(c)
	}
}

func (r *Room) flush() {
	for _, p := range r.members {
		c := p.client
		if c == nil {
			continue
		}
		err := c.conn.Flush()
		if err == nil {
			continue
		}
		r.poll(c) // its last words may be that it is leaving
		if c.player != nil {
			r.disconnect(c, err)
		}
	}
	r.settle()
}

// arm asks the connections of a waiting room to wake it.
func (r *Room) arm() {
	if r.ticking() {
		return
	}
	for _, p := range r.members {
		c := p.client
		if c != nil && (!c.armed || c.conn.Backlog() > 0) {
			c.armed = true
			c.conn.Notify(c.wakeRoom)
		}
	}
}

// settle makes the changes that had to wait for a callback or a Poll to return.
func (r *Room) settle() {
	for len(r.deferred) > 0 { // a change may add more
		change := r.deferred[0]
		r.deferred = r.deferred[1:]
		change()
	}
	r.deferred = nil
	for _, c := range r.released {
		r.publish(func(*listing) { c.setOwner(nil) })
		go catchGoexit(c.roam, c.endAfterGoexit)
	}
	r.released = nil
}
