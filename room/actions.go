package room

import (
	"fmt"
	"slices"

	"github.com/gridtick/gridtick/transport"
)

// Deliver passes a message to the running game and returns the game's error.
// With no game running the message is ignored.
func (c *Client) Deliver(m transport.Message) (err error) {
	if p := c.player; p != nil && p.inGame {
		p.room.guard(func() { err = p.room.game.Receive(p, m) })
	}
	return err
}

// Leave gives up the client's seat. The connection stays open.
func (c *Client) Leave() error {
	if c.player == nil {
		return NotInRoom
	}
	c.player.room.remove(c.player, Left)
	return nil
}

// TakeSeat makes a spectator a player, if a newcomer would get a seat. A running
// game sees it leave with [TookSeat], and join again.
func (c *Client) TakeSeat() error {
	p := c.player
	if p == nil {
		return NotInRoom
	}
	if !p.spectator {
		return fmt.Errorf("%w: you have a seat already", BadMessage)
	}
	r := p.room
	if r.saves != nil {
		return fmt.Errorf("%w: leave, and join as a player, so that your save is loaded", BadMessage)
	}
	var err error
	r.publish(func(*listing) { err = p.seat.giveToPlayer() })
	if err != nil {
		return err
	}
	r.makeWay()
	r.leaveGame(p, TookSeat)
	p.spectator = false
	r.addPlayer()
	hostChanged := r.chooseHost()
	r.announce(Event{Type: MemberSeated, Player: p})
	if hostChanged {
		r.announceToOthers(Event{Type: RoomChanged, Player: p})
	}
	r.joinGame(p)
	r.signal()
	return nil
}

// SetReady says whether the player is ready for the next game.
func (c *Client) SetReady(ready bool) error {
	p := c.player
	switch {
	case p == nil:
		return NotInRoom
	case p.Spectator():
		return fmt.Errorf("%w: a spectator has no ready state", BadMessage)
	case p.room.game != nil:
		return Started
	}
	p.ready = ready
	p.room.announce(Event{Type: MemberReady, Player: p})
	return nil
}

// Start starts the game, if the client is the host and every player is ready.
func (c *Client) Start() error {
	r, err := c.waitingRoomAsHost()
	if err != nil {
		return err
	}
	if !r.allReady() {
		return NotReady
	}
	return r.start()
}

// SetProperties changes the named properties of a waiting room, if the client
// is its host.
func (c *Client) SetProperties(properties map[string]string) error {
	r, err := c.waitingRoomAsHost()
	if err != nil {
		return err
	}
	return r.SetProperties(properties)
}

// Kick removes another member, if the client is the host. Nobody may kick in a
// persistent room, whose host is merely whoever came first.
func (c *Client) Kick(playerID string) error {
	r, err := c.roomAsHost()
	if err != nil {
		return err
	}
	if r.kind.Persistent {
		return NotHost
	}
	i := slices.IndexFunc(r.members, func(p *Player) bool { return p.id == playerID })
	if i < 0 || r.members[i] == c.player {
		return fmt.Errorf("%w: no other member has the id %.40q", BadMessage, playerID)
	}
	r.remove(r.members[i], Kicked)
	return nil
}

func (c *Client) roomAsHost() (*Room, error) {
	switch {
	case c.player == nil:
		return nil, NotInRoom
	case c.player != c.player.room.host:
		return nil, NotHost
	}
	return c.player.room, nil
}

func (c *Client) waitingRoomAsHost() (*Room, error) {
	r, err := c.roomAsHost()
	if err == nil && r.game != nil {
		return nil, Started
	}
	return r, err
}
