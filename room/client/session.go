package client

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// The connection's states, as "The connection" in docs/protocol.md gives them.
// The browser's client has the same steps under the same names in session.js.

// State is the state of a client's connection.
type State string

// The states of a connection. Closed is final.
const (
	Connected    State = "connected"
	Reconnecting State = "reconnecting"
	Closed       State = "closed"
)

const (
	firstRetry      = 250 * time.Millisecond
	slowestRetry    = 3 * time.Second
	defaultRetryFor = time.Minute
	maxRedirects    = 3
	greeting        = 15 * time.Second
	resumeGreeting  = 5 * time.Second // shorter, so that several attempts fit in the time for which a seat is held
)

// session is a connection to a lobby that outlives its sockets: it follows
// redirects, reconnects and resumes.
type session struct {
	state  State
	opened bool   // Dial has returned
	home   string // the URL that the user gave

	socket    *socket // the latest that was greeted
	opening   *socket // replaces it once it is greeted
	following *Call   // the request that a redirect to opening is completing

	seat      seat
	seatLost  transport.Reason // what the server said of the seat that is being resumed
	leaving   bool             // a leave_room is unanswered
	abandoned bool             // the user left while the link was down, so the seat is resumed only to be given up

	transferring bool // the client is on its way to a seat on another node, and has not told the user
	lostAt       time.Time
	failures     int
	retryAt      time.Time // zero unless an attempt is waiting
}

type seat struct {
	lobbymsg.Seat
	url string // of the node that owns the room
}

// read does whatever is due: an attempt to reconnect, messages, heartbeats.
func (c *Client) read() {
	if !c.retryAt.IsZero() && !time.Now().Before(c.retryAt) {
		c.retryAt = time.Time{}
		c.reach()
	}
	c.readSocket(c.socket)
	c.readSocket(c.opening)
}

func (c *Client) readSocket(s *socket) {
	err := s.poll()
	if err == nil {
		err = s.checkSilence(c.heartbeat())
	}
	if err == nil {
		return
	}
	err = because(closeReason(err), err)
	if s == c.socket {
		c.lose(err)
	} else {
		c.failOpening(err)
	}
}

func (c *Client) flush() {
	if c.socket.flush() != nil {
		c.read() // the server's last words come before the error
	}
}

func (c *Client) heartbeat() heartbeat {
	if c.room != nil && c.room.Playing {
		return inGame
	}
	return outsideGame
}

// nextDuty is when the client has work even if nothing arrives, or zero for never.
func (c *Client) nextDuty() time.Time {
	beat := c.heartbeat()
	return earliest(c.retryAt, earliest(c.socket.nextDuty(beat), c.opening.nextDuty(beat)))
}

// reach opens a socket to the seat's node. If that fails, failOpening tries
// home, which can say what became of that node.
func (c *Client) reach() {
	if c.seat.Token != "" && c.seat.url != c.home {
		c.moveTo(c.seat.url, c.seat.Token)
	} else {
		c.moveTo(c.home, "")
	}
}

// moveTo opens a socket, which replaces the current one only once it has been greeted.
func (c *Client) moveTo(url, seatToken string) {
	patience := greeting
	if c.seat.Token != "" {
		patience = resumeGreeting
	}
	c.opening = c.dial(url, seatToken, patience)
}

// failOpening handles a socket that was never greeted.
func (c *Client) failOpening(err error) {
	why := transport.ReasonOf(err)
	if why == transport.Lost || why == transport.Timeout {
		err = fmt.Errorf("%w (%w)", err, Unreachable)
	}
	url := c.opening.url
	call := c.following
	c.opening.close(why)
	c.opening = nil
	c.following = nil

	switch {
	case call != nil:
		c.answer(call, err)
	case url != c.home:
		c.moveTo(c.home, "")
	case c.socket != nil && worthRetrying(why):
		c.retryLater(err)
	default:
		c.finish(err)
	}
}

// adopt makes the socket that has just been greeted the current one, and goes on there.
func (c *Client) adopt() {
	call := c.following
	c.following = nil
	c.socket.close(transport.Closed)
	c.failCalls(transport.Closed)
	c.socket = c.opening
	c.opening = nil
	c.socket.greetBy = time.Time{}

	if call != nil {
		c.issue(call, "resume", lobbymsg.Seat{Token: call.seatToken})
	} else {
		c.resume()
	}
}

// resume takes the seat again, if there is one. The answer goes to resumed.
func (c *Client) resume() {
	if c.seat.Token == "" {
		c.settle()
		return
	}
	c.issue(&Call{client: c, resuming: true}, "resume", lobbymsg.Seat{Token: c.seat.Token})
}

