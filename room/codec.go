package room

import "github.com/gridtick/gridtick/transport"

// Codec gives one connection its wire format: it turns messages into calls on
// the [Client], and events into messages. Package lobby has one.
//
// Its methods are never called concurrently. While the client is in a room
// they run on the room's goroutine and must not block.
//
// Codec will gain no methods. It grows by new types and fields of [Event], and
// by optional interfaces.
type Codec interface {
	// Receive handles a message; m.Data is valid only during the call.
	Receive(c *Client, m transport.Message)
	// Notify handles an event. It ignores types that it does not know.
	Notify(c *Client, e Event)
}

// Event is news for one client. Its Type says which other fields are set.
type Event struct {
	Type   EventType
	Player *Player
	Reason Reason
	Token  string
	Text   string
	Number uint64
	Result any
}

// EventType tells events apart.
type EventType int

// The types of event.
const (
	// Connected is a client's first event.
	Connected EventType = iota + 1
	// Idle comes every 2 s while the client is in no room.
	Idle
	// Entered: the client now has Player's seat. Token resumes it, if it can be resumed.
	// Number is that of the last game that ended here, or 0.
	Entered
	// Refused: Client.Enter failed for Reason. [Manager.WhySeatLost] may know more about its Token.
	Refused
	// Exited: the client is out of its room for Reason.
	Exited
	// MemberJoined: Player is new.
	MemberJoined
	// MemberReady: Player is now ready, or no longer.
	MemberReady
	// MemberDropped: Player lost its connection for Reason.
	MemberDropped
	// MemberResumed: Player has a new connection.
	MemberResumed
	// MemberLeft: Player is gone for Reason.
	MemberLeft
	// RoomChanged: the host or the properties changed, or the game started.
	RoomChanged
	// Chatted: Player said Text, the room's line of that Number, from 1. After a resume, those
	// of the last 64 lines that are from the member's time come again.
	Chatted
	// GameEnded: the game of that Number, which rises, ended with Result, and the room is waiting
	// again. After a resume the last one from the member's time comes again, even during the next game.
	GameEnded
	// MemberSeated: Player was a spectator, and has taken a seat.
	MemberSeated
	// DrainBegan: the server will stop soon; see [Manager.Drain]. A client hears it once.
	DrainBegan
	// SentOn: a transfer has given the client a seat on the node at the URL Text, and Token takes it. The
	// connection then ends as if it were lost. A transfer within a node is only another Entered.
	// A room that moves to another node sends its members on to their own seats.
	SentOn
)

// direct is the codec of Manager.Join: the game has the connection to itself.
type direct struct{}

func (direct) Receive(c *Client, m transport.Message) {
	err := c.Deliver(m)
	if err != nil {
		c.Close(reasonOr(err, BadMessage))
	}
}

func (direct) Notify(c *Client, e Event) {
	if e.Type == Refused || e.Type == Exited {
		c.Close(e.Reason)
	}
}
