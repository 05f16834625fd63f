package room

import (
	"errors"

	"github.com/gridtick/gridtick/transport"
)

// Reason names why something ended or was refused. It is an error, and the
// same word reaches the client, the game and the log. A game may define more.
type Reason = transport.Reason

// Reasons for refusing a request. Nothing has changed after any of them.
const (
	NotFound      Reason = "room_not_found"
	Full          Reason = "room_full"
	Started       Reason = "game_started"
	AlreadyInRoom Reason = "already_in_room"
	NotInRoom     Reason = "not_in_room"
	NotHost       Reason = "not_host"
	NotReady      Reason = "not_ready"
	BadMessage    Reason = "bad_message"
	UnknownType   Reason = "unknown_type"
	BadToken      Reason = "bad_token"
	TooManyRooms  Reason = "too_many_rooms"
	Draining      Reason = "draining"
	Busy          Reason = "busy"
	NotAdmitted   Reason = "not_admitted" // Kind.Admit failed, and named no reason
	Overloaded    Reason = "overloaded"   // the server has no time for another game
)

// Reasons that only a cluster, or a server with a [Store], gives.
const (
	NodeLost    Reason = "node_lost"           // the room's node has died or cannot be reached
	Unavailable Reason = "cluster_unavailable" // the other nodes or the store cannot be asked just now
)

// Reasons for which a player leaves, or a game or room ends, beside those of
// package transport.
const (
	Left          Reason = "left"           // the player chose to
	Kicked        Reason = "kicked"         // by the host
	Replaced      Reason = "replaced"       // another connection took the seat
	ResumeExpired Reason = "resume_expired" // a dropped player did not come back
	GameOver      Reason = "game_over"      // the game called Room.End
	Empty         Reason = "room_empty"     // the last player left, or none came
	Shutdown      Reason = "shutdown"
	GamePanic     Reason = "game_panic"
	GameFailed    Reason = "game_failed"      // Kind.NewGame returned an error
	Hung          Reason = "room_hung"        // game code did not return within Options.HangTimeout
	WaitTimeout   Reason = "wait_timeout"     // no game started within Kind.WaitTimeout
	Restarted     Reason = "server_restarted" // the seat went with an earlier process
	TookSeat      Reason = "took_seat"        // a spectator leaves the game to join it as a player
	MadeWay       Reason = "made_way"         // a bot gave its seat to a person
	Transferred   Reason = "transferred"      // the player has gone to another room; see Room.Transfer
	Moved         Reason = "room_moved"       // the room goes on in another process, or later
	BadCheckpoint Reason = "bad_checkpoint"   // the room could not be restored; the log says why
)

// endOfConnection names why a connection failed, and says whether its seat
// may be resumed. A peer can close with any word it likes; only known ones
// pass, so that it cannot fill logs and metrics with its own.
func endOfConnection(err error) (why Reason, resumable bool) {
	switch why := transport.ReasonOf(err); why {
	case transport.Lost, transport.Timeout, transport.SlowConsumer:
		return why, true
	case Left, transport.TooLarge, transport.InvalidText, transport.ProtocolError, transport.RateLimited:
		return why, false
	default:
		return transport.Closed, true // a page reload closes cleanly
	}
}

// brokeLimit picks the ends that an operator may have to act on.
func brokeLimit(why Reason) bool {
	switch why {
	case transport.TooLarge, transport.InvalidText, transport.ProtocolError, transport.RateLimited, transport.SlowConsumer:
		return true
	}
	return false
}

func reasonOr(err error, fallback Reason) Reason {
	if why, ok := errors.AsType[Reason](err); ok {
		return why
	}
	return fallback
}
