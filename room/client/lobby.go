package client

import "github.com/gridtick/gridtick/room/internal/lobbymsg"

// Request says who wants a seat, and in what sort of room.
type Request struct {
	// Name is the player's. Default: the server picks one.
	Name string
	// Kind is the kind of game. Default: the server's first.
	Kind string
	// Properties are a new room's, and what QuickMatch looks for.
	Properties map[string]string
	// Private keeps a room from Create out of lists and quick matches.
	Private bool
}

// Kind is a kind of game that the server offers.
type Kind struct {
	Name       string
	MaxPlayers int
	// Choices lists the values that each room property may take.
	Choices map[string][]string
}

// Kinds returns the kinds of game on the server.
func (c *Client) Kinds() []Kind { return c.kinds }

// Create makes a room, with this player as its host.
func (c *Client) Create(r Request) *Call { return c.enter("create_room", c.entry(r)) }

// QuickMatch joins a public room that fits, or makes one.
func (c *Client) QuickMatch(r Request) *Call { return c.enter("quick_match", c.entry(r)) }

// Join takes a seat in the room with that id.
func (c *Client) Join(roomID, name string) *Call {
	entry := c.entry(Request{Name: name})
	entry.RoomID = roomID
	return c.enter("join_room", entry)
}

// Spectate watches the room with that id.
func (c *Client) Spectate(roomID, name string) *Call {
	entry := c.entry(Request{Name: name})
	entry.RoomID = roomID
	entry.Spectator = true
	return c.enter("join_room", entry)
}

// TakeSeat makes a spectator a player, if a seat is free and the game is
// waiting or takes late joiners.
func (c *Client) TakeSeat() *Call { return c.request("take_seat", nil) }

// SeatToken returns the secret that resumes this client's seat, or "". It
// changes with each resume. Only a program that wants its seat back after a
// restart needs it.
func (c *Client) SeatToken() string { return c.seat.Token }

// Resume takes over the seat of another client's [Client.SeatToken].
func (c *Client) Resume(token string) *Call { return c.enter("resume", lobbymsg.Seat{Token: token}) }

// Leave gives up the seat, and stays connected. While the link is down the client
// is out of the room at once, and tells the server when it is back.
func (c *Client) Leave() *Call {
	if c.state == Reconnecting && c.room != nil {
		c.abandon()
		return &Call{client: c, done: true}
	}
	c.leaving = c.room != nil
	return c.request("leave_room", nil)
}

// Ready says whether this player is ready for the next game.
func (c *Client) Ready(ready bool) *Call { return c.request("ready", lobbymsg.Ready{Ready: &ready}) }

// Start starts the game. It is for the host, once every player is ready.
func (c *Client) Start() *Call { return c.request("start_game", nil) }

// Kick removes another member. It is for the host.
func (c *Client) Kick(playerID string) *Call {
	return c.request("kick", lobbymsg.Kick{PlayerID: playerID})
}

// Chat sends text to the room.
func (c *Client) Chat(text string) *Call { return c.request("chat", lobbymsg.Chat{Text: text}) }

// SetProperties changes the named properties of a waiting room. It is for the host.
func (c *Client) SetProperties(properties map[string]string) *Call {
	return c.request("set_properties", lobbymsg.SetProperties{Properties: properties})
}

func (c *Client) entry(r Request) lobbymsg.Enter {
	return lobbymsg.Enter{
		PlayerName: r.Name, Kind: r.Kind, Properties: r.Properties, Private: r.Private, BrowserKey: c.options.BrowserKey,
	}
}

func (c *Client) setKinds(hello lobbymsg.Hello) {
	c.kinds = make([]Kind, len(hello.Kinds))
	for i, k := range hello.Kinds {
		c.kinds[i] = Kind(k)
	}
}
