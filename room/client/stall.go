package client

import (
	"time"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/transport/lane"
)

const (
	// A stall is longer than both of these. Less is jitter, or the wait for a tick, which a lane would not mend.
	stallTime  = 80 * time.Millisecond
	stallTicks = 2.4
	// doubtTime is how long after a long frame messages may be late through no fault of the link.
	doubtTime = 500 * time.Millisecond
	// smoothing is how many snapshots the usual arrival is a mean of.
	smoothing = 20
)

// A stallWatch notices when a game's snapshots or acknowledgements are held up, as after a lost TCP packet. It is the
// twin of the browser's stall-watch.js.
type stallWatch struct {
	tick, stall  time.Duration
	frameAt      time.Duration
	doubtUntil   time.Duration
	firstTick    uint64
	usualArrival time.Duration // the mean of a snapshot's arrival minus its tick's time
	acknowledged bool          // by the snapshot that is being read
	ackedTick    uint64        // of the last snapshot that did, or 0
}

func newStallWatch(tickRate int) stallWatch {
	tick := time.Second / time.Duration(tickRate)
	return stallWatch{tick: tick, stall: max(stallTime, time.Duration(stallTicks*float64(tick))), frameAt: -time.Hour}
}

func (w *stallWatch) frame(now time.Duration) {
	if now-w.frameAt > w.stall {
		w.doubtUntil = now + doubtTime
	}
	w.frameAt = now
}

// snapshot reports whether this one shows a stall: it is late, or the server has long had no input.
func (w *stallWatch) snapshot(now time.Duration, tick uint64) bool {
	if w.firstTick == 0 {
		w.firstTick = tick
		w.usualArrival = now
	}
	late := now - time.Duration(tick-w.firstTick)*w.tick - w.usualArrival
	w.usualArrival += late / smoothing
	if w.acknowledged {
		w.ackedTick = tick
		w.acknowledged = false
	}
	starved := w.ackedTick > 0 && time.Duration(tick-w.ackedTick)*w.tick > w.stall
	steady := now >= w.doubtUntil && now-w.frameAt <= w.stall
	return steady && (late > w.stall || starved)
}

// Lane says whether the client has a datagram lane, and how much it loses. See [Options.Lane].
func (c *Client) Lane() lane.Stats {
	if conn := c.socket.lane(); conn != nil {
		return conn.Stats()
	}
	return lane.Stats{}
}

// lane is nil unless the socket is open and may have one.
func (s *socket) lane() *lane.Conn {
	if !s.open() {
		return nil
	}
	conn, _ := s.conn.(*lane.Conn)
	return conn
}

// watchForStalls adds to a game's callbacks, so that the client asks for a lane when it needs one.
func (c *Client) watchForStalls(opts *netcode.ClientOptions) {
	user := *opts
	hadLane := false
	opts.OnStart = func() {
		c.stalls = newStallWatch(c.game.TickRate())
		if conn := c.socket.lane(); conn != nil && hadLane {
			conn.Ask() // after a resume or a move, the link is likely no better
		}
		if user.OnStart != nil {
			user.OnStart()
		}
	}
	opts.OnAck = func(latency time.Duration) {
		c.stalls.acknowledged = true
		if user.OnAck != nil {
			user.OnAck(latency)
		}
	}
	opts.OnSnapshot = func(tick uint64) {
		stalled := c.stalls.snapshot(c.now(), tick)
		if conn := c.socket.lane(); conn != nil {
			hadLane = conn.Budget() > 0
			if stalled {
				conn.Ask()
			}
		}
		if user.OnSnapshot != nil {
			user.OnSnapshot(tick)
		}
	}
}
