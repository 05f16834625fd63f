package lobby

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/room/internal/routing"
	"github.com/gridtick/gridtick/transport"
)

// Protocol is the WebSocket subprotocol of the SDK clients.
const Protocol = lobbymsg.Protocol

// Unauthorized is the reason with which a connection is refused when
// Options.Auth returns an error.
const Unauthorized room.Reason = "unauthorized"

const forwardedFor = "X-Forwarded-For"

// Options configures a [Lobby]. A nil or zero value means the defaults.
type Options struct {
	// Transport holds the allowed origins and the limits on connections.
	Transport transport.Options
	// Auth says who a request is from, before the upgrade; see [Token]. It may
	// be slow, and runs concurrently. An error refuses the connection: it is
	// logged, and the client learns only [Unauthorized]. After
	// Transport.HandshakeTimeout the request's context ends, and the client is
	// refused with transport.Timeout. At most Transport.MaxConnections calls run
	// at once. Default: everybody is anonymous.
	Auth func(*http.Request) (room.Identity, error)
	// Pages serves the requests that are not WebSocket upgrades, so that one
	// handler can take every path. Default: they are refused.
	Pages http.Handler
	// Wrap replaces each new connection, as netsim.Wrap does to add lag.
	Wrap func(transport.Conn) transport.Conn
}

// Lobby speaks the lobby protocol for one manager's rooms. It is an
// http.Handler, and safe for concurrent use.
type Lobby struct {
	rooms   *room.Manager
	options Options
	upgrade http.Handler
	auth    authenticator
	lists   lists
}

// verdict carries the outcome of Options.Auth across the upgrade.
type verdict struct {
	identity room.Identity
	refusal  room.Reason
	bySeat   bool // a seat's token stood in for Options.Auth
	seat     string
}

type verdictKey struct{}

// Handler returns a lobby for the rooms.
func Handler(rooms *room.Manager, opts *Options) *Lobby {
	l := &Lobby{rooms: rooms}
	if opts != nil {
		l.options = *opts
	}
	if l.options.Pages == nil {
		l.options.Pages = http.HandlerFunc(refusePage)
	}
	l.auth.options = &l.options
	socket := l.options.Transport
	socket.Protocols = append([]string{Protocol}, socket.Protocols...)
	if socket.Logger == nil {
		socket.Logger = rooms.Logger()
	}
	l.upgrade = transport.Handler(l.accept, &socket)
	return l
}

// ServeHTTP authenticates and upgrades a request.
func (l *Lobby) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !wantsWebSocket(r) {
		l.options.Pages.ServeHTTP(w, r)
		return
	}
	// There is one way to the upgrade, and it leads through admit. So a request
	// that wantsWebSocket misjudges gets a page, and never a connection.
	v := l.admit(r)
	// A browser cannot see the status, so an SDK client is told in a close frame.
	if v.refusal != "" && !slices.Contains(offeredProtocols(r), Protocol) {
		http.Error(w, string(v.refusal), refusalStatus(v.refusal))
		return
	}
	r = r.WithContext(context.WithValue(r.Context(), verdictKey{}, v))
	if v.bySeat {
		// The page is another node's. Origins guard cookies, which play no part here.
		r.Header = r.Header.Clone()
		r.Header.Del("Origin")
	}
	l.upgrade.ServeHTTP(w, r)
}

func wantsWebSocket(r *http.Request) bool {
	return slices.ContainsFunc(headerItems(r, "Upgrade"), func(name string) bool {
		return strings.EqualFold(name, "websocket")
	})
}

// refusePage is the default for Options.Pages.
func refusePage(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Connection", "Upgrade")
	w.Header().Set("Upgrade", "websocket")
	http.Error(w, "this address takes WebSocket connections only", http.StatusUpgradeRequired)
}

func (l *Lobby) admit(r *http.Request) verdict {
	if seat := offered(r, lobbymsg.SeatPrefix); seat != "" {
		if router := routing.RouterOf(l.rooms); router != nil {
			v := l.admitBySeat(router, seat)
			v.bySeat = true
			return v
		}
	}
	if l.options.Auth == nil {
		return verdict{}
	}
	identity, refusal, cause := l.auth.check(r)
	if refusal != "" {
		l.rooms.Logger().Info("connection refused", "reason", refusal, "error", cause)
	}
	return verdict{identity: identity, refusal: refusal}
}

func (l *Lobby) accept(conn transport.Conn, r *http.Request) {
	v, judged := r.Context().Value(verdictKey{}).(verdict)
	switch {
	case !judged:
		conn.Close(Unauthorized)
	case v.refusal != "":
		conn.Close(v.refusal)
	case v.bySeat && conn.Protocol() != Protocol: // a relay, whose own node has applied Wrap
		l.rooms.Serve(conn, &codec{lobby: l, identity: v.identity, ticket: v.seat})
	default:
		l.serve(conn, v, slices.Concat(r.Header.Values(forwardedFor), []string{r.RemoteAddr}))
	}
}

// Serve takes over a connection that did not come through ServeHTTP, such as
// one end of a transport.Pipe. It returns at once.
func (l *Lobby) Serve(conn transport.Conn, identity room.Identity) {
	l.serve(conn, verdict{identity: identity}, nil)
}

// serve takes the addresses that the connection came through, for a relay to pass on.
func (l *Lobby) serve(conn transport.Conn, v verdict, hops []string) {
	if l.options.Wrap != nil {
		conn = l.options.Wrap(conn)
	}
	k := &codec{lobby: l, identity: v.identity, pass: v.seat, sdk: conn.Protocol() == Protocol, router: routing.RouterOf(l.rooms)}
	if k.router != nil && !k.sdk {
		k.relay = newRelay(l, conn, hops)
		conn = k.relay
	}
	l.rooms.Serve(conn, k)
}
