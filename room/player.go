package room

import (
	"cmp"

	"golang.org/x/time/rate"

	"github.com/gridtick/gridtick/transport"
)

// Player is a member of one room, from joining to leaving. It outlives a
// dropped connection. Use it only on the room's goroutine.
type Player struct {
	room     *Room
	seat     *seat
	id       string
	name     string
	identity Identity
	request  Request // with which it last entered

	destination destination // once it is transferred

	client     *Client // nil while dropped
	protocol   string
	expiry     *alarm // of the seat, while dropped
	droppedFor Reason // while dropped
	chatLimit  *rate.Limiter
	chatBefore uint64 // lines that were said before it joined
	endBefore  uint64 // the number of the last game that ended before it joined
	spectator  bool
	bot        bool
	resumable  bool
	confirmed  bool // the connection has sent something since it got its token
	ready      bool
	played     bool // it had a seat when a game ended here
	awaited    bool // its restored game waits for it
	moving     bool
	inGame     bool
	gone       bool
}

// ID returns an id that no other player of this manager has had, nor any in its store.
func (p *Player) ID() string { return p.id }

// Name returns the player's name. It is the user's text: escape it in HTML.
func (p *Player) Name() string { return p.name }

// Identity returns who the player joined as.
func (p *Player) Identity() Identity { return p.identity }

// Room returns the player's room.
func (p *Player) Room() *Room { return p.room }

// Spectator reports whether the member only watches. The game still gets its
// messages, and must not take them as input.
func (p *Player) Spectator() bool { return p.spectator }

// Ready reports whether the player is ready for the next game.
func (p *Player) Ready() bool { return p.ready || p.bot }

// Connected is false while the player is dropped, and after it has left.
func (p *Player) Connected() bool { return p.client != nil || p.bot && !p.gone }

// Protocol returns the subprotocol of the player's latest connection.
func (p *Player) Protocol() string { return p.protocol }

// Send queues a copy of m, to go out at the end of the tick. It never blocks.
// A message to a dropped player is lost; see [Resumer].
func (p *Player) Send(m transport.Message) {
	if p.client != nil {
		p.client.Send(m)
	}
}

// Backlog returns the bytes of earlier ticks that the network has not taken
// yet. A game can skip what is not essential while it is above zero.
func (p *Player) Backlog() int {
	if p.client == nil {
		return 0
	}
	return p.client.conn.Backlog()
}

// Disconnect closes the player's connection and gives up its seat, after the
// current callback returns. With transport.SlowConsumer the player only drops,
// as when the transport finds the same fault, and can resume.
func (p *Player) Disconnect(why Reason) {
	why = cmp.Or(why, Kicked)
	p.room.later(func() {
		if why == transport.SlowConsumer {
			if p.client != nil {
				p.room.disconnect(p.client, why)
			}
			return
		}
		if c := p.client; c != nil {
			c.closedFor = cmp.Or(c.closedFor, why)
			p.room.disconnect(c, why)
		}
		p.room.remove(p, why)
	})
}
