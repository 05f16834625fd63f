package cluster

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	json "github.com/goccy/go-json"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gridtick/gridtick/room"
)

// view is this node's copy of what the directory says about the others. It is
// safe for concurrent use.
//
// Its clock is the time that NATS put on this node's own latest renewal. So the
// nodes' clocks need not agree, and a node that falls behind in reading the
// directory does not take the others for dead.
type view struct {
	self   peer
	pace   pace
	listed atomic.Pointer[[]room.Info]

	mu         sync.Mutex
	leases     map[string]*leaseState  // by node id
	rooms      map[string][]*roomState // by room id: the entry of each node that says it has the room, oldest first
	began, now time.Time               // the session's first and latest renewal, by NATS's clock
	heard      time.Time               // when the latest entry came, by this machine's
	changed    bool
	departures bool // a node has resigned or lapsed since takeDepartures
	twin       bool
	reported   map[string]bool // by node id, for the nodes ever seen alive: whether news has called it lost
}

// peer is a node that can be asked or connected to.
type peer struct{ id, url string }

type leaseState struct {
	url      string
	renewed  time.Time
	resigned bool
	mute     bool // it has failed to answer since it renewed
}

type roomState struct {
	info    room.Info
	node    string
	order   uint64 // keeps lists steady: the revision at which it was first seen
	written time.Time
	doubted bool // known only from an earlier session
}

func newView(id, url string, pace pace) *view {
	v := &view{
		self: peer{id, url}, pace: pace, reported: map[string]bool{},
		leases: map[string]*leaseState{}, rooms: map[string][]*roomState{},
	}
	v.listed.Store(new([]room.Info))
	return v
}

// begin starts a session. A room that the directory no longer has is not
// listed, but is remembered, so that its players can be told where it is or was.
func (v *view) begin() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.began = time.Time{}
	v.heard = time.Now()
	v.changed = true
	for _, entries := range v.rooms {
		for _, r := range entries {
			r.doubted = true
		}
	}
}

// apply returns the id of a room that another node says it has, if the entry is
// that. It ignores what it cannot read, which a newer version may have written.
func (v *view) apply(entry jetstream.KeyValueEntry) (theirs string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.heard = time.Now()
	if node, ok := strings.CutPrefix(entry.Key(), leasePrefix); ok {
		v.applyLease(node, entry)
		return ""
	}
	key, isRoom := strings.CutPrefix(entry.Key(), roomPrefix)
	node, id, _ := strings.Cut(key, ".")
	if !isRoom || node == v.self.id {
		return ""
	}
	v.changed = true
	if entry.Operation() != jetstream.KeyValuePut {
		v.dropEntries(id, func(r *roomState) bool { return r.node == node })
		return ""
	}
	v.applyRoom(node, id, entry)
	return id
}

func (v *view) applyLease(node string, entry jetstream.KeyValueEntry) {
	if node == v.self.id {
		v.advance(entry.Created())
		return
	}
	if entry.Operation() != jetstream.KeyValuePut {
		v.leases[node] = &leaseState{renewed: entry.Created(), resigned: true}
		v.changed = true
		v.departures = true
		return
	}
	var l lease
	err := json.Unmarshal(entry.Value(), &l)
	if err != nil || l.URL == "" {
		return
	}
	v.changed = v.changed || !v.alive(v.leases[node])
	v.leases[node] = &leaseState{url: l.URL, renewed: entry.Created()}
	v.twin = v.twin || l.URL == v.self.url && !v.began.IsZero()
}

// advance moves the clock, which is what makes leases lapse and entries expire.
func (v *view) advance(now time.Time) {
	for id, l := range v.leases {
		if v.current(l) && now.Sub(l.renewed) > v.pace.lease {
			v.changed = true
			v.departures = true
		}
		if now.Sub(l.renewed) > v.pace.keep {
			delete(v.leases, id)
			delete(v.reported, id)
		}
	}
	expired := func(r *roomState) bool { return now.Sub(r.written) > v.pace.keep }
	for id, entries := range v.rooms {
		if slices.ContainsFunc(entries, expired) {
			v.dropEntries(id, expired)
		}
	}
	// After a gap in its own renewals, this node cannot tell whether the others could renew.
	if v.began.IsZero() || now.Sub(v.now) > v.pace.lease {
		v.began = now
	}
	v.now = now
}

func (v *view) applyRoom(node, id string, entry jetstream.KeyValueEntry) {
	r := &roomState{node: node, order: entry.Revision(), written: entry.Created()}
	err := json.Unmarshal(entry.Value(), &r.info)
	if err != nil || r.info.ID != id {
		return
	}
	entries := v.rooms[id]
	if len(entries) > 0 {
		r.order = entries[0].order
	}
	if i := slices.IndexFunc(entries, func(old *roomState) bool { return old.node == node }); i >= 0 {
		entries[i] = r
		return
	}
	v.rooms[id] = append(entries, r)
	v.dropEntries(id, func(old *roomState) bool { return old != r && v.dead(v.leases[old.node]) })
}

