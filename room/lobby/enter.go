package lobby

import (
	"errors"
	"fmt"
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

// Relayer is a room.Directory that can carry a plain client, which follows no
// redirect, to a room on another node. Package cluster/relay has one to embed.
// Without it, plain clients see and enter the rooms of their own node alone.
type Relayer interface {
	// RelayFrom wraps the connection of a plain client, whose address may be
	// unknown. After a call of open the lobby gets none of its messages until
	// ended is called, from the connection's Poll. If lost is not "", it is why
	// the client is out of its room, and the lobby must tell it so.
	RelayFrom(conn transport.Conn, client netip.Addr, ended func(lost room.Reason)) (
		wrapped transport.Conn, open func(url, token string) error)
	// RelayTo wraps the codec for the connection that open made with this token.
	RelayTo(codec room.Codec, token string) room.Codec
}

// A seat on another node is held until its token expires, so a connection that
// asks again without taking such seats must not get many.
const (
	untakenSeatsBurst = 3
	untakenSeatEvery  = 5 * time.Second
)

func (k *codec) join(c *room.Client, d lobbymsg.Enter) error {
	if d.RoomID == "" && c.Player() == nil {
		return room.NotFound // an empty id would ask for a new room
	}
	return k.enter(c, room.Request{Room: d.RoomID, Name: d.PlayerName, BrowserKey: d.BrowserKey, Spectator: d.Spectator})
}

// enter takes a seat on whichever node the directory picks. It may block, since
// a client in no room has its own goroutine.
func (k *codec) enter(c *room.Client, req room.Request) error {
	if c.Player() != nil {
		return room.AlreadyInRoom
	}
	if k.untakenSeats != nil && k.untakenSeats.Tokens() < 1 {
		return fmt.Errorf("%w: the seats reserved for you were not taken; wait a moment", transport.RateLimited)
	}
	req.Identity = k.identity
	req.Resumable = k.sdk
	if k.address.IsValid() {
		req.Address = k.address.String()
		req.MaxPerAddress = k.lobby.options.Transport.MaxPerAddress
	}
	url, token, err := k.reserve(req)
	if err != nil {
		return err
	}
	if url == "" {
		return k.sit(c, token)
	}
	if k.sdk {
		k.countUntakenSeat()
		k.redirect(c, url, token)
		return nil
	}
	err = k.openRelay(url, token)
	if err != nil {
		k.countUntakenSeat()
		return err
	}
	k.relayed = true
	return nil
}

// reserve asks for no seat that the client could not reach.
func (k *codec) reserve(req room.Request) (url, token string, err error) {
	rooms := k.lobby.rooms
	req, err = rooms.Route(rooms.Context(), req)
	if err != nil {
		return "", "", err
	}
	if !k.sdk && k.openRelay == nil {
		token, err = rooms.Reserve(req)
		return "", token, err
	}
	if !k.sdk && rooms.Draining() && rooms.Room(req.Room) == nil {
		return "", "", room.Draining // a draining node opens no relay
	}
	return rooms.Directory().Reserve(rooms.Context(), req)
}

func (k *codec) countUntakenSeat() {
	if k.untakenSeats == nil {
		k.untakenSeats = rate.NewLimiter(rate.Every(untakenSeatEvery), untakenSeatsBurst)
	}
	k.untakenSeats.Allow()
}

func (k *codec) resume(c *room.Client, d lobbymsg.Seat) error {
	if k.sentFor != "" && d.Token != k.sentFor {
		return expel(c)
	}
	if c.Player() != nil {
		return k.sit(c, d.Token)
	}
	rooms := k.lobby.rooms
	url, token, err := k.locate(d.Token)
	switch {
	case errors.Is(err, room.NotFound):
		// A token that this node did not issue may be any other's, so it proves no restart.
		if why := rooms.WhySeatLost(token); why != room.Restarted {
			k.tellSeatLost(c, why)
		}
		if k.sentFor != "" {
			return expel(c)
		}
		return room.BadToken
	case err != nil:
		return err
	case url == "":
		return k.sit(c, token)
	}
	k.redirect(c, url, token)
	return nil
}

// locate finds the node of a seat, or of the one that a transfer has put in its place.
func (k *codec) locate(token string) (url, latest string, err error) {
	rooms := k.lobby.rooms
	for {
		token = rooms.Forwarded(token)
		url, err = rooms.Directory().Locate(rooms.Context(), room.OfToken(token))
		// A room that has only just been restored knows of more transfers.
		if url != "" || err != nil || rooms.Forwarded(token) == token {
			return url, token, err
		}
	}
}

// sit takes a seat on this node. The answer waits for the room's.
func (k *codec) sit(c *room.Client, token string) error {
	err := c.Enter(token)
	k.entering = err == nil
	return err
}

// tellSeatLost goes before a bad_token. It is a message of its own because
// released clients give up a seat on that code, and would retry on any other.
func (k *codec) tellSeatLost(c *room.Client, why room.Reason) {
	if k.sdk && why != "" {
		c.Send(seatLost(why))
	}
}

func seatLost(why room.Reason) transport.Message {
	return transport.Message{Text: true, Data: mustEncode("seat_lost", lobbymsg.Left{Reason: string(why)})}
}

// redirect answers the current request.
func (k *codec) redirect(c *room.Client, url, token string) {
	k.reply(c, "redirect", k.request, lobbymsg.Redirect{URL: url, Token: token})
	k.request = 0
}

func (k *codec) wrapInRelay(relayer Relayer, conn transport.Conn) (wrapped transport.Conn) {
	wrapped, k.openRelay = relayer.RelayFrom(conn, k.address.Addr(), func(lost room.Reason) {
		k.relayed = false
		if lost != "" {
			// This is no call of the codec, so the room.Client is not at hand. The next Flush reports an error.
			_ = conn.Send(transport.Message{Text: true, Data: mustEncode("error", putOut(lost))})
			_ = conn.Send(transport.Message{Text: true, Data: k.lobby.list(false, sharedListAge)})
		}
	})
	return wrapped
}
