package match

import (
	"slices"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
)

// A Watcher follows a match as a spectator with no connection would, for recording. It sees every entity, but no owner
// fields and no events meant for one player. Its functions run in the tick, so they must not block; any may be nil.
type Watcher struct {
	// Message gets each message of the binary protocol, starting with a welcome. It is valid only during the call.
	Message func(message []byte)
	// Tick is called after the last message of each tick. During the call, keyframe gives send a welcome and a full
	// snapshot that stand in for all messages so far: a new netcode.Client can start from them and go on with the next.
	Tick func(tick uint64, keyframe func(send func(message []byte)))
	// Close is called when the match ends, unless the watcher was stopped before.
	Close func(why room.Reason)
}

type watcher struct {
	Watcher
	peer     *netcode.Peer
	keyframe func(send func([]byte))
	stopped  bool
}

// Watch adds a watcher, from the end of this tick on. Call stop on the room's goroutine, from anywhere but Message.
func (m *Match) Watch(w Watcher) (stop func()) {
	added := &watcher{Watcher: w, peer: m.server.Join("")}
	added.keyframe = added.peer.Keyframe
	if added.Message == nil {
		added.Message = func([]byte) {}
	}
	added.peer.Connect()
	m.watchers = append(m.watchers, added)
	return func() {
		added.stopped = true
		added.peer.Leave()
	}
}

func (m *Match) updateWatchers() {
	for _, w := range m.watchers {
		if w.stopped {
			continue
		}
		w.peer.Update(m.server.Replicas(), nil, w.Message)
		if w.Tick != nil {
			w.Tick(m.Tick()-1, w.keyframe)
		}
	}
	m.watchers = slices.DeleteFunc(m.watchers, func(w *watcher) bool { return w.stopped })
}

func (m *Match) closeWatchers(why room.Reason) {
	for _, w := range m.watchers {
		if !w.stopped && w.Close != nil {
			w.Close(why)
		}
	}
	m.watchers = nil
}