func (c *Client) resumed(err error) {
	why := transport.ReasonOf(err)
	switch {
	case err == nil && c.abandoned:
		c.issue(&Call{client: c, resuming: true}, "leave_room", nil)
	case err == nil:
		c.settle()
	case worthResumingLater(why):
		c.retryLater(err)
	default:
		c.loseSeat(why)
		c.settle()
	}
}

// follow takes a request on to the node that owns its room.
func (c *Client) follow(call *Call, to lobbymsg.Redirect) {
	call.redirects++
	switch {
	case call.redirects > maxRedirects:
		c.answer(call, reasonTooManyRedirects)
	case c.opening != nil:
		c.answer(call, reasonAlreadyInRoom)
	default:
		call.seatToken = to.Token
		c.following = call
		c.moveTo(to.URL, to.Token)
	}
}

// transfer goes to the seat that the server has given the client on another node.
// The user hears of it as a reconnection only if the first attempt fails.
func (c *Client) transfer(to lobbymsg.Redirect) {
	c.seat.Token = to.Token
	c.seat.url = to.URL
	if c.state == Connected {
		c.state = Reconnecting
		c.transferring = true
		c.lostAt = time.Now()
		c.failures = 0
	}
	c.hangUp(transport.Closed, transport.Lost)
	if c.leaving {
		c.abandon()
	}
	c.reach()
}

// abandon leaves the room at once, and has the next resume give up the seat.
func (c *Client) abandon() {
	c.leaving = false
	if c.room == nil {
		return
	}
	c.abandoned = c.seat.Token != ""
	c.exitRoom(reasonLeft)
}

func (c *Client) loseSeat(why transport.Reason) {
	userKnows := c.abandoned || c.seat == seat{} && c.room == nil
	c.seat = seat{}
	c.leaving = false
	c.abandoned = false
	if !userKnows {
		c.exitRoom(why)
	}
}

// lose handles the end of the current socket.
func (c *Client) lose(err error) {
	why := transport.ReasonOf(err)
	seatEnded := c.socket.url != c.home && endsOnlyTheSeat(why)
	if !seatEnded && !worthRetrying(why) {
		c.finish(err)
		return
	}
	c.hangUp(why, err)
	if c.state == Connected {
		c.lostAt = time.Now()
		c.failures = 0
		c.retryLater(err)
		c.setState(Reconnecting, why)
	} else {
		c.retryLater(err)
	}
	if c.leaving {
		c.abandon()
	}
	if seatEnded || c.seat.Token == "" {
		c.loseSeat(why)
	}
}

// retryLater ends an attempt that failed with err, and plans the next or gives up.
func (c *Client) retryLater(err error) {
	now := time.Now()
	if now.Sub(c.lostAt).Seconds() > c.retryForSeconds() {
		c.finish(because(transport.Lost, err))
		return
	}
	backOff := min(firstRetry<<min(c.failures, 8), slowestRetry)
	// Jitter keeps a crowd that dropped together from returning together.
	jitter := rand.New(rand.NewPCG(uint64(now.UnixNano()), uint64(c.started.UnixNano()))).Float64()
	c.retryAt = now.Add(time.Duration(float64(backOff) * (1 + jitter) / 2))
	c.failures++
	c.hangUp(transport.Closed, err)
	if c.transferring {
		c.transferring = false
		c.tellState(transport.Lost)
	}
}

func (c *Client) retryForSeconds() float64 {
	if c.options.RetryFor != 0 {
		return c.options.RetryFor.Seconds()
	}
	return max(defaultRetryFor.Seconds(), c.seat.ResumeSeconds)
}

// hangUp closes every socket with why, and fails the open requests with err.
func (c *Client) hangUp(why transport.Reason, err error) {
	c.socket.close(why)
	c.opening.close(why)
	c.opening = nil
	c.game.Reset()
	c.failCalls(err)
}

// finish closes the client for good.
func (c *Client) finish(err error) {
	if c.state == Closed {
		return
	}
	why := transport.ReasonOf(err)
	c.err = err
	c.state = Closed
	c.retryAt = time.Time{}
	c.hangUp(why, err)
	c.loseSeat(why)
	c.tellState(why)
}

func (c *Client) settle() {
	if c.transferring && c.state != Closed {
		c.transferring = false
		c.state = Connected
		return
	}
	c.setState(Connected, "")
}

func (c *Client) setState(state State, why transport.Reason) {
	if c.state != Closed {
		c.state = state
		c.tellState(why)
	}
}

func (c *Client) tellState(why transport.Reason) {
	if c.opened && c.options.OnConnection != nil {
		c.options.OnConnection(c.state, why)
	}
}
