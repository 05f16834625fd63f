package client

import (
	"slices"

	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// Room is the room that a client is in. The client keeps it up to date: read
// it, and do not change it.
type Room struct {
	ID         string
	Kind       string
	PlayerID   string // this client's
	HostID     string
	MaxPlayers int
	Playing    bool
	Private    bool
	Properties map[string]string
	Members    []Member // in join order
}

// Member is a player or a spectator.
type Member struct {
	ID        string
	Name      string
	Ready     bool
	Connected bool
	Spectator bool
}

// Room returns the client's room, or nil. It stays while the client reconnects.
func (c *Client) Room() *Room { return c.room }

// Member returns the member with that id, such as an entity's owner.
func (r *Room) Member(id string) (Member, bool) {
	if i := r.index(id); i >= 0 {
		return r.Members[i], true
	}
	return Member{}, false
}

func (r *Room) index(id string) int {
	return slices.IndexFunc(r.Members, func(m Member) bool { return m.ID == id })
}

func (c *Client) setRoom(s lobbymsg.RoomState) {
	if c.room == nil {
		c.room, c.lastEnded, c.lastChat = &Room{}, s.LastEnded, 0
	}
	*c.room = Room{
		ID: s.RoomID, Kind: s.Kind, PlayerID: s.PlayerID, HostID: s.HostID, MaxPlayers: s.MaxPlayers,
		Playing: s.Phase == lobbymsg.Playing, Private: s.Private, Properties: s.Properties,
		Members: make([]Member, len(s.Players)),
	}
	for i, m := range s.Players {
		c.room.Members[i] = Member(m)
	}
}

func (c *Client) setMember(m lobbymsg.Member) {
	if c.room == nil {
		return
	}
	if i := c.room.index(m.ID); i >= 0 {
		c.room.Members[i] = Member(m)
	} else {
		c.room.Members = append(c.room.Members, Member(m))
	}
}

func (c *Client) removeMember(left lobbymsg.Left) {
	if c.room != nil {
		c.room.Members = slices.DeleteFunc(c.room.Members, func(m Member) bool { return m.ID == left.ID })
	}
}

// exit forgets the room and its seat.
func (c *Client) exit(why transport.Reason) {
	was := c.room
	c.room, c.seat, c.owner, c.world = nil, lobbymsg.Seat{}, "", nil
	c.game.Reset()
	if was != nil && c.options.OnLeft != nil {
		c.options.OnLeft(why)
	}
}
