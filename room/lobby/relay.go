package lobby

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/room/internal/routing"
	"github.com/gridtick/gridtick/transport"
)

// relayLimits notice a node that vanished without closing its sockets. The
// handshake ends within the time that lobby.Server gives a shutdown.
var relayLimits = transport.Limits{IdleTimeout: 8 * time.Second, HandshakeTimeout: 4 * time.Second}

// relayBatch is how much is passed down between looks at the client's backlog.
// Megabytes may wait in the kernel after a stall, more than the client may queue.
const relayBatch = 8 << 10

// relay is a plain client's connection in a cluster. While the client's room is
// on another node, polling it passes messages both ways and yields none.
//
// When the client is out of that room, requests may be on their way to the
// owner, and none may be lost. So the owner sends a mark and echoes whatever
// comes after; this side answers with the mark, at which the owner closes; and
// the echoes are then received here, before anything newer.
type relay struct {
	transport.Conn
	lobby  *Lobby
	header http.Header

	owner   transport.Conn // nil unless relaying
	done    func()
	mark    []byte
	leaving bool // the mark has come
	passed  int  // bytes sent down in this Poll
	echoes  []transport.Message
	forward func(transport.Message) bool // made once, so that a tick allocates nothing
	receive func(transport.Message) bool
}

func newRelay(l *Lobby, conn transport.Conn, hops []string) *relay {
	r := &relay{Conn: conn, lobby: l, header: http.Header{forwardedFor: hops}}
	r.forward = func(m transport.Message) bool { return r.receive(m) && r.owner == nil }
	return r
}

// markOf holds the ticket, so that no game's or client's message equals it.
func markOf(ticket string) []byte { return []byte("out " + ticket) }

func (r *relay) active() bool { return r != nil && r.owner != nil }

func (r *relay) open(url, ticket string) error {
	done, err := routing.Inside(r.lobby.rooms).DelayDrain()
	if err != nil {
		return err
	}
	owner, err := transport.Dial(context.Background(), url, &transport.DialOptions{
		Limits: relayLimits, Protocols: []string{lobbymsg.SeatPrefix + ticket}, Header: r.header,
	})
	if err != nil {
		done()
		r.lobby.rooms.Logger().Warn("cannot relay to a node", "url", url, "error", err)
		switch why := transport.ReasonOf(err); why {
		case room.BadToken:
			return room.NotFound // the room closed meanwhile
		case transport.TooManyConnections:
			return fmt.Errorf("%w: the room's server is full", why)
		default:
			return routing.NodeLost
		}
	}
	r.owner, r.done, r.mark, r.leaving = owner, done, markOf(ticket), false
	return nil
}

func (r *relay) hangUp(why transport.Reason) {
	r.owner.Close(why)
	r.owner = nil
	r.done()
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
		} else if !receive(m) {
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
	return r.passed < relayBatch
}

// end handles the end of the connection to the owner.
func (r *relay) end(why transport.Reason) {
	r.hangUp(why)
	switch {
	case r.leaving:
	case why == transport.Lost || why == transport.Timeout || why == room.Shutdown:
		if why != room.Shutdown {
			why = routing.NodeLost
		}
		_ = r.Send(transport.Message{Text: true, Data: mustEncode("error", putOut(why))})
		_ = r.Send(transport.Message{Text: true, Data: r.lobby.list(false, sharedListAge)})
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

// handBack is the owner's side of the end of a relay.
func (k *codec) handBack(c *room.Client) {
	if k.ticket != "" {
		k.handingBack = true
		c.Send(transport.Message{Data: markOf(k.ticket)})
	}
}

func (k *codec) echo(c *room.Client, m transport.Message) {
	if bytes.Equal(m.Data, markOf(k.ticket)) {
		c.Close(room.Left)
	} else {
		c.Send(m)
	}
}
