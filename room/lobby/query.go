package lobby

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/time/rate"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

const (
	pagesBurst, pagesPerSecond = 20, 10
	// maxUnsentPages lets a client ask for a few pages at once, since unlike a
	// list a page cannot be skipped.
	maxUnsentPages = 128 << 10
)

// listOrPage serves an SDK client's room_list.
func (k *codec) listOrPage(c *room.Client, d lobbymsg.ListRequest) error {
	if d.Query == nil {
		k.sendList(c, k.lists.maxAge())
		return nil
	}
	q := *d.Query
	if q.Limit < 0 || q.Limit > maxListed || q.FreeSeats < 0 {
		return fmt.Errorf("%w: limit is from 1 to %d, and freeSeats is not negative", room.BadMessage, maxListed)
	}
	if k.lists.pages == nil {
		k.lists.pages = rate.NewLimiter(pagesPerSecond, pagesBurst)
	}
	if k.unsentLists(c) >= maxUnsentPages || !k.lists.pages.Allow() {
		return fmt.Errorf("%w: too many pages of rooms; wait a moment", transport.RateLimited)
	}
	rooms := k.lobby.catalog(k.lists.maxAge()).byID()
	answer, err := lobbymsg.Encode("ok", k.request, page(rooms, q))
	if err != nil {
		return err
	}
	k.sendListed(c, answer)
	k.request = 0 // that was the answer
	return nil
}

// sortByID gives pages an order that is the same on every node, and that rooms
// which open, fill or close between two pages do not disturb.
func sortByID(rooms []room.Info) []room.Info {
	slices.SortFunc(rooms, func(a, b room.Info) int { return cmp.Compare(a.ID, b.ID) })
	return rooms
}

func page(byID []room.Info, q lobbymsg.Query) lobbymsg.RoomList {
	list := lobbymsg.RoomList{Rooms: []lobbymsg.Listing{}}
	limit := cmp.Or(q.Limit, maxListed)
	for _, r := range byID {
		if !matches(r, q) {
			continue
		}
		list.Total++
		switch {
		case r.ID <= q.After:
		case len(list.Rooms) < limit:
			list.Rooms = append(list.Rooms, describeRoom(r))
		default:
			list.Next = list.Rooms[limit-1].RoomID
		}
	}
	return list
}

func matches(r room.Info, q lobbymsg.Query) bool {
	if r.Private || q.Kind != "" && q.Kind != r.Kind {
		return false
	}
	if q.FreeSeats > 0 && (!r.Joinable || r.MaxPlayers-r.Players < q.FreeSeats) {
		return false
	}
	if len(q.Properties) > len(r.Properties) { // so that a huge query costs no more than a small one
		return false
	}
	for name, value := range q.Properties {
		if r.Properties[name] != value {
			return false
		}
	}
	return true
}
