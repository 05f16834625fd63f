package client

import (
	"context"
	"fmt"

	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// Call is a request on its way. A frame loop checks Done or ignores the call;
// other code calls Wait. Like its client, it belongs to one goroutine.
type Call struct {
	client    *Client
	done      bool
	err       error
	resuming  bool
	redirects int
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

func (c *Client) request(messageType string, data any) *Call {
	call := &Call{client: c}
	switch {
	case c.err != nil:
		call.done, call.err = true, c.err
	case !c.connected:
		call.done, call.err = true, fmt.Errorf("%w: the client is reconnecting", transport.Lost)
	default:
		c.issue(call, messageType, data)
	}
	return call
}

func (c *Client) issue(call *Call, messageType string, data any) {
	c.lastID++
	c.calls[c.lastID] = call
	c.send(messageType, c.lastID, data)
}

func (c *Client) send(messageType string, id uint64, data any) {
	encoded, err := lobbymsg.Encode(messageType, id, data)
	if err != nil {
		panic(err) // the lobby's own types always encode
	}
	if c.conn != nil {
		_ = c.conn.Send(transport.Message{Text: true, Data: encoded}) // the next Poll reports an end
	}
}

func (c *Client) answer(call *Call, err error) {
	call.done, call.err = true, err
	why := transport.ReasonOf(err)
	switch {
	case !call.resuming:
	case why == reasonUnavailable && c.room != nil:
		c.lose(err) // the seat may well be there: try again
	default:
		c.settle()
		if err != nil {
			c.exit(why)
		}
	}
}

func (c *Client) failCalls(err error) {
	for _, call := range c.calls {
		if !call.done {
			call.done, call.err = true, err
		}
	}
	clear(c.calls)
}
