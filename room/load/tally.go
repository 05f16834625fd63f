package load

import (
	"sync"
	"time"
)

const (
	ackResolution = 100 * time.Microsecond
	// staleAfter is how long after the last snapshot a player sees the world freeze.
	staleAfter = 100 * time.Millisecond
)

// Report is what the bots measured. Bytes are payload, per player and tick.
type Report struct {
	Players          int     `json:"players"`
	DownBytesPerTick float64 `json:"down_bytes_per_tick"`
	UpBytesPerTick   float64 `json:"up_bytes_per_tick"`
	Corrections      int     `json:"corrections"`
	AckP50           float64 `json:"ack_ms_p50"`
	AckP99           float64 `json:"ack_ms_p99"`
	Errors           int     `json:"errors"`
	// StalePercent is the share of time in which a bot's newest snapshot had come over 100 ms before.
	StalePercent float64 `json:"stale_percent"`
	// Lanes is how many bots have a datagram lane. The last to get one had played for LaneSeconds.
	Lanes       int     `json:"lanes"`
	LaneSeconds float64 `json:"lane_seconds"`
	// InputsPerSecond is per player. Below 30, the bots did not keep up.
	InputsPerSecond float64 `json:"inputs_per_second"`
	// InView is how many entities each player knows of, its own included.
	InView float64 `json:"in_view"`
	// TickPercent is how many of the ticks that were due the server ran. Well below 100, it has overrun.
	TickPercent float64 `json:"tick_percent"`
	LastError   string  `json:"last_error,omitempty"`

	latePercent      float64 // of the bots' own turns, by over a tick
	tickMilliseconds float64
}

// tally gathers the figures of every driver.
type tally struct {
	mu        sync.Mutex
	arrived   int // bots that have begun to play, or to wait
	errors    int
	lastError error
	lanes     int
	laneWait  time.Duration
	tickRate  int
	window
}

// window is the part that starts again after a warm-up.
type window struct {
	since                          time.Time
	down, up                       int64
	snapshots, inputs, corrections int
	watched, stale                 time.Duration
	ticksRun, ticksDue             float64
	turns, lateTurns               int
	looks, inView                  int
	acks                           [5 * time.Second / ackResolution]int32
}

func (t *tally) restart() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.window = window{since: time.Now()}
}

func (t *tally) countError(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.errors++
	t.lastError = err
}

func (t *tally) countTurn(late bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.turns++
	if late {
		t.lateTurns++
	}
}

// countTicks needs t.mu.
func (t *tally) countTicks(b *bot) {
	game := b.Game()
	if !game.Playing() {
		b.tickAt = time.Time{}
		return
	}
	now := time.Now()
	t.tickRate = game.TickRate()
	if !b.tickAt.IsZero() && game.Tick() >= b.tick {
		t.ticksRun += float64(game.Tick() - b.tick)
		t.ticksDue += now.Sub(b.tickAt).Seconds() * float64(t.tickRate)
	}
	b.tick = game.Tick()
	b.tickAt = now
}

func (t *tally) countAck(latency time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.acks[min(int(latency/ackResolution), len(t.acks)-1)]++
}

// countStaleTime adds a probe's time since the previous call.
func (t *tally) countStaleTime(b *bot) {
	now := time.Now()
	elapsed := now.Sub(b.watchedUntil)
	b.watchedUntil = now
	if b.snapshotAt.IsZero() {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.watched += elapsed
	t.stale += min(elapsed, max(now.Sub(b.snapshotAt)-staleAfter, 0))
}

func (t *tally) countLane(b *bot, open bool) {
	if open == b.hasLane {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	b.hasLane = open
	if !open {
		t.lanes--
		return
	}
	t.lanes++
	if !b.hadLane {
		b.hadLane = true
		t.laneWait = max(t.laneWait, time.Since(b.startedAt))
	}
}

func (t *tally) countProgress(b *bot, waiting bool) {
	if b.played {
		t.countLane(b, b.Lane().Open)
	}
	now := b.Game().Stats()
	t.mu.Lock()
	defer t.mu.Unlock()
	if !b.played && (waiting || b.Game().Playing()) {
		b.played = true
		b.startedAt = time.Now()
		t.arrived++
	}
	t.countTicks(b)
	t.down += now.BytesIn - b.seen.BytesIn
	t.up += now.BytesOut - b.seen.BytesOut
	t.snapshots += now.Snapshots - b.seen.Snapshots
	t.inputs += now.Inputs - b.seen.Inputs
	t.corrections += now.Corrections - b.seen.Corrections
	if now.Snapshots/16 != b.seen.Snapshots/16 {
		t.looks++
		for range b.Game().Known() {
			t.inView++
		}
	}
	b.seen = now
}

func (t *tally) report(players int) Report {
	t.mu.Lock()
	defer t.mu.Unlock()
	ticks := float64(max(t.snapshots, 1))
	r := Report{
		Players:          min(t.arrived, players),
		DownBytesPerTick: float64(t.down) / ticks,
		UpBytesPerTick:   float64(t.up) / ticks,
		Corrections:      t.corrections,
		AckP50:           t.ackMilliseconds(0.5),
		AckP99:           t.ackMilliseconds(0.99),
		Errors:           t.errors,
		StalePercent:     100 * float64(t.stale) / float64(max(t.watched, 1)),
		Lanes:            t.lanes,
		LaneSeconds:      t.laneWait.Seconds(),
		InputsPerSecond:  float64(t.inputs) / float64(players) / max(time.Since(t.since).Seconds(), 1e-9),
		InView:           float64(t.inView) / float64(max(t.looks, 1)),
		TickPercent:      100 * t.ticksRun / max(t.ticksDue, 1),
		latePercent:      100 * float64(t.lateTurns) / float64(max(t.turns, 1)),
		tickMilliseconds: 1000 / float64(max(t.tickRate, 1)),
	}
	if t.lastError != nil {
		r.LastError = t.lastError.Error()
	}
	return r
}

// ackMilliseconds returns a quantile, rounded up, or 0 with no samples.
func (w *window) ackMilliseconds(quantile float64) float64 {
	total := 0
	for _, n := range &w.acks {
		total += int(n)
	}
	below := 0
	for i, n := range &w.acks {
		below += int(n)
		if n > 0 && float64(below) >= quantile*float64(total) {
			return float64(i+1) / float64(time.Millisecond/ackResolution)
		}
	}
	return 0
}