func (v *view) dropEntries(roomID string, drop func(*roomState) bool) {
	v.changed = true
	v.rooms[roomID] = slices.DeleteFunc(v.rooms[roomID], drop)
	if len(v.rooms[roomID]) == 0 {
		delete(v.rooms, roomID)
	}
}

// forget is for a room that has come to this node.
func (v *view) forget(roomID string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.dropEntries(roomID, func(*roomState) bool { return true })
}

// likeliest picks among a room's entries, of which there are two for a moment after it has moved.
func (v *view) likeliest(entries []*roomState) *roomState {
	for _, r := range slices.Backward(entries) {
		if !r.doubted && v.alive(v.leases[r.node]) {
			return r
		}
	}
	return entries[len(entries)-1]
}

// alive is false for a node with this one's URL: it is the process before a restart.
func (v *view) alive(l *leaseState) bool {
	return v.current(l) && l.url != v.self.url
}

func (v *view) current(l *leaseState) bool {
	return l != nil && !l.resigned && v.now.Sub(l.renewed) <= v.pace.lease
}

// refresh makes the list that lobbies read, so that they never wait for one.
func (v *view) refresh() {
	v.mu.Lock()
	if !v.changed {
		v.mu.Unlock()
		return
	}
	v.changed = false
	public := make([]*roomState, 0, len(v.rooms))
	for _, entries := range v.rooms {
		r := v.likeliest(entries)
		if !r.info.Private && !r.doubted && v.alive(v.leases[r.node]) {
			public = append(public, r)
		}
	}
	v.mu.Unlock()
	slices.SortFunc(public, func(a, b *roomState) int { return cmp.Compare(a.order, b.order) })
	list := make([]room.Info, len(public))
	for i, r := range public {
		list[i] = r.info
	}
	v.listed.Store(&list)
}

// peers returns the other nodes that are worth asking, and whether that is all
// that may be alive.
func (v *view) peers() (peers []peer, complete bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	complete = true
	for id, l := range v.leases {
		if v.alive(l) && !l.mute {
			peers = append(peers, peer{id, l.url})
		} else if !v.dead(l) {
			complete = false
		}
	}
	return peers, complete
}

func (v *view) dead(l *leaseState) bool {
	return v.lapsed(l) || l != nil && l.url == v.self.url
}

// lapsed gives the others a lease's time to come back after an outage of NATS.
func (v *view) lapsed(l *leaseState) bool {
	if l != nil && l.resigned {
		return true
	}
	return !v.current(l) && !v.began.IsZero() && v.now.Sub(v.began) > v.pace.lease
}

// leaseOf says whether a node's lease is current, or has lapsed. Just after an outage it may be neither.
func (v *view) leaseOf(nodeID string) (current, lapsed bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	l := v.leases[nodeID]
	return v.current(l), v.lapsed(l)
}

// owner returns the node that a room was last known to be on.
func (v *view) owner(roomID string) (p peer, dead, known bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	entries := v.rooms[roomID]
	if len(entries) == 0 {
		return peer{}, false, false
	}
	node := v.likeliest(entries).node
	l := v.leases[node]
	if l == nil {
		return peer{}, false, false
	}
	return peer{node, l.url}, v.dead(l), true
}

// takeDepartures reports whether a node has gone since the last call.
func (v *view) takeDepartures() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	departures := v.departures
	v.departures = false
	return departures
}

// mute keeps a node that does not answer from delaying every request until its lease lapses.
func (v *view) mute(p peer) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if l := v.leases[p.id]; l != nil {
		l.mute = true
	}
}

// news returns the URLs of the nodes that were lost or came back since the last
// call. A node that resigned, or that died before this one knew it, is no news.
func (v *view) news() (lost, back []string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for id, l := range v.leases {
		reported, known := v.reported[id]
		switch {
		case v.alive(l) && !v.began.IsZero():
			if reported {
				back = append(back, l.url)
			}
			v.reported[id] = false
		case known && !reported && !l.resigned && v.dead(l):
			lost = append(lost, l.url)
			v.reported[id] = true
		}
	}
	return lost, back
}

// age returns how long ago a time on NATS's clock was.
func (v *view) age(then time.Time) time.Duration {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.now.Sub(then)
}

func (v *view) silent() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return time.Since(v.heard) > v.pace.lease+v.pace.answer
}

// hasTwin reports whether a node with this one's URL has renewed its lease since this one began.
func (v *view) hasTwin() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.twin
}
