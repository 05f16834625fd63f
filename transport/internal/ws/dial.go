//go:build !js

package ws

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/gridtick/gridtick/transport/internal/queue"
)

// RefusedError is an HTTP answer other than an upgrade.
type RefusedError struct {
	Status int
	Body   string
}

func (e RefusedError) Error() string { return fmt.Sprintf("HTTP %d: %.200q", e.Status, e.Body) }

// Dial makes the handshake through client, whose Transport must be set. It returns
// the socket and the subprotocol that the server chose.
func (c *Codec) Dial(ctx context.Context, url string, client http.Client, header http.Header, protocols []string) (io.ReadWriteCloser, string, error) {
	swapper := &bodySwapper{next: client.Transport, in: c.In, fake: new(fakeSocket)}
	client.Transport = swapper
	options := &websocket.DialOptions{HTTPClient: &client, HTTPHeader: header, Subprotocols: protocols}
	ws, response, err := websocket.Dial(ctx, url, options) //nolint:bodyclose // the library closes it
	if errors.Is(err, websocket.ErrBadStatus) {
		body, _ := io.ReadAll(response.Body) // the library has read it into memory
		err = RefusedError{Status: response.StatusCode, Body: strings.TrimSpace(string(body))}
	} else if err == nil && ws.Subprotocol() != "" && !slices.Contains(protocols, ws.Subprotocol()) {
		err = fmt.Errorf("the server chose the subprotocol %q, which was not offered", ws.Subprotocol())
	}
	if err != nil {
		if swapper.socket != nil {
			_ = swapper.socket.Close()
		}
		return nil, "", err
	}
	c.own = newLibraryConn(ws, swapper.fake)
	return swapper.socket, ws.Subprotocol(), nil
}

// bodySwapper keeps the upgraded socket, and gives the library the fake one.
type bodySwapper struct {
	next   http.RoundTripper
	in     *queue.Bytes
	fake   *fakeSocket
	socket io.ReadWriteCloser
}

func (b *bodySwapper) RoundTrip(r *http.Request) (*http.Response, error) {
	var beneath net.Conn
	trace := &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) { beneath = info.Conn }}
	response, err := b.next.RoundTrip(r.WithContext(httptrace.WithClientTrace(r.Context(), trace)))
	if err != nil || response.StatusCode != http.StatusSwitchingProtocols {
		return response, err
	}
	body, ok := response.Body.(io.ReadWriteCloser)
	if !ok {
		return response, nil // the library reports it
	}
	b.socket = body
	response.Body = b.fake
	// Another kind of transport may have wrapped the body, and must not be bypassed.
	if _, standard := b.next.(*http.Transport); standard && beneath != nil {
		b.bypassBody(beneath)
	}
	return response, nil
}

// bypassBody takes the connection beneath the body, which the fast path needs.
func (b *bodySwapper) bypassBody(beneath net.Conn) {
	if err := beneath.SetReadDeadline(time.Unix(1, 0)); err != nil {
		return
	}
	// With the deadline passed, this reads only what net/http had read ahead.
	early, _ := io.ReadAll(b.socket)
	b.in.Write(early)
	b.socket = beneath
}
