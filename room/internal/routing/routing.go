// Package routing is where the lobby meets a cluster, without importing it.
package routing

import (
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/hook"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
)

// The reasons that only a cluster gives.
const (
	NodeLost    room.Reason = lobbymsg.NodeLost
	Unavailable room.Reason = lobbymsg.Unavailable
)

// Router finds rooms on every node. It is safe for concurrent use. In its
// results a URL is a node's public one, or "" for this node.
type Router interface {
	// Reserve is room.Manager.Reserve for the whole cluster. It may block.
	Reserve(room.Request) (url, token string, err error)
	// Locate finds a room's node, for a resume. It may block.
	Locate(roomID string) (url string, err error)
	// Lost reports whether the room was on a node that has died.
	Lost(roomID string) bool
	// Rooms returns the public rooms of the other nodes. The slice is shared.
	Rooms() []room.Info
}

// Manager is the private side of a room.Manager. It is safe for concurrent use.
type Manager interface {
	// Peek checks a request's kind and properties. For a quick match it returns
	// the room to enter, if any, and whether the identity has a seat there already.
	Peek(room.Request) (best room.Info, seated bool, err error)
	// Holder returns the identity that a ticket or a resume token was issued to.
	Holder(token string) (identity room.Identity, valid bool)
	// DelayDrain makes Drain wait, as for a running game, until done is called.
	DelayDrain() (done func(), err error)
	// Stopping is closed by Shutdown.
	Stopping() <-chan struct{}
	// Router returns the manager's [Router], or nil.
	Router() any
	// SwapRouter replaces the manager's router, if it is old.
	SwapRouter(old, next any) bool
}

// Inside returns the private side of a manager.
func Inside(rooms *room.Manager) Manager { return hook.Inside(rooms).(Manager) }

// RouterOf returns nil unless the manager is in a cluster.
func RouterOf(rooms *room.Manager) Router {
	router, _ := Inside(rooms).Router().(Router)
	return router
}
