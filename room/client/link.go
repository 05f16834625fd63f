package client

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

const (
	// A game sends a snapshot every tick, so its silence says more than a lobby's.
	quietInGame, patienceInGame   = 2 * time.Second, 3 * time.Second
	quietInLobby, patienceInLobby = 15 * time.Second, 5 * time.Second

	firstBackOff, maxBackOff = 250 * time.Millisecond, 4 * time.Second
	dialTimeout              = 5 * time.Second
	defaultRetryFor          = time.Minute
	maxRedirects             = 3
)

// These are the server's words too. Importing room would bring it into wasm builds.
const (
	reasonLeft        transport.Reason = "left"
	reasonBadMessage  transport.Reason = "bad_message"
	reasonBadToken    transport.Reason = "bad_token"
	reasonShutdown    transport.Reason = "shutdown"
	reasonNodeLost    transport.Reason = lobbymsg.NodeLost
	reasonUnavailable transport.Reason = lobbymsg.Unavailable

	reasonTooManyRedirects transport.Reason = "too_many_redirects"
)

// link is the client's current connection, and what it needs to get another.
type link struct {
	home  string // the URL that the user gave
	url   string // of the latest connection or attempt
	owner string // the seat's node, if a redirect led there
	seat  lobbymsg.Seat

	conn      transport.Conn
	connected bool // greeted, and back in the room if there is one
	greeted   bool // ever
	heard     time.Time
	pinged    time.Time // zero unless an answer is awaited
	moving    *Call     // the request that a redirect is completing

	dialled    chan dialResult // nil unless dialling
	cancelDial context.CancelFunc
	retries    int
	retryAt    time.Time
	giveUpAt   time.Time // zero unless reconnecting
}

type dialResult struct {
	conn transport.Conn
	err  error
}

func (c *Client) dial(url string) {
	opts := &transport.DialOptions{Protocols: []string{lobbymsg.Protocol}}
	if token := c.options.Token; token != "" {
		opts.Protocols = append(opts.Protocols, lobbymsg.TokenPrefix+base64.RawURLEncoding.EncodeToString([]byte(token)))
	}
	if url == c.owner && c.seat.Token != "" {
		opts.Protocols = append(opts.Protocols, lobbymsg.SeatPrefix+c.seat.Token)
	}
	c.url = url
	ctx, cancel := context.WithCancel(context.Background())
	if c.greeted { // the first dial has the caller's deadline
		cancel()
		ctx, cancel = context.WithTimeout(context.Background(), dialTimeout)
	}
	result := make(chan dialResult, 1)
	c.dialled, c.cancelDial = result, cancel
	go func() {
		conn, err := c.options.Dial(ctx, url, opts)
		result <- dialResult{conn, err}
		c.signal()
	}()
}

func (c *Client) stopDialling() {
	if c.dialled != nil {
		c.cancelDial()
		if late := <-c.dialled; late.err == nil {
			late.conn.Close(reasonLeft)
		}
		c.dialled = nil
	}
}

func (c *Client) read() {
	if c.err != nil {
		return
	}
	if c.conn == nil {
		c.reconnect()
	}
	if conn := c.conn; conn != nil {
		if err := conn.Poll(c.receive); err != nil && conn == c.conn {
			c.lose(err)
		}
	}
	c.checkPulse()
}

func (c *Client) flush() {
	if c.conn != nil && c.conn.Flush() != nil {
		c.read() // the server's last words come before the error
	}
}

func (c *Client) reconnect() {
	if c.dialled == nil {
		if !time.Now().Before(c.retryAt) {
			c.dial(c.nextURL())
		}
		return
	}
	select {
	case result := <-c.dialled:
		c.cancelDial()
		c.dialled = nil
		if result.err != nil {
			c.lose(result.err)
			return
		}
		c.conn, c.heard, c.pinged = result.conn, time.Now(), time.Now() // the greeting is awaited like a pong
	default:
	}
}

