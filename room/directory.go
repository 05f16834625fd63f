package room

import (
	"context"
	"errors"
	"strings"
)

// Directory finds and places rooms, on however many nodes there are. A lobby
// asks it for every seat. A manager starts with the directory of its own node
// alone; package cluster has one for many nodes, on NATS.
//
// A room lives on one node, and only that node's [Manager.Reserve] gives out its
// seats, so a directory may be out of date without ever overfilling a room. To
// write one, pass each request through [Manager.Check], and carry it whole to the
// chosen node. For a quick match, choose the node with the best [Manager.Offer].
//
// A url is where clients reach a node's lobby, or "" for this node. An error is
// or wraps a [Reason]: that of the room's manager, [NodeLost] or [Unavailable].
// The methods are called concurrently. Those with a context may block until it
// ends; the others answer from memory.
//
// Directory will gain no methods. It grows by optional interfaces, such as
// lobby.Relayer.
type Directory interface {
	// Reserve is Manager.Reserve for all nodes. The token is good at url.
	Reserve(ctx context.Context, req Request) (url, token string, err error)
	// Locate returns the node to resume a seat at. It fails with NotFound only
	// if it is sure that no node has the room.
	Locate(ctx context.Context, roomID string) (url string, err error)
	// Admit judges a connection that another node has sent here with a seat
	// token, in place of the auth hook. It returns [Manager.Reserved], or
	// NodeLost if the room died with its node. If the room has moved on, a request
	// that is Resumable lets the client in to be redirected. A directory that sends
	// nobody anywhere returns errors.ErrUnsupported, and the auth hook decides.
	Admit(ctx context.Context, token string) (Request, error)
	// RemoteRooms returns the public rooms of the other nodes, in a steady
	// order. Neither side may change the slice afterwards.
	RemoteRooms() []Info
}

// oneNode is the directory of a manager that is on its own.
type oneNode struct{ manager *Manager }

func (d oneNode) Reserve(_ context.Context, req Request) (url, token string, err error) {
	token, err = d.manager.Reserve(req)
	return "", token, err
}

func (d oneNode) Locate(ctx context.Context, roomID string) (url string, err error) {
	return "", d.manager.awaitRestore(ctx, roomID)
}

func (oneNode) Admit(context.Context, string) (Request, error) {
	return Request{}, errors.ErrUnsupported
}

func (oneNode) RemoteRooms() []Info { return nil }

// Directory returns the manager's directory, which is never nil.
func (m *Manager) Directory() Directory {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.directory
}

// SetDirectory is for a [Directory], not for games. It makes the manager one node of
// many, or with nil a node on its own again. Call it before serving clients. It fails if
// the manager is one of many already.
func (m *Manager) SetDirectory(d Directory) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	_, alone := m.directory.(oneNode)
	switch {
	case d == nil:
		m.directory = oneNode{m}
	case alone:
		m.directory = d
	default:
		return errors.New("the manager is in a cluster already")
	}
	return nil
}

// Check is for a [Directory], not for games. It returns a request as every manager reads
// it, or the reason why all would refuse it. The room's id is in its proper spelling,
// the kind is named, and no text from the client is longer than its limit.
func (m *Manager) Check(req Request) (Request, error) {
	err := checkBrowserKey(req)
	if err != nil {
		return Request{}, err
	}
	req.Name = cleanName(req.Name)
	req.Identity.Name = cleanName(req.Identity.Name)
	if req.Room != "" {
		req.Room = properRoomID(req.Room)
		req.Kind = ""
		req.Properties = nil
		if len(req.Room) != roomIDLength {
			return Request{}, NotFound
		}
		return req, nil
	}
	if req.Spectator {
		return Request{}, NotFound
	}
	kind, _, err := m.resolve(req)
	if err != nil {
		return Request{}, err
	}
	req.Kind = kind.Name
	req.QuickMatch = req.QuickMatch && !req.Private
	return req, nil
}

// Reserved is for a [Directory], not for games. It returns the request that a seat token
// was issued for, or [BadToken] if the token would take no seat on this node. The error
// is [Unavailable] if its room has just left for another.
func (m *Manager) Reserved(token string) (Request, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if f := m.forwards[token]; f != nil {
		return f.Request.restore(OfToken(f.To)), nil
	}
	reserved := m.grant(token)
	if reserved == nil || reserved.seat.room.listing.departing {
		return Request{}, m.whyRefused(token)
	}
	return reserved.request, nil
}

// OfToken is for a [Directory] or a lobby, not for games. It returns the id of the room
// that a seat token is for.
func OfToken(token string) string {
	id, _, _ := strings.Cut(token, ".")
	return properRoomID(id)
}
