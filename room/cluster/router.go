package cluster

import (
	"context"
	"errors"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/cluster/relay"
)

// router is a node as its lobby sees it: a room.Directory, a room.MovingDirectory and a lobby.Relayer.
type router struct {
	*Node
	relay.Relayer
}

var _ room.MovingDirectory = router{}

func (r router) Reserve(ctx context.Context, req room.Request) (url, token string, err error) {
	req, err = r.rooms.Check(req) // before any of the client's text crosses NATS
	if err != nil {
		return "", "", err
	}
	ctx, cancel := r.requestContext(ctx)
	defer cancel()
	var o offer
	if req.Room != "" {
		o = r.join(ctx, req)
	} else {
		o = r.place(ctx, req)
	}
	return r.urlOf(o.from), o.Token, o.err()
}

func (r router) Locate(ctx context.Context, roomID string) (url string, err error) {
	if roomID == "" {
		return "", room.NotFound
	}
	req, err := r.rooms.Check(room.Request{Room: roomID})
	if err != nil {
		return "", err
	}
	ctx, cancel := r.requestContext(ctx)
	defer cancel()
	p, err := r.locate(ctx, req.Room)
	return r.urlOf(p), err
}

func (r router) RemoteRooms() []room.Info {
	if r.online() == nil {
		return nil // they could not be joined
	}
	return *r.view.listed.Load()
}

func (n *Node) urlOf(p peer) string {
	if p.id == n.id {
		return ""
	}
	return p.url
}

// requestContext limits a request's time, and also ends it when the node closes.
func (n *Node) requestContext(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(parent, n.options.pace.request)
	stop := context.AfterFunc(n.ctx, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

// locate needs no NATS for a room that the directory has shown, so players can
// resume during an outage.
func (n *Node) locate(ctx context.Context, roomID string) (peer, error) {
	n.departures.await(ctx, roomID)
	if n.rooms.Room(roomID) != nil {
		return n.view.self, nil
	}
	p, dead, known := n.view.owner(roomID)
	if known && !dead {
		return p, nil
	}
	if dead && !n.saves() {
		return peer{}, NodeLost
	}
	p, err := n.search(ctx, roomID)
	if dead && errors.Is(err, room.NotFound) {
		return peer{}, NodeLost
	}
	return p, err
}

// search asks the nodes, and then the store, which also has a room that is between two.
func (n *Node) search(ctx context.Context, roomID string) (peer, error) {
	offers, complete := n.survey(ctx, room.Request{Room: roomID})
	for _, o := range offers {
		if o.Room != "" {
			return o.from, nil
		}
	}
	if n.saves() {
		p, err := n.rescue(ctx, roomID)
		if err == nil && n.reaches(p, roomID) {
			return p, nil
		}
		if !errors.Is(err, room.NotFound) {
			return peer{}, Unavailable // the cause is not for a client's eyes
		}
	}
	if !complete {
		return peer{}, Unavailable
	}
	return peer{}, room.NotFound
}

// reaches is false if the store's word would send a client to this node, for a room that is not here.
func (n *Node) reaches(p peer, roomID string) bool {
	return p.url != n.options.PublicURL || n.rooms.Room(roomID) != nil
}

// saves reports whether rooms are kept in a store.
func (n *Node) saves() bool { return n.rooms.Store() != nil && !n.store.streams.refused() }

func (n *Node) join(ctx context.Context, req room.Request) offer {
	p, err := n.locate(ctx, req.Room)
	if err != nil {
		return offer{answer: refuse(err)}
	}
	o := n.reserve(ctx, p, req)
	if o.Refusal != room.NotFound {
		return o
	}
	// The room may have moved a moment ago.
	moved, err := n.search(ctx, req.Room)
	if err != nil || moved == p {
		return o
	}
	return n.reserve(ctx, moved, req)
}

// reserve is the one step that takes a seat, and the room's own manager makes it atomic.
func (n *Node) reserve(ctx context.Context, p peer, req room.Request) offer {
	return offer{n.ask(ctx, p, question{Reserve: true, Request: req}), p}
}
