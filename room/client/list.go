package client

import (
	"fmt"

	"github.com/gridtick/gridtick/room/internal/lobbymsg"
)

// Listing is a public room, as seen from outside.
type Listing struct {
	ID         string
	Kind       string
	HostName   string
	Players    int // people only
	Bots       int // in seats that people can take
	MaxPlayers int
	Playing    bool
	Joinable   bool
	Properties map[string]string
}

// Query says which public rooms to find. What is left out matches every room.
type Query struct {
	Kind       string
	Properties map[string]string
	// FreeSeats keeps only the rooms that this many players can join.
	FreeSeats int
	// Limit is the number of rooms on a page. Default and at most 100.
	Limit int
	// After is the Next of the previous page.
	After string
}

// Page is a request for rooms and, once it is done, its answer.
type Page struct {
	*Call
	Rooms []Listing
	// Total is how many rooms match, on all pages.
	Total int
	// Next is the After of the next page, or "" on the last.
	Next string
}

// Rooms returns the latest list of rooms: at most 100, joinable ones first.
// One arrives every 2 s outside a room.
func (c *Client) Rooms() []Listing { return c.rooms }

// List asks for a new list for [Client.Rooms].
func (c *Client) List() *Call { return c.request("room_list", nil) }

// Find asks for one page of the public rooms that match.
func (c *Client) Find(q Query) *Page {
	query := lobbymsg.Query(q)
	page := &Page{Call: c.request("room_list", lobbymsg.ListRequest{Query: &query})}
	page.page = page // so that the call knows where its answer goes
	return page
}

func (c *Client) receivePage(call *Call, e lobbymsg.Envelope) error {
	if len(e.Data) == 0 {
		c.answer(call, fmt.Errorf("%w: this server is too old to filter rooms", reasonUnknownType))
		return nil
	}
	return with(e, func(list lobbymsg.RoomList) {
		call.page.Rooms = listings(list)
		call.page.Total = list.Total
		call.page.Next = list.Next
		c.answer(call, nil)
	})
}

func listings(list lobbymsg.RoomList) []Listing {
	rooms := make([]Listing, len(list.Rooms))
	for i, r := range list.Rooms {
		rooms[i] = Listing{
			ID: r.RoomID, Kind: r.Kind, HostName: r.HostName, Players: r.PlayerCount, MaxPlayers: r.MaxPlayers,
			Playing: r.Phase == lobbymsg.Playing, Joinable: r.Joinable, Properties: r.Properties, Bots: r.Bots,
		}
	}
	return rooms
}
