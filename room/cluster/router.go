package cluster

import (
	"context"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/cluster/relay"
)

// router is a node as its lobby sees it: a room.Directory and a lobby.Relayer.
type router struct {
	*Node
	relay.Relayer
}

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

func (r router) Admit(token string) (room.Request, error) {
	req, err := r.rooms.Reserved(token)
	if err == nil {
		return req, nil
	}
	if _, dead, _ := r.view.owner(room.OfToken(token)); dead { // this process has taken that node's address
		return room.Request{}, NodeLost
	}
	return room.Request{}, err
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
	if n.rooms.Room(roomID) != nil {
		return n.view.self, nil
	}
	p, dead, known := n.view.owner(roomID)
	if dead {
		return peer{}, NodeLost
	}
	if known {
		return p, nil
	}
	offers, complete := n.survey(ctx, room.Request{Room: roomID})
	for _, o := range offers {
		if o.Room != "" {
			return o.from, nil
		}
	}
	if !complete {
		return peer{}, Unavailable
	}
	return peer{}, room.NotFound
}

func (n *Node) join(ctx context.Context, req room.Request) offer {
	p, err := n.locate(ctx, req.Room)
	if err != nil {
		return offer{answer: refuse(err)}
	}
	return n.reserve(ctx, p, req)
}

// reserve is the one step that takes a seat, and the room's own manager makes it atomic.
func (n *Node) reserve(ctx context.Context, p peer, req room.Request) offer {
	return offer{n.ask(ctx, p, question{Reserve: true, Request: req}), p}
}
