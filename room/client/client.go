package client

import (
	"context"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/lane"
)

// Options configures a [Client]. A nil or zero value means the defaults.
//
// The callbacks run inside the client's own methods. They may make requests,
// but must not call Update, Sleep, Await or Wait.
type Options struct {
	// Token is for the server's auth hook.
	Token string
	// BrowserKey names this device, in at most 64 bytes: a room keeps it out after
	// a kick. Make a random one, and keep it between runs. Default: none.
	BrowserKey string
	// RetryFor is how long to keep reconnecting after a link is lost. Default
	// 60 s, or the room's resume window if that is longer; negative for never.
	RetryFor time.Duration
	// Dial opens each connection. Wrap the default, transport.Dial, to add
	// headers, a TLS configuration or simulated lag. It runs on another goroutine.
	Dial func(ctx context.Context, url string, opts *transport.DialOptions) (transport.Conn, error)
	// Lane, when set to webtransport.Dial, lets the client use a datagram lane if
	// the server has them and the link stalls. Default: the WebSocket alone.
	Lane lane.Dialer

	// Game has the callbacks of the running game. Its Send is ignored, and its
	// OnMap and OnCells run after [Client.World] has changed.
	Game netcode.ClientOptions
	// OnConnection is called when [Client.Connection] changes, with the reason
	// unless the client is connected again.
	OnConnection func(state State, why transport.Reason)
	// OnDraining is called when the server begins to shut down.
	OnDraining func()
	// OnRoom is called when the client has entered a room.
	OnRoom func(*Room)
	// OnMoved is called when the server has moved the client to another room, as
	// through a door. The Room is the same value, and describes the new one.
	OnMoved func(*Room)
	// OnChat gets each chat message in the room, this client's own too. Those
	// said while the link was down come when it has resumed.
	OnChat func(from Member, text string)
	// OnEnd gets the game's result, as JSON, also if it ended while the link was down.
	OnEnd func(result []byte)
	// OnLeft is called when the client is out of its room, for any reason.
	OnLeft func(why transport.Reason)
	// OnError gets the server's complaints that answer no request.
	OnError func(error)
}

// Client is a connection to a lobby, in at most one room at a time. It
// reconnects and resumes by itself.
//
// It belongs to one goroutine, and does its work inside [Client.Update],
// [Client.Sleep], [Client.Await] and [Call.Wait]: call one of them at least
// every few seconds. It may be used from a locked OS thread.
type Client struct {
	options    Options
	started    time.Time
	game       *netcode.Client
	world      *gridmap.Map
	drawnWorld *gridmap.Map // nil until DrawnWorld

	session
	stalls stallWatch
	err    error // why the client has closed
	calls  map[uint64]*Call
	lastID uint64

	kinds    []Kind
	rooms    []Listing
	draining bool

	room       *Room
	leftReason transport.Reason
	lastChat   uint64 // the number of the latest line that the user has been told of
	lastEnded  uint64 // the same for games
	lostBefore int    // events that were lost in earlier rooms

	wake   chan struct{}
	signal func()
	timer  *time.Timer
}

// Dial connects to a lobby at a ws, wss, http or https URL. The context bounds
// only this call. If the server refuses, the error wraps its transport.Reason.
func Dial(ctx context.Context, url string, opts *Options) (*Client, error) {
	c := &Client{
		started: time.Now(),
		session: session{state: Reconnecting, home: url},
		calls:   map[uint64]*Call{},
		wake:    make(chan struct{}, 1),
	}
	if opts != nil {
		c.options = *opts
	}
	if c.options.Dial == nil {
		c.options.Dial = transport.Dial
	}
	c.signal = func() {
		select {
		case c.wake <- struct{}{}:
		default:
		}
	}
	c.game = netcode.NewClient(c.gameOptions())
	c.reach()
	if err := c.Await(ctx, c.Connected); err != nil {
		c.Close()
		return nil, err
	}
	c.opened = true
	return c, nil
}

// Update reads what has arrived, sends and predicts the inputs that are due,
// and moves the moment that entities are drawn at. It never blocks. Call it
// before drawing each frame, or once a tick in a bot. It returns [Client.Err].
func (c *Client) Update() error {
	c.socket.notify(nil) // a frame loop reads at its own pace, so arrivals need wake nobody
	c.read()
	if c.err == nil {
		now := c.now()
		c.stalls.frame(now)
		c.game.Update(now)
	}
	c.flush()
	return c.err
}

// Sleep handles messages as they arrive for the given time, and sends no
// inputs. A bot calls it between Updates.
func (c *Client) Sleep(ctx context.Context, d time.Duration) error {
	until := time.Now().Add(d)
	return c.await(ctx, until, func() bool { return !time.Now().Before(until) })
}

// Await handles messages until done reports true, and sends no inputs. It
// returns early with the context's error, or with [Client.Err].
func (c *Client) Await(ctx context.Context, done func() bool) error {
	return c.await(ctx, time.Time{}, done)
}

func (c *Client) await(ctx context.Context, until time.Time, done func() bool) error {
	if c.timer == nil {
		c.timer = time.NewTimer(time.Hour)
	}
	defer c.timer.Stop()
	for {
		c.read()
		c.flush()
		if done() {
			return nil
		}
		if c.err != nil {
			return c.err
		}
		next := earliest(c.nextDuty(), until)
		if next.IsZero() {
			c.timer.Stop() // only a dial is under way, and its end signals
		} else {
			c.timer.Reset(max(time.Until(next), time.Nanosecond)) // a due timer can crash synctest under -race
		}
		c.socket.notify(c.signal)
		c.opening.notify(c.signal)
		select {
		case <-c.wake:
		case <-c.timer.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Connection returns the state of the client's connection.
func (c *Client) Connection() State { return c.state }

// Connected is false while the client is reconnecting, and once it has closed.
func (c *Client) Connected() bool { return c.state == Connected }

// Draining reports whether the server is shutting down: running games go on for
// a while, and no others start.
func (c *Client) Draining() bool { return c.draining }

// Err returns nil until the client has closed for good, and then an error that
// is or wraps the transport.Reason.
func (c *Client) Err() error { return c.err }

// Close gives up the client's seat and ends its connection.
func (c *Client) Close() { c.finish(reasonLeft) }

func (c *Client) now() time.Duration { return time.Since(c.started) }
