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
	Bot       bool // the server plays it
}

// Room returns the client's room, or nil. It stays while the client reconnects.
func (c *Client) Room() *Room { return c.room }

// LeftReason says why the client's last seat ended. It is "" in a room, and before the first.
func (c *Client) LeftReason() transport.Reason { return c.leftReason }

// IsHost reports whether this client is the room's host.
func (r *Room) IsHost() bool { return r.HostID == r.PlayerID }

// Spectator reports whether this client only watches.
func (r *Room) Spectator() bool {
	me, _ := r.Member(r.PlayerID)
	return me.Spectator
}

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
	entered := c.room == nil
	moved := !entered && (c.room.ID != s.RoomID || c.room.PlayerID != s.PlayerID)
	if moved {
		c.forgetGame()
	}
	if entered {
		c.room = &Room{}
		c.leftReason = ""
		c.lastEnded = s.LastEnded
		c.lastChat = 0
		c.lostBefore = c.game.Stats().LostEvents
	}
	*c.room = Room{
		ID: s.RoomID, Kind: s.Kind, PlayerID: s.PlayerID, HostID: s.HostID, MaxPlayers: s.MaxPlayers,
		Playing: s.Phase == lobbymsg.Playing, Private: s.Private, Properties: s.Properties,
		Members: make([]Member, len(s.Players)),
	}
	for i, m := range s.Players {
		c.room.Members[i] = Member(m)
	}
	if entered && c.options.OnRoom != nil {
		c.options.OnRoom(c.room)
	}
	if moved && c.options.OnMoved != nil {
		c.options.OnMoved(c.room)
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

func (c *Client) forgetGame() {
	c.world = nil
	c.drawnWorld = nil
	c.game.Reset()
}

func (c *Client) exitRoom(why transport.Reason) {
	wasInRoom := c.room != nil
	c.room = nil
	c.leftReason = why
	c.forgetGame()
	if wasInRoom && c.options.OnLeft != nil {
		c.options.OnLeft(why)
	}
}
