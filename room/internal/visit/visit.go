// Package visit gets a tool into a game that it knows nothing about, and says what to do when that fails.
package visit

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
)

const dialTimeout = 15 * time.Second

// Visitor says who visits, and which of a server's games.
type Visitor struct {
	Kind  string
	Token string
	Guest bool
}

// AddFlags adds -kind, -token and -guest.
func (v *Visitor) AddFlags(f *flag.FlagSet) {
	f.StringVar(&v.Kind, "kind", "", "the `name` of the game, if the server has several (default the first)")
	f.StringVar(&v.Token, "token", "", "an auth `token`, if the server wants one")
	f.BoolVar(&v.Guest, "guest", false, "get a guest's token for each player from the server's /guest")
}

// Dial connects to a lobby as the visitor.
func (v Visitor) Dial(ctx context.Context, lobby string, options client.Options) (*client.Client, error) {
	options.Token = v.Token
	if v.Guest {
		address, err := url.Parse(lobby)
		if err != nil {
			return nil, err
		}
		address.Scheme = strings.Replace(address.Scheme, "ws", "http", 1)
		address.Path = "/guest"
		options.Token, err = client.GuestToken(ctx, address.String())
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errNoGuest, err)
		}
	}
	return client.Dial(ctx, lobby, &options)
}

// FindLobby takes the address of a game's lobby or of its page, and returns that of the lobby.
func (v Visitor) FindLobby(ctx context.Context, text string) (string, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, address.Scheme) {
		return "", errBadURL
	}
	address.Fragment = ""
	err = v.knock(ctx, address.String())
	if errors.Is(err, errNoLobby) && address.Path != "/ws" {
		address.Path = "/ws"
		err = v.knock(ctx, address.String())
	}
	return address.String(), err
}

func (v Visitor) knock(ctx context.Context, lobby string) error {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	c, err := v.Dial(ctx, lobby, client.Options{})
	var network *net.OpError
	switch {
	case err == nil:
		c.Close()
		return nil
	case errors.As(err, &network), ctx.Err() != nil:
		return fmt.Errorf("%w: %w", errNoServer, err)
	case adviceFor(err) != "":
		return err
	}
	return fmt.Errorf("%w: %w", errNoLobby, err)
}

// Party seats clients in one new room. Its zero value has nobody.
type Party struct {
	host *client.Client
	// In a lasting world no client may make a room, so each goes where the server puts it.
	inWorld bool
}

// Enter seats c, ready to play.
func (p *Party) Enter(ctx context.Context, c *client.Client, request client.Request) error {
	var err error
	if p.host == nil {
		p.host = c
		err = c.Create(request).Wait(ctx)
		p.inWorld = errors.Is(err, room.NotFound)
	} else if !p.inWorld {
		err = c.Join(p.host.Room().ID, request.Name).Wait(ctx)
	}
	if p.inWorld {
		request.Private = false
		err = c.QuickMatch(request).Wait(ctx)
	}
	if err != nil {
		return err
	}
	return unlessStarted(c, c.Ready(true).Wait(ctx))
}

// Start starts the game, unless it has started by itself.
func (p *Party) Start(ctx context.Context) error {
	if p.inWorld {
		return nil
	}
	return unlessStarted(p.host, p.host.Start().Wait(ctx))
}

// unlessStarted returns the error of a request, unless a start made that needless. A start that failed closed the room.
func unlessStarted(c *client.Client, err error) error {
	switch {
	case c.Room() == nil && c.LeftReason() != "":
		return c.LeftReason()
	case errors.Is(err, room.Started), c.Room() != nil && c.Room().Playing:
		return nil
	}
	return err
}
