package client

import (
	"context"
	"errors"
	"fmt"

	"github.com/gridtick/gridtick/transport"
)

// Call is a request on its way. A frame loop checks Done or ignores the call;
// other code calls Wait. Like its client, it belongs to one goroutine.
type Call struct {
	client *Client
	done   bool
	err    error

	redirects int
	seatToken string // from the latest redirect
	page      *Page  // takes the answer's data
	resuming  bool   // the client's own, which the session goes on from
}

// Done reports whether the request has been answered, or has failed.
func (c *Call) Done() bool { return c.done }

// Err returns the outcome of a request that is done. An error wraps a
// transport.Reason: the server's refusal, such as room.Full, or why the
// connection ended before the answer.
func (c *Call) Err() error { return c.err }

// Wait handles the client's messages until the request is done, and returns
// its outcome or the context's error.
func (c *Call) Wait(ctx context.Context) error {
	if err := c.client.Await(ctx, c.Done); err != nil {
		return err
	}
	return c.err
}

func (c *Call) end(err error) {
	c.done = true
	c.err = err
}

func (c *Client) request(messageType string, data any) *Call {
	call := &Call{client: c}
	switch c.state {
	case Closed:
		call.end(c.err)
	case Reconnecting:
		call.end(fmt.Errorf("%w: the client is reconnecting", transport.Lost))
	case Connected:
		// A room answers at once, whereas finding one can take a cluster some seconds.
		if c.room != nil {
			c.socket.expectAnswer()
		}
		c.issue(call, messageType, data)
	}
	return call
}

// enter makes a request for a seat.
func (c *Client) enter(messageType string, data any) *Call {
	// A redirect leaves a gap in which the server could not refuse a second request.
	if c.state == Connected && c.following != nil {
		return &Call{client: c, done: true, err: reasonAlreadyInRoom}
	}
	c.seatLost = ""
	return c.request(messageType, data)
}

func (c *Client) issue(call *Call, messageType string, data any) {
	c.lastID++
	c.calls[c.lastID] = call
	c.socket.sendText(messageType, c.lastID, data)
}

// answer ends a request with the server's verdict, or with a redirect's failure.
func (c *Client) answer(call *Call, err error) {
	if c.seatLost != "" && errors.Is(err, reasonBadToken) {
		err = because(c.seatLost, err)
	}
	call.end(err)
	if call.resuming {
		c.resumed(err)
	}
}

// failCalls ends the requests that can get no answer, because their socket is gone.
func (c *Client) failCalls(err error) {
	if c.following != nil {
		c.following.end(err)
		c.following = nil
	}
	for _, call := range c.calls {
		call.end(err)
	}
	clear(c.calls)
}
