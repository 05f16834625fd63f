// Package lobbymsg holds the lobby's JSON messages, for the server and the Go
// client alike. docs/lobby.md specifies them.
package lobbymsg

import (
	"bytes"

	json "github.com/goccy/go-json"
)

// The SDK's subprotocol, and the prefixes of those that carry a secret.
const (
	Protocol    = "gridtick.v1"
	TokenPrefix = "gridtick.token."
	SeatPrefix  = "gridtick.seat."
)

// The refusals that only a cluster gives.
const (
	NodeLost    = "node_lost"
	Unavailable = "cluster_unavailable"
)

// The phases of a room.
const (
	Waiting = "waiting"
	Playing = "playing"
)

// Envelope is a message as it is read.
type Envelope struct {
	Type string          `json:"type"`
	ID   json.RawMessage `json:"id"`
	Data json.RawMessage `json:"data"`
}

// Encode writes a message. An id of 0 and nil data are left out.
func Encode(messageType string, id uint64, data any) ([]byte, error) {
	return json.Marshal(outgoing{messageType, id, data})
}

// Send is Encode without the copy: the message is valid only during the call.
func Send(send func(message []byte), messageType string, id uint64, data any) error {
	return json.NewEncoder(sender(send)).Encode(outgoing{messageType, id, data})
}

type outgoing struct {
	Type string `json:"type"`
	ID   uint64 `json:"id,omitempty"`
	Data any    `json:"data,omitempty"`
}

type sender func([]byte)

// Write gets one whole value from the encoder, and a newline.
func (send sender) Write(line []byte) (int, error) {
	send(bytes.TrimSuffix(line, []byte("\n")))
	return len(line), nil
}

// Enter is the data of create_room, join_room and quick_match.
type Enter struct {
	PlayerName string            `json:"playerName"`
	RoomID     string            `json:"roomId,omitempty"`
	Kind       string            `json:"kind,omitempty"`
	Private    bool              `json:"private,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
	Spectator  bool              `json:"spectator,omitempty"`
	BrowserKey string            `json:"browserKey,omitempty"`
}

// Seat is the data of seat and resume.
type Seat struct {
	Token         string  `json:"token"`
	ResumeSeconds float64 `json:"resumeSeconds"`
}

// Redirect is the data of redirect.
type Redirect struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// Ready is the data of ready.
type Ready struct {
	Ready *bool `json:"ready"`
}

// Kick is the data of kick.
type Kick struct {
	PlayerID string `json:"playerId"`
}

// Chat is the data of chat; a client sends Text alone.
type Chat struct {
	PlayerID string `json:"playerId,omitempty"`
	Name     string `json:"name,omitempty"`
	Text     string `json:"text"`
	Number   uint64 `json:"number,omitempty"`
}

// SetProperties is the data of set_properties.
type SetProperties struct {
	Properties map[string]string `json:"properties"`
}

// Error is the data of error.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Hello is the data of hello.
type Hello struct {
	Kinds []Kind `json:"kinds"`
	Build string `json:"build,omitempty"`
}

// Kind is an entry of Hello.
type Kind struct {
	Name       string              `json:"name"`
	MaxPlayers int                 `json:"maxPlayers"`
	Choices    map[string][]string `json:"choices"`
}

// ListRequest is the data of a client's room_list.
type ListRequest struct {
	Query *Query `json:"query,omitempty"`
}

// Query asks for one page of the rooms that match it.
type Query struct {
	Kind       string            `json:"kind,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
	FreeSeats  int               `json:"freeSeats,omitempty"`
	Limit      int               `json:"limit,omitempty"`
	After      string            `json:"after,omitempty"`
}

// RoomList is the data of the server's room_list, and of the ok that answers a Query.
type RoomList struct {
	Rooms []Listing `json:"rooms"`
	Total int       `json:"total"`
	Next  string    `json:"next,omitempty"` // the After of the next page, if there is one
}

// Listing is an entry of RoomList.
type Listing struct {
	RoomID      string            `json:"roomId"`
	HostName    string            `json:"hostName"`
	PlayerCount int               `json:"playerCount"`
	MaxPlayers  int               `json:"maxPlayers"`
	Kind        string            `json:"kind"`
	Phase       string            `json:"phase"`
	Properties  map[string]string `json:"properties"`
	Joinable    bool              `json:"joinable"`
	Bots        int               `json:"bots,omitempty"`
}

// RoomState is the data of room_state.
type RoomState struct {
	RoomID     string            `json:"roomId"`
	HostID     string            `json:"hostId"`
	IsHost     bool              `json:"isHost"`
	PlayerID   string            `json:"playerId"`
	Players    []Member          `json:"players"`
	Kind       string            `json:"kind"`
	Phase      string            `json:"phase"`
	Private    bool              `json:"private"`
	MaxPlayers int               `json:"maxPlayers"`
	Properties map[string]string `json:"properties"`
	LastEnded  uint64            `json:"lastEnded,omitempty"`
}

// Member is an entry of RoomState, and the data of member.
type Member struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Ready     bool   `json:"ready"`
	Connected bool   `json:"connected"`
	Spectator bool   `json:"spectator"`
	Bot       bool   `json:"bot,omitempty"`
}

// Download is the data of download: the server's notice that its next message is large.
type Download struct {
	Bytes int `json:"bytes"`
}

// Left is the data of member_left, and without ID of left and seat_lost.
type Left struct {
	ID     string `json:"id,omitempty"`
	Reason string `json:"reason"`
}

// GameEnded is the data of game_ended.
type GameEnded struct {
	Result json.RawMessage `json:"result"`
	Number uint64          `json:"number"`
}
