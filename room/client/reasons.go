package client

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// What each way to lose a link or a seat means. docs/protocol.md has the table,
// and the browser's client has the same rules in reasons.js.

// Unreachable is wrapped by the error of a connection that could not be made,
// beside the transport.Reason that says how it failed.
const Unreachable transport.Reason = "unreachable"

// These are the server's words too. Importing room would bring it into wasm builds.
const (
	reasonLeft          transport.Reason = "left"
	reasonBadMessage    transport.Reason = "bad_message"
	reasonBadToken      transport.Reason = "bad_token"
	reasonAlreadyInRoom transport.Reason = "already_in_room"
	reasonUnknownType   transport.Reason = "unknown_type"

	reasonTooManyRedirects transport.Reason = "too_many_redirects"
)

var (
	// A link that ended for one of these may well work the next time. Any other reason is final.
	passing = []transport.Reason{
		transport.Lost, Unreachable, transport.Timeout, transport.SlowConsumer, transport.TooManyConnections,
		lobbymsg.Unavailable,
	}
	// The server's own final reasons, which count whatever the close code.
	final = []transport.Reason{
		"replaced", "kicked", "unauthorized", "shutdown", transport.RateLimited, transport.TooLarge,
		transport.InvalidText, transport.ProtocolError, reasonBadMessage,
	}
	// With these, a node that a redirect led to ends the seat, but not the session.
	seatEnds = []transport.Reason{"shutdown", reasonBadToken, lobbymsg.NodeLost, "room_hung"}
	// These refusals of a resume say nothing about the seat.
	resumeLater = []transport.Reason{"busy", transport.RateLimited, reasonTooManyRedirects}
)

// closeReason reads the error that ended a connection. One that also wraps
// transport.Lost came from a proxy or a host that is going away, whose words
// are not a game's verdict.
func closeReason(err error) transport.Reason {
	why := transport.ReasonOf(err)
	known := slices.Contains(passing, why) || slices.Contains(final, why)
	goingAway := errors.Is(err, transport.Lost)
	if why == transport.Closed || goingAway && !known {
		return transport.Lost
	}
	return why
}

func worthRetrying(why transport.Reason) bool { return slices.Contains(passing, why) }

func endsOnlyTheSeat(why transport.Reason) bool { return slices.Contains(seatEnds, why) }

func worthResumingLater(why transport.Reason) bool {
	return worthRetrying(why) || slices.Contains(resumeLater, why)
}

// because returns an error that wraps err, and whose transport.ReasonOf is why.
func because(why transport.Reason, err error) error {
	if errors.Is(err, why) && transport.ReasonOf(err) == why {
		return err
	}
	return fmt.Errorf("%w: %w", why, err)
}