// nextURL tries the room's own node and the user's URL in turn, since the
// latter can say what became of the former.
func (c *Client) nextURL() string {
	if c.owner != "" && c.seat.Token != "" && c.retries%2 == 1 {
		return c.owner
	}
	return c.home
}

func (c *Client) pulse() (quiet, patience time.Duration) {
	if c.game.Playing() {
		return quietInGame, patienceInGame
	}
	return quietInLobby, patienceInLobby
}

// nextDuty is when the client has work even if nothing arrives.
func (c *Client) nextDuty() time.Time {
	quiet, patience := c.pulse()
	switch {
	case c.dialled != nil:
		return time.Now().Add(dialTimeout)
	case c.conn == nil:
		return c.retryAt
	case c.pinged.IsZero():
		return c.heard.Add(quiet)
	}
	return c.pinged.Add(patience)
}

func (c *Client) checkPulse() {
	switch {
	case c.conn == nil || time.Now().Before(c.nextDuty()):
	case c.pinged.IsZero():
		c.pinged = time.Now()
		c.send("ping", 0, nil)
	default:
		c.lose(transport.Timeout)
	}
}

func (c *Client) hangUp(why transport.Reason) {
	if c.conn != nil {
		c.conn.Close(why)
	}
	c.conn, c.connected = nil, false
	c.game.Reset()
}

// lose handles a connection that ended, or that could not be made.
func (c *Client) lose(err error) {
	now, why := time.Now(), transport.ReasonOf(err)
	if c.giveUpAt.IsZero() {
		window := time.Duration(c.seat.ResumeSeconds * float64(time.Second))
		c.giveUpAt = now.Add(cmp.Or(c.options.RetryFor, max(defaultRetryFor, window)))
	}
	if !errors.Is(err, why) {
		err = errors.Join(why, err)
	}
	// The node that a redirect led to can end the seat, but not the client.
	seatEnded := c.url != c.home && (why == reasonShutdown || why == reasonBadToken || why == reasonNodeLost)
	if !c.greeted || !worthRetrying(why) && !seatEnded || now.After(c.giveUpAt) {
		c.finish(err)
		return
	}
	c.hangUp(why)
	if c.moving != nil && c.room == nil {
		c.seat, c.owner = lobbymsg.Seat{}, "" // the request has failed, so its ticket is given up
	}
	c.moving = nil
	c.failCalls(err)

	// Jitter keeps a crowd that dropped together from returning together.
	backOff := min(firstBackOff<<min(c.retries, 8), maxBackOff)
	jitter := rand.New(rand.NewPCG(uint64(now.UnixNano()), uint64(c.started.UnixNano()))).Float64()
	c.retryAt = now.Add(time.Duration(float64(backOff) * (1 + jitter) / 2))
	c.retries++
	if seatEnded {
		c.exit(why)
	}
}

func worthRetrying(why transport.Reason) bool {
	switch why {
	case transport.Lost, transport.Timeout, transport.Closed, transport.SlowConsumer, transport.TooManyConnections,
		reasonUnavailable:
		return true
	}
	return false
}

// greet goes on from a new connection's first message.
func (c *Client) greet() {
	c.greeted = true
	if c.seat.Token == "" {
		c.settle()
		c.exit(transport.Lost) // a room that offers no resume
		return
	}
	call := cmp.Or(c.moving, &Call{client: c})
	c.moving = nil
	call.resuming = true
	c.issue(call, "resume", lobbymsg.Seat{Token: c.seat.Token})
}

func (c *Client) settle() { c.connected, c.retries, c.giveUpAt = true, 0, time.Time{} }

// redirect takes a request on to the node that owns its room.
func (c *Client) redirect(call *Call, to lobbymsg.Redirect) {
	if call.redirects++; call.redirects > maxRedirects {
		c.answer(call, reasonTooManyRedirects)
		return
	}
	c.hangUp(transport.Closed)
	c.failCalls(transport.Closed)
	c.moving, c.owner, c.seat.Token = call, to.URL, to.Token
	c.lastID++
	c.calls[c.lastID] = call // so that it fails with the others if the node cannot be reached
	c.dial(to.URL)
}
