package cluster

import (
	"context"
	"errors"

	"github.com/gridtick/gridtick/room"
)

// maxAdmitting bounds the work that connections which have passed no auth hook can give NATS at once.
const maxAdmitting = 64

// Admit also lets in a player whose room has moved on, to be redirected.
// Refusing it would cost a second back-off, and with a released client the seat.
func (r router) Admit(ctx context.Context, token string) (room.Request, error) {
	if token == knockPrefix+r.id {
		return room.Request{}, stillHere
	}
	req, err := r.rooms.Reserved(token)
	if err == nil {
		return req, nil
	}
	id := room.OfToken(token)
	_, dead, _ := r.view.owner(id) // this process may have taken a dead node's address
	if !r.saves() && dead {
		return room.Request{}, NodeLost
	}
	if !r.saves() {
		return room.Request{}, err
	}
	req, err = r.rooms.Check(room.Request{Room: id, Resumable: true})
	if id == "" || err != nil {
		return room.Request{}, room.BadToken
	}
	return req, r.checkElsewhere(ctx, id, token)
}

func (n *Node) checkElsewhere(ctx context.Context, roomID, token string) error {
	ctx, cancel := n.requestContext(ctx)
	defer cancel()
	select {
	case n.admitting <- struct{}{}:
		defer func() { <-n.admitting }()
	case <-ctx.Done():
		return Unavailable
	}
	p, err := n.locate(ctx, roomID)
	if errors.Is(err, room.NotFound) {
		return room.BadToken
	}
	if err != nil {
		return err
	}
	a := n.ask(ctx, p, question{Token: token})
	switch {
	case a.Room == roomID:
		return nil
	case a.Refusal == Unavailable:
		return Unavailable
	}
	return room.BadToken
}

// vouch answers whether a seat token would resume here. One for a room that has
// never moved has no business on another node.
func (n *Node) vouch(token string) answer {
	id := room.OfToken(token)
	r := n.rooms.Room(id)
	req, err := n.rooms.Reserved(token)
	switch {
	case r == nil || r != n.rooms.Room(id): // it is moving again
		return refuse(Unavailable)
	case err != nil || !req.Resumable || r.Epoch() <= 1:
		return refuse(room.BadToken)
	}
	return answer{Offer: room.Offer{Room: id}}
}
