package cluster

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	json "github.com/goccy/go-json"
	"github.com/nats-io/nats.go"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/transport"
)

// question is what one node asks another, by NATS request and reply.
type question struct {
	// Reserve takes a seat. Without it the node only says what it could offer.
	Reserve bool
	Request room.Request
	// BinaryID is the identity's ID if that is not UTF-8. As a JSON string it
	// would lose bytes, and two users could become one.
	BinaryID []byte `json:",omitempty"`

	// Each of these is asked in place of Request.
	Adopt  *adoption     `json:",omitempty"`
	Recall *room.Request `json:",omitempty"` // hand off such a world, if you have one to spare
	Token  string        `json:",omitempty"` // is this seat token good, in a room that has moved?
}

// mayWait is true if the answer may wait for the store or a game, which other questions must not.
func (q question) mayWait() bool {
	return q.Adopt != nil || q.Recall != nil || q.Reserve && q.Request.Room == ""
}

type answer struct {
	Refusal room.Reason `json:",omitempty"`
	Detail  string      `json:",omitempty"`
	Token   string      `json:",omitempty"`

	Load       int `json:",omitempty"`
	room.Offer     // the room asked for, or the best for a quick match
}

// offer is an answer and who gave it.
type offer struct {
	answer
	from peer
}

func refuse(err error) answer {
	why := transport.ReasonOf(err)
	return answer{Refusal: why, Detail: strings.TrimPrefix(strings.TrimPrefix(err.Error(), string(why)), ": ")}
}

func (a answer) err() error {
	switch {
	case a.Refusal == "":
		return nil
	case a.Detail == "":
		return a.Refusal
	}
	return fmt.Errorf("%w: %s", a.Refusal, a.Detail)
}

func (n *Node) subject(nodeID string) string { return n.options.Name + ".node." + nodeID }

func (n *Node) serve(m *nats.Msg) {
	var q question
	err := json.Unmarshal(m.Data, &q)
	if q.BinaryID != nil {
		q.Request.Identity.ID = string(q.BinaryID)
	}
	switch {
	case err != nil:
		respond(m, refuse(room.BadMessage))
	case q.mayWait():
		go func() { respond(m, n.answer(q)) }()
	default:
		respond(m, n.answer(q))
	}
}

func respond(m *nats.Msg, a answer) {
	if data, err := json.Marshal(a); err == nil {
		_ = m.Respond(data) // the asker times out, and a reserved seat expires
	}
}

func (n *Node) answer(q question) (a answer) {
	defer func() { // in Kind.Choices; on one node it would end only a connection
		if v := recover(); v != nil {
			n.logger.Error("game code panicked", "reason", room.GamePanic, "panic", v)
			a = refuse(room.GamePanic)
		}
	}()
	req := q.Request
	switch {
	case q.Adopt != nil:
		return n.adopt(*q.Adopt)
	case q.Recall != nil:
		return n.giveBack(*q.Recall)
	case q.Token != "":
		return n.vouch(q.Token)
	case q.Reserve:
		token, err := n.rooms.Reserve(req)
		if err != nil {
			return refuse(err)
		}
		return answer{Token: token}
	case req.Room != "":
		if n.rooms.Room(req.Room) == nil {
			return refuse(room.NotFound)
		}
		return answer{Offer: room.Offer{Room: req.Room}}
	case req.QuickMatch:
		best, err := n.rooms.Offer(req)
		if err != nil {
			return refuse(err)
		}
		if best.Room != "" { // no room need be made, so the load does not matter
			return answer{Offer: best}
		}
	}
	stats := n.rooms.Stats()
	return answer{Load: stats.Rooms + stats.Players + stats.Spectators}
}

// ask refuses with Unavailable if no answer comes.
func (n *Node) ask(ctx context.Context, p peer, q question) answer {
	if p.id == n.id {
		return n.answer(q)
	}
	if id := q.Request.Identity.ID; !utf8.ValidString(id) {
		q.BinaryID = []byte(id)
	}
	s := n.online()
	data, err := json.Marshal(q)
	if err != nil || s == nil {
		return refuse(Unavailable)
	}
	if most := s.link.MaxPayload(); int64(len(data)) > most {
		n.logger.Warn("a request does not fit NATS's max_payload: raise it, or give identities fewer claims", "bytes", len(data), "max_payload", most)
		return refuse(fmt.Errorf("%w: the request is too large to pass to another node", transport.TooLarge))
	}
	limited, cancel := context.WithTimeout(ctx, n.options.pace.answer)
	defer cancel()
	reply, err := s.link.RequestWithContext(limited, n.subject(p.id), data)
	if ctx.Err() == nil && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, nats.ErrNoResponders)) {
		n.view.mute(p)
	}
	if err != nil {
		return refuse(Unavailable)
	}
	var a answer
	if err := json.Unmarshal(reply.Data, &a); err != nil {
		return refuse(Unavailable)
	}
	return a
}

// survey asks every node what it could offer. This node's offer comes first.
// The directory is a moment behind; the nodes themselves are not.
func (n *Node) survey(ctx context.Context, req room.Request) (offers []offer, complete bool) {
	req.Identity = room.Identity{ID: req.Identity.ID} // the claims go to the room's node alone
	q := question{Request: req}
	offers = []offer{{n.answer(q), n.view.self}}
	if n.online() == nil {
		return offers, false
	}
	peers, complete := n.view.peers()
	offers = append(offers, make([]offer, len(peers))...)
	var asking sync.WaitGroup
	for i, p := range peers {
		asking.Go(func() { offers[i+1] = offer{n.ask(ctx, p, q), p} })
	}
	asking.Wait()
	for _, o := range offers {
		complete = complete && o.Refusal != Unavailable
	}
	return offers, complete
}
