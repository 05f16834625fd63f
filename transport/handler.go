package transport

import (
	"cmp"
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/gridtick/gridtick/transport/internal/ws"
)

// Options configure [Handler]. Nil is the same as the zero value.
type Options struct {
	Limits

	// Protocols are the subprotocols on offer, best first. Case matters. A client
	// that asks for none of them is accepted with Protocol "".
	Protocols []string

	// Origins are the pages that may connect, besides the server's own and
	// localhost, 127.0.0.1 and [::1] on any port. A pattern is a host with an
	// optional scheme and port, in which * matches anything: "example.com",
	// "https://*.example.com:8443". A bare "*" is ignored. Requests with no Origin
	// header, which do not come from a browser, always pass.
	//
	// "null" admits local files and sandboxed frames. Any website can make such a
	// frame, so a cookie then proves nothing. "file://" admits the desktop wrappers
	// that send it for their files.
	Origins []string

	// InsecureAllowAnyOrigin lets every website connect, with its visitors' cookies.
	InsecureAllowAnyOrigin bool

	// MaxConnections is the most that are open at once. Default 10,000; negative
	// means no limit.
	MaxConnections int

	// MaxPerAddress is the most open from one IPv4 address or IPv6 /64. Default no
	// limit, since a school or a mobile carrier shares one address.
	MaxPerAddress int

	// TrustedProxies are the proxies whose X-Forwarded-For header names the client
	// for MaxPerAddress. Default none: the header is ignored.
	TrustedProxies []netip.Prefix

	// Portable turns off the Linux fast path, and uses two goroutines for each
	// connection as other systems do.
	Portable bool

	// Logger gets refusals, at most one a second, and failed handshakes at debug level.
	// Default [slog.Default].
	Logger *slog.Logger
}

// Handler upgrades requests to WebSocket connections and passes them to accept,
// which runs on the request's goroutine and owns the connection. The connection
// outlives the request, and accept should return soon to free net/http's buffers.
// Whoever owns it must poll it until it ends, or close it: [http.Server.Shutdown]
// does not. If accept panics, the connection is closed.
//
// A refused client gets an HTTP status with the [Reason] as the body. One that
// offered one of [Options.Protocols] is upgraded and closed with the reason
// instead, because a browser hides the status from the page.
func Handler(accept func(Conn, *http.Request), opts *Options) http.Handler {
	o := *cmp.Or(opts, &Options{})
	o.Limits = o.forServer()
	o.Logger = cmp.Or(o.Logger, slog.Default())
	return &handler{
		accept:  accept,
		opts:    o,
		origins: newOriginPolicy(o.Origins, o.Logger),
		counter: newConnCounter(o.MaxConnections, o.MaxPerAddress, o.Logger),
	}
}

type handler struct {
	accept  func(Conn, *http.Request)
	opts    Options
	origins originPolicy
	counter *connCounter
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	address := clientIP(r, h.opts.TrustedProxies)
	if !h.opts.InsecureAllowAnyOrigin && !h.origins.allows(r) {
		h.counter.logRefusal(ForbiddenOrigin, address, "origin", strings.Join(r.Header.Values("Origin"), ", "))
		h.refuse(w, r, http.StatusForbidden, ForbiddenOrigin)
		return
	}
	release, status := h.counter.add(address)
	if release == nil {
		h.refuse(w, r, status, TooManyConnections)
		return
	}
	conn, err := upgrade(w, r, h.chooseProtocol(r), &h.opts)
	if err != nil {
		release()
		h.opts.Logger.Debug("websocket handshake failed", "address", address, "error", err)
		return
	}
	conn.onEnd = release
	returned := false
	defer func() {
		if !returned {
			conn.Close(Lost)
		}
	}()
	h.accept(conn, r)
	returned = true
}

func (h *handler) refuse(w http.ResponseWriter, r *http.Request, status int, why Reason) {
	protocol := h.chooseProtocol(r)
	if protocol == "" {
		w.Header().Set("Connection", "close")
		http.Error(w, string(why), status)
		return
	}
	conn, err := upgrade(w, r, protocol, &h.opts)
	if err == nil {
		conn.Close(why)
	}
}

// chooseProtocol returns the best of our subprotocols that the client offers, or "".
func (h *handler) chooseProtocol(r *http.Request) string {
	offered := headerList(r.Header, ws.ProtocolHeader)
	for _, protocol := range h.opts.Protocols {
		if slices.Contains(offered, protocol) {
			return protocol
		}
	}
	return ""
}

// headerList returns the items of a comma-separated header that may be repeated.
func headerList(header http.Header, name string) []string {
	var items []string
	for _, line := range header.Values(name) {
		for item := range strings.SplitSeq(line, ",") {
			item = strings.TrimSpace(item)
			if item != "" { // HTTP lets a list have empty items, which mean nothing
				items = append(items, item)
			}
		}
	}
	return items
}
