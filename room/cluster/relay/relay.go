package relay

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// ownerLimits notice a node that vanished without closing its sockets.
var ownerLimits = transport.Limits{IdleTimeout: 8 * time.Second, HandshakeTimeout: 4 * time.Second}

// batch is how much is passed down between looks at the client's backlog.
// Megabytes may wait in the kernel after a stall, more than the client may queue.
const batch = 8 << 10

// Relayer implements lobby.Relayer.
type Relayer struct {
	// Rooms is this node's manager. Its Drain waits for the clients that are relayed.
	Rooms *room.Manager
}

// RelayFrom implements lobby.Relayer.
func (re Relayer) RelayFrom(conn transport.Conn, client netip.Addr, ended func(lost room.Reason)) (
	wrapped transport.Conn, open func(url, token string) error,
) {
	r := &relay{Conn: conn, rooms: re.Rooms, client: client, ended: ended}
	r.forward = func(m transport.Message) bool { return r.receive(m) && r.owner == nil }
	return r, r.open
}

// relay is a plain client's connection to its own node. While the client's room
// is on another node, polling it passes messages both ways and yields none.
type relay struct {
	transport.Conn
	rooms  *room.Manager
	client netip.Addr
	ended  func(lost room.Reason)

	owner   transport.Conn // nil unless relaying
	release func()         // lets a drain end
	mark    []byte
	leaving bool // the mark has come
	passed  int  // bytes sent down in this Poll
	echoes  []transport.Message
	forward func(transport.Message) bool // made once, so that a tick allocates nothing
	receive func(transport.Message) bool
}

// markOf holds the seat token, so that no game's or client's message equals it.
func markOf(token string) []byte { return []byte("out " + token) }

func (r *relay) open(url, token string) error {
	release := r.rooms.Hold()
	if r.rooms.Draining() { // asked after Hold, so that no drain ends in between
		release()
		return room.Draining
	}
	options := &transport.DialOptions{Limits: ownerLimits, Protocols: []string{lobbymsg.SeatPrefix + token}}
	if r.client.IsValid() {
		// Only the address that this node believes: the client's own header may be made up.
		options.Header = http.Header{"X-Forwarded-For": {r.client.String()}}
	}
	owner, err := transport.Dial(r.rooms.Context(), url, options)
	if err != nil {
		release()
		r.rooms.Logger().Warn("cannot relay to a node", "url", url, "error", err)
		switch why := transport.ReasonOf(err); why {
		case room.BadToken:
			return room.NotFound // the room closed meanwhile
		case transport.TooManyConnections:
			return fmt.Errorf("%w: the room's server is full", why)
		default:
			return room.NodeLost
		}
	}
	r.owner = owner
	r.release = release
	r.mark = markOf(token)
	r.leaving = false
	return nil
}

func (r *relay) hangUp(why transport.Reason) {
	r.owner.Close(why)
	r.owner = nil
	r.release()
}

// Poll implements transport.Conn.
func (r *relay) Poll(receive func(transport.Message) bool) error {
	if r.owner == nil && len(r.echoes) == 0 {
		r.receive = receive
		return r.Conn.Poll(r.forward)
	}
	for len(r.echoes) > 0 && !r.held() {
		m := r.echoes[0]
		r.echoes = r.echoes[1:]
		if r.owner != nil { // an earlier echo has led to a new room
			r.up(m)
			continue
		}
		more := receive(m)
		if !more {
			return nil
		}
	}
	if r.owner == nil {
		return nil
	}
	if !r.leaving {
		if err := r.Conn.Poll(r.up); err != nil {
			return err
		}
	}
	if r.listening() {
		r.passed = 0
		if err := r.owner.Poll(r.down); err != nil {
			r.end(transport.ReasonOf(err))
		}
	}
	return nil
}

// held is true while the client's messages have nowhere to go.
func (r *relay) held() bool { return r.owner != nil && r.leaving }

// listening is false while the client is backed up, so that the game sees a
// backlog as it would with no relay.
func (r *relay) listening() bool { return r.leaving || r.Backlog() == 0 }

// up and down leave a failed Send for the next Poll or Flush to report.
func (r *relay) up(m transport.Message) bool { return r.owner.Send(m) == nil }

func (r *relay) down(m transport.Message) bool {
	switch {
	case r.leaving:
		m.Data = bytes.Clone(m.Data)
		r.echoes = append(r.echoes, m) // at most what was in flight: the client is not read meanwhile
	case bytes.Equal(m.Data, r.mark):
		r.leaving = true
		_ = r.owner.Send(m)
	default:
		_ = r.Send(m)
		r.passed += len(m.Data)
	}
	return r.passed < batch
}

// end handles the end of the connection to the owner.
func (r *relay) end(why transport.Reason) {
	r.hangUp(why)
	switch {
	case r.leaving:
		r.ended("")
	case why == transport.Lost || why == transport.Timeout:
		r.ended(room.NodeLost)
	case why == room.Shutdown:
		r.ended(why)
	default:
		r.Conn.Close(why) // the owner's verdict on the client
	}
}

// Flush implements transport.Conn.
func (r *relay) Flush() error {
	if r.owner != nil {
		_ = r.owner.Flush()
	}
	return r.Conn.Flush()
}

// Notify implements transport.Conn.
func (r *relay) Notify(wake func()) {
	switch {
	case r.held():
		r.owner.Notify(wake)
		return
	case len(r.echoes) > 0 && wake != nil:
		wake()
	case r.owner != nil && r.listening():
		r.owner.Notify(wake)
	}
	r.Conn.Notify(wake)
}

// Close implements transport.Conn.
func (r *relay) Close(why transport.Reason) {
	if r.owner != nil {
		r.hangUp(cmp.Or(why, transport.Closed))
	}
	r.Conn.Close(why)
}
