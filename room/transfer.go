package room

import (
	"context"
	"errors"
	"fmt"
	"slices"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/transport"
)

// A transfer has three steps:
//
//	Transfer      on the old room's goroutine: the party is marked as moving, and plays on
//	reserveParty  on a goroutine of its own: a seat for each, or for none
//	sendOn        on the old room's goroutine: each leaves, and its connection goes to the new seat
//
// A client that never hears of its new seat resumes with its old token; see forward.go.

const maxTransferBytes = 4 << 10

// Transfer is what a player carries from room to room. It is exported so that a
// [Directory] can pass it on; a game uses [Room.Transfer] and [Player.Arrival].
// It is part of a checkpoint, so no field may be renamed.
type Transfer struct {
	Value json.RawMessage `json:"value,omitempty"`
	// Party is how many seats a quick match must find in one room.
	Party int `json:"party,omitempty"`
	// Lines and Games are added to the numbers of the new room's events, because
	// a client skips numbers that it has seen.
	Lines uint64 `json:"lines,omitempty"`
	Games uint64 `json:"games,omitempty"`
}

func (req Request) seatsNeeded() int {
	if req.Transfer == nil {
		return 1
	}
	return max(1, req.Transfer.Party)
}

// Transfer moves players to another room, on any node: the one that the request
// names, finds by quick match, or makes. They play on until all have a seat there.
// Then they leave with [Transferred], and [Player.Arrival] gives the next game the
// value, which is at most 4 KiB as JSON. Bots stay behind.
//
// If there is no seat for one, all stay, and failed gets the reason on the room's
// goroutine. It may be nil. A call for players who are all [Player.Moving] does
// nothing, so a game may repeat it each tick.
//
// A party with a client that cannot resume stays on its node.
func (r *Room) Transfer(to Request, value any, failed func(error), party ...*Player) {
	party = r.peopleAmong(party)
	if !slices.ContainsFunc(party, func(p *Player) bool { return !p.moving }) {
		return
	}
	if failed == nil {
		failed = r.logFailedTransfer
	}
	requests, err := requestsOf(party, to, value)
	if err != nil {
		r.later(func() { r.guard(func() { failed(err) }) })
		return
	}
	for _, p := range party {
		p.moving = true
	}
	reserve := func(ctx context.Context) ([]destination, error) { return r.manager.reserveParty(ctx, requests) }
	Go(r, reserve, func(seats []destination, err error) {
		for _, p := range party {
			p.moving = false
		}
		if err == nil {
			err = r.manager.checkDestination(seats[0])
		}
		if err != nil {
			failed(err)
			return
		}
		for i, p := range party {
			r.later(func() { r.sendOn(p, seats[i]) })
		}
	})
}

// Moving reports whether a seat is being reserved for the player, after [Room.Transfer].
func (p *Player) Moving() bool { return p.moving }

// Arrival decodes the value of the [Room.Transfer] that brought the player, as
// json.Unmarshal does. It reports false if there is none of that type.
func (p *Player) Arrival(value any) bool {
	t := p.request.Transfer
	return t != nil && len(t.Value) > 0 && json.Unmarshal(t.Value, value) == nil
}

func (r *Room) peopleAmong(party []*Player) (people []*Player) {
	for _, p := range party {
		if p.room == r && !p.gone && !p.bot && !slices.Contains(people, p) {
			people = append(people, p)
		}
	}
	return people
}

func requestsOf(party []*Player, to Request, value any) (requests []Request, err error) {
	var encoded []byte
	if value != nil {
		encoded, err = json.Marshal(value)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: the transfer's value: %w", BadMessage, err)
	}
	if len(encoded) > maxTransferBytes {
		return nil, fmt.Errorf("%w: a transfer's value has at most %d bytes", transport.TooLarge, maxTransferBytes)
	}
	for _, p := range party {
		if p.moving {
			return nil, fmt.Errorf("%w: one of the party is moving already", Busy)
		}
		req := p.request
		req.Room = to.Room
		req.QuickMatch = to.QuickMatch
		req.Kind = to.Kind
		req.Properties = to.Properties
		req.Private = to.Private
		req.Spectator = to.Spectator
		req.Name = p.name
		req.Transfer = p.nextTransfer(encoded, len(party))
		requests = append(requests, req)
	}
	return requests, nil
}

// numberMargin leaves space for the lines and games that pass while a seat is being reserved.
const numberMargin = 1000

func (p *Player) nextTransfer(value []byte, party int) *Transfer {
	r := p.room
	return &Transfer{
		Value: value,
		Party: party,
		Lines: p.renumber(Event{Type: Chatted, Number: r.chatCount()}).Number + numberMargin,
		Games: p.renumber(Event{Type: GameEnded, Number: r.lastEnd.Number}).Number + numberMargin,
	}
}

// renumber puts an event's number above all that the player heard in earlier rooms.
func (p *Player) renumber(e Event) Event {
	t := p.request.Transfer
	switch {
	case t == nil:
	case e.Type == Chatted:
		e.Number += t.Lines
	case e.Type == GameEnded, e.Type == Entered:
		e.Number += t.Games
	}
	return e
}

// destination is a reserved seat. Its url is "" on this node.
type destination struct{ url, token string }

func (m *Manager) reserveParty(ctx context.Context, requests []Request) (seats []destination, err error) {
	directory := m.Directory()
	if slices.ContainsFunc(requests, func(req Request) bool { return !req.Resumable }) {
		directory = oneNode{m}
	}
	for _, req := range requests {
		if len(seats) == 0 {
			req, err = m.Route(ctx, req)
		} else {
			req.Room = OfToken(seats[0].token)
		}
		var seat destination
		if err == nil {
			seat.url, seat.token, err = directory.Reserve(ctx, req)
		}
		if err != nil {
			for _, taken := range seats {
				m.cancelReservation(taken.token, NotFound)
			}
			return nil, err
		}
		seats = append(seats, seat)
	}
	return seats, nil
}

// checkDestination notices a room of this node that has closed since it gave out a seat.
func (m *Manager) checkDestination(to destination) error {
	if to.url != "" {
		return nil
	}
	_, err := m.Reserved(to.token)
	if err != nil {
		return NotFound
	}
	return nil
}

func (r *Room) sendOn(p *Player, to destination) {
	if p.gone || r.closing != "" {
		r.manager.cancelReservation(to.token, Left)
		return
	}
	r.publish(func(*listing) { r.forwardSeat(p, to.token) })
	p.destination = to
	r.remove(p, Transferred)
}

// follow takes a connection that has left its seat to the next.
func (c *Client) follow(p *Player) {
	to := p.destination
	if to.url == "" {
		c.entering = to.token
		c.from = p
		return
	}
	c.notify(Event{Type: SentOn, Player: p, Token: to.token, Text: to.url})
	c.Close(transport.Lost) // after which a client that does not know the event resumes
}

// refuse tells the client, once it has its own goroutine, that a token gave it no seat.
func (c *Client) refuse(token string, why Reason) {
	from := c.from
	c.from = nil
	switch {
	case from == nil:
		c.refusal = Event{Type: Refused, Reason: why, Token: token}
	case why == Unavailable && from.resumable: // the seat has moved with its room
		c.Close(transport.Lost)
	case why == BadToken:
		c.refusal = Event{Type: Exited, Player: from, Reason: NotFound}
	default:
		c.refusal = Event{Type: Exited, Player: from, Reason: why}
	}
}

func (r *Room) logFailedTransfer(err error) {
	if !errors.Is(err, Draining) { // at each shutdown, somebody is in a doorway
		r.manager.warn("a transfer failed", "room", r.id, "error", err)
	}
}
