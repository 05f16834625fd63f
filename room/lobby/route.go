package lobby

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/room/internal/routing"
	"github.com/gridtick/gridtick/transport"
)

// A ticket holds a seat until it expires, so a connection that asks again
// without using its tickets must not get many.
const (
	unusedTickets     = 3
	unusedTicketEvery = 5 * time.Second
)

// route takes a seat on whichever node the cluster picks. It may block, since a
// client in no room has its own goroutine.
func (k *codec) route(c *room.Client, req room.Request) error {
	if k.tickets == nil {
		k.tickets = rate.NewLimiter(rate.Every(unusedTicketEvery), unusedTickets)
	}
	if k.tickets.Tokens() < 1 {
		return fmt.Errorf("%w: the seats reserved for you were not taken; wait a moment", transport.RateLimited)
	}
	if rooms := k.lobby.rooms; !k.sdk && rooms.Draining() && rooms.Room(req.Room) == nil {
		return room.Draining // it starts no relay, so a seat elsewhere would be held for nobody
	}
	url, token, err := k.router.Reserve(req)
	switch {
	case err != nil:
		return err
	case url == "":
		return k.claim(c, token)
	case k.sdk:
		k.redirect(c, url, token)
	default:
		if err = k.relay.open(url, token); err == nil {
			return nil
		}
	}
	k.tickets.Allow()
	return err
}

func (k *codec) resume(c *room.Client, d lobbymsg.Seat) error {
	if k.pass != "" && d.Token != k.pass {
		return expel(c)
	}
	if k.router == nil || c.Player() != nil || k.pass != "" {
		return k.claim(c, d.Token)
	}
	url, err := k.router.Locate(roomOf(d.Token))
	switch {
	case errors.Is(err, room.NotFound):
		return room.BadToken // as on one node
	case err != nil:
		return err
	case url == "":
		return k.claim(c, d.Token)
	}
	k.redirect(c, url, d.Token)
	return nil
}

// redirect answers the current request.
func (k *codec) redirect(c *room.Client, url, token string) {
	k.reply(c, "redirect", k.request, lobbymsg.Redirect{URL: url, Token: token})
	k.request = 0
}

// admitBySeat stands in for Options.Auth when a client comes from another node,
// where it was authenticated.
func (l *Lobby) admitBySeat(router routing.Router, token string) verdict {
	if identity, valid := routing.Inside(l.rooms).Holder(token); valid {
		return verdict{identity: identity, seat: token}
	}
	if router.Lost(roomOf(token)) { // this process has taken the dead one's address
		return verdict{refusal: routing.NodeLost}
	}
	return verdict{refusal: room.BadToken}
}

// checkPass ends a connection that a token let in, once it cannot take that
// seat. Otherwise one token would make any number of authenticated connections.
func (k *codec) checkPass(c *room.Client, e room.Event) {
	if e.Type == room.Entered {
		k.pass = ""
	} else if _, valid := routing.Inside(k.lobby.rooms).Holder(k.pass); e.Type == room.Refused || e.Type == room.Idle && !valid {
		_ = expel(c)
	}
}

func expel(c *room.Client) error {
	c.Close(room.BadToken)
	return room.BadToken
}

func roomOf(token string) string {
	id, _, _ := strings.Cut(token, ".")
	return id
}
