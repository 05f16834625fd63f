package client

import (
	"context"
	"encoding/base64"
	"fmt"
	"time"

	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/lane"
)

type dialResult struct {
	conn transport.Conn
	err  error
}

// dial starts to open a socket, on another goroutine. The seat token admits the
// client to the node that owns its room. Tokens travel as subprotocols: browsers
// can set no header, and URLs are logged.
func (c *Client) dial(url, seatToken string, greeting time.Duration) *socket {
	protocols := []string{lobbymsg.Protocol}
	if c.options.Token != "" {
		encoded := base64.RawURLEncoding.EncodeToString([]byte(c.options.Token))
		protocols = append(protocols, lobbymsg.TokenPrefix+encoded)
	}
	if seatToken != "" {
		protocols = append(protocols, lobbymsg.SeatPrefix+seatToken)
	}

	options := &transport.DialOptions{Protocols: protocols, Limits: transport.Limits{MaxMessage: maxMessage}}
	ctx, cancel := c.dialContext(greeting)
	dialled := make(chan dialResult, 1)
	go func() {
		conn, err := c.options.Dial(ctx, url, options)
		if err != nil {
			// An HTTP refusal may be a proxy's, so its words count only as closeReason says.
			err = fmt.Errorf("%w (%w)", err, transport.Lost)
		} else if c.options.Lane != nil {
			conn = lane.Follow(conn, url, c.options.Lane)
		}
		dialled <- dialResult{conn, err}
		c.signal()
	}()

	s := &socket{url: url, dialled: dialled, cancelDial: cancel, greeting: greeting}
	s.receive = func(m transport.Message) bool { return c.receive(s, m) }
	return s
}

func (c *Client) dialContext(timeout time.Duration) (context.Context, context.CancelFunc) {
	if c.socket == nil {
		return context.WithCancel(context.Background()) // the first dial has the caller's deadline
	}
	return context.WithTimeout(context.Background(), timeout)
}
