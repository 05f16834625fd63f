package roomtest

import (
	"context"
	"sync/atomic"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/lane"
	"github.com/gridtick/gridtick/transport/netsim"
)

// ClientOptions configures one [Client]. A nil or zero value is an anonymous
// client on a perfect link.
type ClientOptions struct {
	// Link has the latency, jitter, loss and seed of each connection.
	Link netsim.Options
	// Lane, if set, offers the client a datagram lane over that link.
	Lane *lane.Options
	// Identity stands in for the result of an auth hook.
	Identity room.Identity
	// Client has the client's callbacks. Its Dial and Lane are ignored.
	Client client.Options
}

// Client is a real client.Client that the server's Step updates. Do not call
// its blocking methods, such as Call.Wait: other clients would stand still
// meanwhile. Use [Server.Wait] and [Server.Until].
type Client struct {
	*client.Client
	// Paused stops the client's updates, as hiding a browser's tab does.
	Paused bool

	server  *Server
	link    atomic.Pointer[netsim.Conn]
	reached atomic.Pointer[process] // by its latest connection
	script  *script                 // a pointer, so that Client is comparable
}

// A script is what a stand-in of CheckRestore needs to play in a client's place.
type script struct {
	identity  room.Identity
	seatToken atomic.Pointer[string]
	setInput  func(*netcode.Client) error
}

// Connect adds a client that is in no room.
func (s *Server) Connect(opts *ClientOptions) *Client {
	s.t.Helper()
	var o ClientOptions
	if opts != nil {
		o = *opts
	}
	c := &Client{server: s, script: &script{identity: o.Identity}}
	var lanes *lane.Server
	o.Client.Lane = nil
	if o.Lane != nil {
		lanes, o.Client.Lane = lane.InMemory(o.Lane)
	}
	o.Client.Dial = func(context.Context, string, *transport.DialOptions) (transport.Conn, error) {
		far, near := transport.Pipe(&transport.PipeOptions{Protocol: lobby.Protocol})
		link := netsim.Wrap(near, o.Link)
		c.link.Store(link)
		p := s.process.Load()
		c.reached.Store(p)
		far = tokenTap{far, c}
		if lanes != nil {
			far = lanes.Wrap(far, transport.Limits{})
		}
		p.lobby.Serve(far, o.Identity)
		return link, nil
	}
	var err error
	var dialled atomic.Bool
	go func() {
		c.Client, err = client.Dial(s.t.Context(), "memory", &o.Client)
		dialled.Store(true)
	}()
	s.Until(dialled.Load)
	s.check(err)
	s.clients = append(s.clients, c)
	return c
}

// Join adds a client and seats it by quick match. If the room is then playing,
// Join steps until the client has its first snapshot.
func (s *Server) Join(name string, opts *ClientOptions) *Client {
	s.t.Helper()
	c := s.Connect(opts)
	s.Must(c.QuickMatch(client.Request{Name: name}))
	s.Until(func() bool { return c.Room() == nil || !c.Room().Playing || c.Game().Playing() })
	return c
}

// Link returns the client's current connection, to stall, cut or change it.
// The client resumes on a new one.
func (c *Client) Link() *netsim.Conn { return c.link.Load() }
