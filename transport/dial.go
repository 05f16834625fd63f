package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
)

// DialOptions configure [Dial]. Nil is the same as the zero value. In a browser,
// Header, HTTPClient, Portable and IdleTimeout have no effect.
type DialOptions struct {
	Limits

	// Protocols are the subprotocols to offer, best first.
	Protocols []string

	// Header is added to the handshake request.
	Header http.Header

	// HTTPClient makes the request: set it for a proxy, a dialler or a TLS
	// configuration. Default [http.DefaultClient].
	HTTPClient *http.Client

	// Portable turns off the Linux fast path, as in [Options].
	Portable bool
}

// Dial opens a WebSocket connection to a ws, wss, http or https URL. ctx bounds
// only the handshake. Under GOOS=js it uses the browser's WebSocket.
//
// If the server refused with a [Reason], the error wraps it. A refusal that came
// as a close frame is reported by the first Poll instead. If a close frame has the
// status of a proxy or a failing host (1001, or 1011 to 1014), Poll's error wraps
// [Lost] as well as the frame's reason, unless that is [TooManyConnections].
func Dial(ctx context.Context, url string, opts *DialOptions) (Conn, error) {
	o := *cmp.Or(opts, &DialOptions{})
	o.Limits = o.forClient()
	ctx, cancel := context.WithTimeout(ctx, o.HandshakeTimeout)
	defer cancel()
	conn, err := dialWebSocket(ctx, url, &o)
	if err != nil {
		return nil, dialError(err)
	}
	return conn, nil
}

func dialError(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("dial: %w: %w", Timeout, err)
	}
	return fmt.Errorf("dial: %w", err)
}
