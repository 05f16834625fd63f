package transport

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/gridtick/gridtick/transport/internal/ws"
)

// controlFramesPerSecond limits pings and pongs, which cost far more than messages.
const controlFramesPerSecond = 50

// wsCodec is the WebSocket format. Package ws does the framing, and this adds Reasons.
type wsCodec struct {
	frames  ws.Codec
	server  bool
	control rateLimit
}

// newWebSocket returns a stream that still needs its handshake and link.
func newWebSocket(limits Limits, server bool) (*stream, *wsCodec) {
	s := newStream(limits)
	c := &wsCodec{
		frames:  ws.Codec{In: &s.in, Out: &s.out, MaxMessage: limits.MaxMessage},
		server:  server,
		control: newRateLimit(controlFramesPerSecond, 0),
	}
	s.codec = c
	return s, c
}

// upgrade answers the request, with an HTTP error if it is no WebSocket handshake.
func upgrade(w http.ResponseWriter, r *http.Request, protocol string, opts *Options) (*stream, error) {
	s, c := newWebSocket(opts.Limits, true)
	if protocol != "" {
		w.Header().Set(ws.ProtocolHeader, protocol)
	}
	s.protocol = w.Header().Get(ws.ProtocolHeader) // middleware may have chosen one
	deadline := time.Now().Add(opts.HandshakeTimeout)
	_ = http.NewResponseController(w).SetWriteDeadline(deadline)
	socket, err := c.frames.Accept(w, r)
	if err != nil {
		return nil, err
	}
	// net/http does not report that its answer could not be written.
	if !time.Now().Before(deadline) {
		c.close(Timeout)
		_ = beneathTLS(socket).Close()
		return nil, Timeout
	}
	s.link = newWebSocketLink(socket, &s.alarm, opts.Portable)
	// A portable link may be inside a synctest bubble.
	if _, portable := s.link.(*portableLink); !portable {
		c.frames.UsePool()
	}
	return s, nil
}

// newWebSocketLink takes over conn after its handshake.
func newWebSocketLink(conn io.ReadWriteCloser, ring *alarm, portable bool) link {
	socket, ok := conn.(net.Conn)
	if !ok {
		return newPortableLink(conn, ring)
	}
	_ = socket.SetDeadline(time.Time{})
	if tcp := tcpOf(socket); tcp != nil {
		_ = tcp.SetKeepAlive(false) // pings do its job
	}
	return newLink(socket, ring, portable)
}

func (c *wsCodec) decode(now time.Time) (Message, bool, error) {
	for {
		kind, data, err := c.frames.Decode()
		if err != nil {
			return Message{}, false, c.explain(err)
		}
		if kind != ws.Control {
			return Message{Text: kind == ws.Text, Data: data}, kind != ws.Nothing, nil
		}
		allowed := c.control.spend(now, 1)
		if !allowed {
			return Message{}, false, RateLimited
		}
	}
}

// explain gives an error of package ws its Reason.
func (c *wsCodec) explain(err error) error {
	closed, isClose := errors.AsType[ws.CloseError](err)
	switch {
	case isClose && c.server:
		return clientReason(string(closeReason(closed.Status, closed.Text)))
	case isClose:
		return serverClosed(closed.Status, closed.Text)
	case errors.Is(err, ws.ErrTooLarge):
		return TooLarge
	case errors.Is(err, ws.ErrBadFrame):
		return ProtocolError
	}
	return fmt.Errorf("%w: %w", ProtocolError, err)
}

func (c *wsCodec) encode(m Message) error {
	if c.server {
		m = mendText(m)
	}
	return c.frames.Encode(m.Text, m.Data)
}

func (c *wsCodec) ping()            { c.frames.Ping() }
func (c *wsCodec) close(why Reason) { c.frames.Close(closeStatus(why), string(why)) }
func (*wsCodec) atEOF() Reason      { return Lost }

// Close statuses (RFC 6455, section 7.4).
const (
	statusNormal        = 1000
	statusGoingAway     = 1001
	statusProtocolError = 1002
	statusInvalidData   = 1007
	statusPolicy        = 1008
	statusTooBig        = 1009
	statusServerError   = 1011
	statusTryAgainLater = 1013
	statusBadGateway    = 1014
)

func closeStatus(why Reason) int {
	switch why {
	case ProtocolError:
		return statusProtocolError
	case InvalidText:
		return statusInvalidData
	case TooLarge:
		return statusTooBig
	case RateLimited, SlowConsumer, Timeout, ForbiddenOrigin:
		return statusPolicy
	case TooManyConnections:
		return statusTryAgainLater
	}
	return statusNormal
}

// closeReason reads a close frame. Other libraries put prose in it, so the
// status counts for more where it has one meaning.
func closeReason(status int, text string) Reason {
	switch status {
	case statusProtocolError:
		return ProtocolError
	case statusInvalidData:
		return InvalidText
	case statusTooBig:
		return TooLarge
	}
	return cmp.Or(Reason(text), Closed)
}

// serverClosed is a dialled connection's error for a close frame. It wraps [Lost]
// too if the status is that of a proxy or a failing host, and so not the game's word.
func serverClosed(status int, text string) error {
	why := closeReason(status, text)
	failing := status == statusGoingAway || status >= statusServerError && status <= statusBadGateway
	if failing && status != closeStatus(why) {
		return fmt.Errorf("%w: %w", why, Lost)
	}
	return why
}
