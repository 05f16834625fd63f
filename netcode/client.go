package netcode

import (
	"slices"
	"time"
)

// ClientOptions connect a [Client] to its surroundings. Any of them may be nil. They are called from Receive and
// Update, and must not call those in turn. Their arguments are valid only during the call.
type ClientOptions struct {
	// Send takes each binary message for the server. Without it the client only watches, as in a replay.
	Send func(message []byte)
	// OnStart is called when a game starts, or starts afresh after a resume, with each welcome.
	// The map has been loaded; entities follow.
	OnStart func()
	// OnMap gets the whole map: from the welcome, and whenever the server replaces it. Its error is Receive's.
	OnMap func(tick uint64, data []byte) error
	// OnCells gets changes to the map. Apply them at once: the predictor replays its inputs on the changed world.
	OnCells func(tick uint64, changes []CellChange)
	// OnDrawnCell gets each change to the map when it is due on screen: the server's when the entities that are drawn
	// reach its tick, and those of the player's own steps at once. It starts afresh with each OnMap.
	OnDrawnCell func(change CellChange)
	// OnCorrection says what differed in each snapshot that [Stats.Corrections] counts.
	OnCorrection func(Correction)
	// OnEvent gets every event. [Event.On] is the typed form.
	OnEvent func(tick uint64, name string, v Value)
	// OnSnapshot is called after each snapshot has been applied.
	OnSnapshot func(tick uint64)
	// OnAck is called for each input that the server acknowledges, with the time since it was sent.
	OnAck func(latency time.Duration)
}

// A Client is the client's end of the binary protocol: it decodes, predicts and interpolates. It is not safe for
// concurrent use, does no networking and reads no clock: pass each message to Receive, and call Update once a frame,
// with times measured from any fixed moment. Package room/client wraps one in a connection.
//
// It needs no Go types, since the welcome describes them. [Decode], [SetInput], [Predict], [Event.On] and [Command.Call]
// add them where wanted. What they set up lasts from one game to the next.
type Client struct {
	options   ClientOptions
	listeners []listener
	sampler   sampler
	predictor predictor
	stats     Stats
	lastCall  uint64
	lasting   tally // as of the last event or recap: a link can break between a welcome and its recap
	game

	out     bitWriter
	scratch []uint64
	cells   []CellChange
}

// A game is everything that a welcome resets.
type game struct {
	welcomed, playing bool
	playerID          string
	tickRate          int
	tick              uint64
	input             *layout
	declared          [stateRole][]*declaration
	constants, state  Value

	known, leaving []*Entity // leaving ones are gone, but not yet at the time that is drawn
	byID           map[ID]*Entity
	spare          []*Entity       // no longer drawn, and ready for reuse
	handovers      map[ID]handover // announced for the next snapshot
	putOff         putOff          // and so is this
	knownWords     int             // the weight of known
	heldWords      int             // the memory of known, leaving and spare
	thisFrame      float64         // the tick that the last Update drew
	lastFrame      float64         // and the one before, so an entity that appeared by then has been seen
	self           ID

	forecast forecast
	edits    edits

	calls    []pendingCall
	updated  bool
	now      time.Duration // of the last Update
	timeline timeline
	pacer    pacer
	pinger   pinger
	receipts receipts
	sentView int64
}

// Stats describe a client's link and prediction. Counts run from NewClient.
type Stats struct {
	// RoundTrip is smoothed, includes the wait for the server's next tick, and is zero until first measured.
	RoundTrip time.Duration
	// AckLatency is the time from sending the last acknowledged input to its acknowledgement.
	AckLatency time.Duration
	// Interpolation is how far behind the newest snapshot's usual arrival other entities are drawn.
	Interpolation time.Duration
	// PendingInputs have been sent and not acknowledged. QueueDepth of them waited on the server at the last snapshot.
	PendingInputs, QueueDepth int
	// Corrections counts snapshots in which the server differed from the prediction in a field that is not cosmetic,
	// or in what a step did through its [Context].
	Corrections int
	// LostEvents counts those that a resume could not bring, because more had waited than the server keeps.
	LostEvents int
	// Snapshots counts those received, and Inputs those sent.
	Snapshots, Inputs int
	// BytesIn and BytesOut count the payload of binary messages received and sent.
	BytesIn, BytesOut int64
}

// NewClient returns a client that waits for a welcome. Options may be nil.
func NewClient(options *ClientOptions) *Client {
	c := &Client{}
	if options != nil {
		c.options = *options
	}
	return c
}

