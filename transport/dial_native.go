//go:build !js

package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/gridtick/gridtick/transport/internal/ws"
)

func dialWebSocket(ctx context.Context, url string, opts *DialOptions) (Conn, error) {
	s, c := newWebSocket(opts.Limits, false)
	client := *cmp.Or(opts.HTTPClient, http.DefaultClient)
	client.Transport = forOneDial(client.Transport)
	socket, protocol, err := c.frames.Dial(ctx, url, client, opts.Header, opts.Protocols)
	if refused, ok := errors.AsType[ws.RefusedError](err); ok {
		if why := clientReason(refused.Body); why != Closed {
			err = fmt.Errorf("HTTP %d: %w", refused.Status, why)
		}
	}
	if err != nil {
		return nil, err
	}
	s.protocol = protocol
	s.link = newWebSocketLink(socket, &s.alarm, opts.Portable)
	return s, nil
}

// forOneDial returns a transport that keeps no idle connection, and whose TLS
// connections can take the fast path.
func forOneDial(base http.RoundTripper) http.RoundTripper {
	if base == nil {
		base = http.DefaultTransport
	}
	standard, ok := base.(*http.Transport)
	if !ok {
		return base
	}
	standard = standard.Clone()
	standard.DisableKeepAlives = true
	dial := standard.DialContext
	if dial == nil {
		if standard.Dial != nil { //nolint:staticcheck // deprecated, but a caller's choice must hold
			return standard
		}
		dial = new(net.Dialer).DialContext
	}
	standard.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		return switchable(dial(ctx, network, address))
	}
	return standard
}
