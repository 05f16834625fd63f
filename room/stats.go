package room

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gridtick/gridtick/transport"
)

// A reason becomes a metric's label, and a game may format a new one for each player.
const (
	maxGameReasons = 32
	maxReasonBytes = 64
	otherReason    = "other"
)

// libraryEnds are always counted by name, however many reasons the game has used.
var libraryEnds = []Reason{
	transport.Closed, transport.Lost, transport.Timeout, transport.SlowConsumer, transport.TooLarge,
	transport.InvalidText, transport.ProtocolError, transport.RateLimited,
	Left, Kicked, Replaced, GameOver, Empty, Shutdown, GamePanic, GameFailed, Hung, WaitTimeout,
	NotFound, NotReady, BadMessage, BadToken, TooManyRooms,
}

var tickBounds = [...]time.Duration{
	50 * time.Microsecond, 100 * time.Microsecond, 250 * time.Microsecond, 500 * time.Microsecond,
	time.Millisecond, 2500 * time.Microsecond, 5 * time.Millisecond, 10 * time.Millisecond,
	25 * time.Millisecond, 50 * time.Millisecond, 100 * time.Millisecond, time.Second,
}

// Stats describes a manager now, with totals since its start.
type Stats struct {
	Rooms       int
	Playing     int // rooms with a running game
	Players     int
	Spectators  int
	Connections int
	Lanes       int  // connections in rooms that use a datagram lane
	Deserted    int  // rooms whose seats are held with no player connected
	Hung        int  // rooms whose game code does not return
	Overloaded  bool // new rooms and games are being refused

	Ticks uint64
	// Overruns counts ticks that ended after the next was due, or were skipped.
	Overruns uint64
	// TickTime is the sum over all ticks, from reading to flushing.
	TickTime time.Duration
	// TicksWithin counts the ticks that took at most each duration.
	TicksWithin map[time.Duration]uint64

	BytesIn       uint64 // payload
	BytesOut      uint64 // payload
	DroppedInputs uint64

	Checkpoints uint64 // written to the store
	// CheckpointFailures counts the attempts that the store or a game's Save failed.
	CheckpointFailures  uint64
	SlowCheckpoints     uint64 // writes that took over a second
	CheckpointsSetAside uint64

	// Disconnects counts ended connections. Of a game's own reasons, the first 32
	// that are plain text of up to 64 bytes have an entry. The rest count as "other".
	Disconnects map[Reason]uint64
}

type counters struct {
	players, overruns, bytesIn, bytesOut, droppedInputs atomic.Uint64
	tickTime                                            atomic.Int64
	ticks                                               [len(tickBounds) + 1]atomic.Uint64

	mu          sync.Mutex
	disconnects map[Reason]uint64
	gameReasons int // how many of those keys the game has chosen
}

// Stats returns the manager's figures.
func (m *Manager) Stats() Stats {
	c := &m.counters
	s := Stats{
		Overruns:      c.overruns.Load(),
		TickTime:      time.Duration(c.tickTime.Load()),
		TicksWithin:   map[time.Duration]uint64{},
		BytesIn:       c.bytesIn.Load(),
		BytesOut:      c.bytesOut.Load(),
		DroppedInputs: c.droppedInputs.Load(),
	}
	if kept := m.storage.Load(); kept != nil {
		s.Checkpoints = kept.written.Load()
		s.CheckpointFailures = kept.failed.Load()
		s.SlowCheckpoints = kept.slow.Load()
		s.CheckpointsSetAside = kept.setAside.Load()
	}
	for i := range c.ticks {
		s.Ticks += c.ticks[i].Load()
		if i < len(tickBounds) {
			s.TicksWithin[tickBounds[i]] = s.Ticks
		}
	}
	c.mu.Lock()
	s.Disconnects = maps.Clone(c.disconnects)
	c.mu.Unlock()

	m.mu.Lock()
	defer m.mu.Unlock()
	s.Rooms = len(m.rooms)
	s.Connections = m.connections
	s.Deserted = len(m.deserted.all)
	s.Overloaded = m.load.overloaded
	for r := range m.running {
		if r.listing.hang.hung {
			s.Hung++
		}
		for c := range r.listing.clients {
			if c.usesLane() {
				s.Lanes++
			}
		}
	}
	for _, r := range m.rooms {
		s.Players += r.listing.Players
		s.Spectators += r.listing.Spectators
		if r.listing.Playing {
			s.Playing++
		}
	}
	return s
}

// CountDroppedInputs adds to [Stats.DroppedInputs].
func (r *Room) CountDroppedInputs(n int) {
	if n > 0 {
		r.manager.counters.droppedInputs.Add(uint64(n))
	}
}

func (c *counters) countTick(took time.Duration, overruns uint64) {
	bucket := 0
	for bucket < len(tickBounds) && took > tickBounds[bucket] {
		bucket++
	}
	c.ticks[bucket].Add(1)
	c.tickTime.Add(int64(took))
	if overruns > 0 {
		c.overruns.Add(overruns)
	}
}

func (c *counters) countDisconnect(why Reason) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.disconnects == nil {
		c.disconnects = map[Reason]uint64{}
	}
	if c.disconnects[why] == 0 && !slices.Contains(libraryEnds, why) {
		if c.gameReasons < maxGameReasons && isPlainText(string(why), maxReasonBytes) {
			c.gameReasons++
		} else {
			why = otherReason
		}
	}
	c.disconnects[why]++
}

// traffic gathers a room's bytes, so that the shared counters are touched once
// a tick and not once a message.
type traffic struct{ in, out uint64 }

func (t *traffic) report(m *Manager) {
	m.counters.bytesIn.Add(t.in)
	m.counters.bytesOut.Add(t.out)
	*t = traffic{}
}