// Receive takes one binary message from the server, which arrived at the given time. After an error the stream cannot
// be followed, so the client is Reset. Until a welcome comes, other messages are ignored.
func (c *Client) Receive(now time.Duration, message []byte) (err error) {
	c.stats.BytesIn += int64(len(message))
	r := bitReader{data: message}
	t := messageType(r.bits(8))
	switch {
	case !r.ok():
		err = r.end()
	case t == welcomeMessage:
		err = c.receiveWelcome(&r)
	case !c.welcomed:
	case t == snapshotMessage:
		err = c.receiveSnapshot(&r, now)
	case t == eventMessage:
		err = c.receiveEvent(&r)
	case t == cellsMessage:
		err = c.receiveCells(&r)
	case t == mapMessage:
		err = c.receiveMap(&r)
	case t == replyMessage:
		err = c.receiveReply(&r)
	case t == recapMessage:
		err = c.receiveRecap(&r)
	case t == handoverMessage:
		err = c.receiveHandovers(&r)
	case t == causeMessage:
		err = c.receiveCause(&r)
	case t == paceMessage:
		err = c.receivePace(&r)
	case t == putOffMessage:
		err = c.receivePutOff(&r)
	case t == pongMessage:
		err = c.receivePong(&r, now)
	}
	if err == nil {
		err = c.forecast.err
	}
	if err != nil {
		c.Reset()
	}
	return err
}

// Update advances the client to the given time: it sends and predicts the inputs that are due, and moves the moment
// that entities are drawn at. Call it before drawing each frame, or about once a tick in a bot.
func (c *Client) Update(now time.Duration) {
	if !c.playing {
		return
	}
	var elapsed time.Duration
	if c.updated {
		elapsed = max(now-c.now, 0)
	}
	paused := !c.updated || elapsed > time.Second
	c.now = now
	c.updated = true
	c.ease(elapsed)
	if c.sampler.layout != nil && c.options.Send != nil {
		due := c.pacer.advance(c.ticks(elapsed))
		for range due {
			c.step(now)
		}
	}
	c.timeline.advance(c.ticks(now), c.ticks(elapsed), c.tick)
	c.beginFrame(paused)
	c.sendPing(now)
	c.drawCellsUntil(min(c.timeline.drawn, float64(c.tick))) // a later change waits for its snapshot
	c.forecast.deliver()
}

// Reset forgets the game, as when it ends or the connection is lost, and fails unanswered commands with [ErrNoGame].
func (c *Client) Reset() {
	c.undoEdits(forever)
	c.drawCellsUntil(maxTick)
	calls := c.calls
	c.game = game{}
	c.predictor.reset()
	c.sampler.reset()
	for _, call := range calls {
		call.done(Value{}, ErrNoGame)
	}
}

// Playing reports whether a welcome and a snapshot have come since the last Reset.
func (c *Client) Playing() bool { return c.playing }

// PlayerID returns this client's player id, as [Entity.Owner] reports it.
func (c *Client) PlayerID() string { return c.playerID }

// TickRate returns the server's ticks per second, or 0 before a welcome.
func (c *Client) TickRate() int { return c.tickRate }

// Tick returns the tick of the newest snapshot.
func (c *Client) Tick() uint64 { return c.tick }

// DrawnTick returns the moment that other entities are drawn at, in ticks. An effect for an event is in step with them
// when this reaches the event's tick.
func (c *Client) DrawnTick() float64 { return c.timeline.drawn }

// Constants returns the game's constants.
func (c *Client) Constants() Value { return c.constants }

// State returns the newest room-wide state.
func (c *Client) State() Value { return c.state }

// Stats returns the current figures.
func (c *Client) Stats() Stats {
	stats := c.stats
	stats.PendingInputs = len(c.predictor.sentAt)
	if c.playing {
		stats.Interpolation = time.Duration(c.timeline.delay() / float64(c.tickRate) * float64(time.Second))
	}
	return stats
}

func (c *Client) ticks(d time.Duration) float64 { return d.Seconds() * float64(c.tickRate) }

func (c *Client) send() {
	message := c.out.finish()
	if c.options.Send != nil {
		c.stats.BytesOut += int64(len(message))
		c.options.Send(message)
	}
}

// find returns the index of a declaration among the server's, if they agree.
func (c *Client) find(local *declaration) (int, error) {
	list := c.declared[local.role]
	i := slices.IndexFunc(list, func(d *declaration) bool { return d.name == local.name })
	if i < 0 {
		return 0, &detailed{ErrMismatch, quote(local.name) + " is not on the server"}
	}
	_, err := list[i].layout.bind(local.layout.goType)
	if err == nil && local.reply != nil {
		_, err = list[i].reply.bind(local.reply.goType)
	}
	return i, err
}
