package lobby

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/lane"
)

// Protocol is the WebSocket subprotocol of the SDK clients.
const Protocol = lobbymsg.Protocol

// Unauthorized is the reason with which a connection is refused when
// Options.Auth returns an error.
const Unauthorized room.Reason = "unauthorized"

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
	// Build names this version of the game. A page that reconnects and meets another
	// learns that it is out of date. Default, with a store: a checksum of the program,
	// so set it if the pages change apart from that, or need not change with it.
	Build string
	// Wrap replaces each new connection, as netsim.Wrap does to add lag.
	Wrap func(transport.Conn) transport.Conn
	// Lanes, from webtransport.Listen, gives SDK clients on lossy links a
	// datagram lane beside their WebSocket. A game with its own protocol
	// opts in with room.Player.AllowLane. Default: none.
	Lanes *lane.Server
}

// Lobby speaks the lobby protocol for one manager's rooms. It is an
// http.Handler, and safe for concurrent use.
type Lobby struct {
	rooms   *room.Manager
	options Options
	upgrade http.Handler
	auth    authenticator
	lists   lists
	member  lastNews[lobbymsg.Member]
	left    lastNews[lobbymsg.Left]
}

// verdict carries the outcome of Options.Auth across the upgrade.
type verdict struct {
	identity  room.Identity
	refusal   room.Reason
	bySeat    bool // a seat token stood in for Options.Auth
	seatToken string
	seatLost  room.Reason // why a refused seat token is no good, if that is known
	relay     bool        // the seat is a plain client's, so its token was given to another node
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
	if token := offered(r, lobbymsg.SeatPrefix); token != "" {
		req, err := l.rooms.Directory().Admit(r.Context(), token)
		if err == nil {
			return verdict{bySeat: true, identity: req.Identity, seatToken: token, relay: !req.Resumable}
		}
		if !errors.Is(err, errors.ErrUnsupported) {
			v := verdict{bySeat: true, refusal: transport.ReasonOf(err)}
			if v.refusal == room.BadToken {
				v.seatLost = l.rooms.WhySeatLost(token)
			}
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
	relayer, relays := l.rooms.Directory().(Relayer)
	sdk := conn.Protocol() == Protocol
	switch {
	case !judged:
		conn.Close(Unauthorized)
	case v.refusal != "":
		if v.seatLost != "" {
			_ = conn.Send(seatLost(v.seatLost)) // it is closed either way
		}
		conn.Close(v.refusal)
	case !v.bySeat || sdk && !v.relay:
		l.serve(conn, v, transport.ClientAddress(r, l.options.Transport.TrustedProxies))
	case v.relay && relays && !sdk: // the client's own node has applied Wrap
		l.rooms.Serve(conn, relayer.RelayTo(&codec{lobby: l}, v.seatToken))
	default: // the token is for the other dialect
		conn.Close(room.BadToken)
	}
}

// Serve takes over a connection that did not come through ServeHTTP, such as
// one end of a transport.Pipe. It returns at once.
func (l *Lobby) Serve(conn transport.Conn, identity room.Identity) {
	l.serve(conn, verdict{identity: identity}, netip.Prefix{})
}

func (l *Lobby) serve(conn transport.Conn, v verdict, address netip.Prefix) {
	if l.options.Wrap != nil {
		conn = l.options.Wrap(conn)
	}
	if l.options.Lanes != nil && conn.Protocol() == Protocol {
		conn = l.options.Lanes.Wrap(conn, l.options.Transport.Limits)
	}
	k := &codec{
		lobby:     l,
		identity:  v.identity,
		address:   address,
		sdk:       conn.Protocol() == Protocol,
		sentFor:   v.seatToken,
		connected: time.Now(),
	}
	if relayer, relays := l.rooms.Directory().(Relayer); relays && !k.sdk {
		conn = k.wrapInRelay(relayer, conn)
	}
	l.rooms.Serve(conn, k)
}
