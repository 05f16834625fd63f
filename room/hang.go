package room

import (
	"fmt"
	"runtime/pprof"
	"strings"
	"time"
)

const (
	// profileLabel is the pprof label that holds a goroutine's room.
	profileLabel = "room"
	// extraPatience multiplies Options.HangTimeout where slowness has an excuse:
	// on a crowded server, and for the members of a room whose game is loading or closing.
	extraPatience = 4
	// pauseGap between two looks means that the whole process stood still. The wait
	// for a hang then starts again, or each step in a debugger would add a look to it.
	pauseGap = time.Second
)

// hang is the watchdog's record of one room. Manager.mu guards it.
//
// Nothing can stop a goroutine, so a hung room is only cut off: it is unlisted,
// and its members' connections are closed. If it ever wakes, it finds that they
// have left. It then closes, or goes on if it is a persistent world. One with
// saves may have been restarted by then; see restartAfterHang.
type hang struct {
	work     uint64        // pulse.work at the last look
	lookedAt time.Duration // the time of that look, by Manager.now
	stuck    bool          // it saw the same work as the look before
	stuckFor time.Duration // as counted in looks
	hung     bool
	letGo    bool // its members have been
}

// patiently is guard for game code that may wait for a disk or a database. The
// members wait extraPatience times as long for it.
func (r *Room) patiently(f func()) {
	r.pulse.loading.Store(true)
	r.guard(f)
	r.pulse.beginWork() // what follows is timed afresh
	r.pulse.loading.Store(false)
}

// noteProgress needs Manager.mu.
func (r *Room) noteProgress(now time.Duration) {
	h := &r.listing.hang
	work := r.pulse.work.Load()
	h.stuck = work != 0 && work == h.work
	h.work = work
	if !h.stuck || now-h.lookedAt > pauseGap {
		h.stuckFor = 0
	}
	h.lookedAt = now
}

// judgeHangs needs m.mu.
func (m *Manager) judgeHangs(crowded bool) {
	limit := m.options.HangTimeout
	if limit < 0 {
		return
	}
	waited := lookInterval
	if crowded {
		waited /= extraPatience
	}
	var found []*Room
	for r := range m.running {
		h := &r.listing.hang
		if !h.stuck {
			continue
		}
		h.stuckFor += waited
		if h.stuckFor < limit {
			continue
		}
		if !h.hung {
			h.hung = true
			found = append(found, r)
			r.enqueue(r.wakeFromHang)
		}
		mayStillLoad := r.pulse.loading.Load() && h.stuckFor/extraPatience < limit
		if !h.letGo && !mayStillLoad {
			r.letMembersGo()
			go r.restartAfterHang()
		}
	}
	if len(found) > 0 {
		go logHangs(found)
	}
}

// letMembersGo needs Manager.mu. It also ends the clients that wait to be admitted.
func (r *Room) letMembersGo() {
	r.listing.hang.letGo = true
	r.cancelSeats(Hung)
	r.manager.wakeWaiters()
	for c := range r.listing.clients {
		c.cutOff.Store(true)
		go c.end(Hung, "room", r.id)
	}
}

// wakeFromHang runs on the room's goroutine, if that comes back.
func (r *Room) wakeFromHang() {
	var letGo bool
	r.publish(func(l *listing) {
		letGo = l.hang.letGo
		l.hang = hang{}
	})
	r.logger.Warn("the hung room has woken")
	if letGo {
		for _, p := range r.members {
			r.remove(p, Hung)
		}
	}
}

// logHangs logs each room with the stacks of its goroutine and of those that it started.
func logHangs(rooms []*Room) {
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a Builder takes everything
	for _, r := range rooms {
		label := fmt.Sprintf("%q:%q", profileLabel, r.id)
		var stacks []string
		for stack := range strings.SplitSeq(profile.String(), "\n\n") {
			_, frames, found := strings.Cut(stack, label+"}\n")
			if found {
				stacks = append(stacks, frames)
			}
		}
		r.logger.Error("game code does not return, so its room is cut off",
			"reason", Hung, "stack", strings.Join(stacks, "\n\n"))
	}
}
