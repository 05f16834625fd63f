package lobby_test

import (
	"slices"
	"testing"
	"testing/synctest"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
)

// find follows a query through all its pages.
func (p *peer) find(q lobbymsg.Query) (ids []string, pages int) {
	p.t.Helper()
	for {
		p.request("room_list", lobbymsg.ListRequest{Query: &q})
		settle()
		list := decode[lobbymsg.RoomList](p.t, p.expect("ok")[0])
		pages++
		for _, listed := range list.Rooms {
			ids = append(ids, listed.RoomID)
		}
		if list.Next == "" {
			if list.Total != len(ids) {
				p.t.Errorf("%+v: the total is %d, and the pages hold %d", q, list.Total, len(ids))
			}
			return ids, pages
		}
		q.After = list.Next
	}
}

func TestQueriesFilterAndPageTheRoomsOfOneNode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kind := room.Kind{Name: "duel", MaxPlayers: 2}
		s := newSite(t, kind, nil)
		create := func(count int, mapName string, private bool) (ids []string) {
			for range count {
				r, err := s.rooms.Create(room.Request{Properties: map[string]string{"map": mapName}, Private: private})
				if err != nil {
					t.Fatal(err)
				}
				ids = append(ids, r.ID())
			}
			return ids
		}
		fields := create(247, "field", false)
		caves := create(3, "cave", false)
		create(2, "cave", true)
		s.sdk().do("join_room", lobbymsg.Enter{RoomID: caves[0]})
		inCave := map[string]string{"map": "cave"}
		p := s.sdk()
		settle()
		p.take()

		for _, c := range []struct {
			query lobbymsg.Query
			want  []string
			pages int
		}{
			{lobbymsg.Query{}, slices.Concat(fields, caves), 3},
			{lobbymsg.Query{Kind: "duel", Limit: 50}, slices.Concat(fields, caves), 5},
			{lobbymsg.Query{Kind: "race"}, nil, 1},
			{lobbymsg.Query{Properties: inCave, Limit: 1}, caves, 3},
			{lobbymsg.Query{Properties: inCave, FreeSeats: 1}, caves, 1},
			{lobbymsg.Query{Properties: inCave, FreeSeats: 2}, caves[1:], 1},
		} {
			ids, pages := p.find(c.query)
			if !slices.Equal(ids, slices.Sorted(slices.Values(c.want))) || pages != c.pages {
				t.Errorf("%+v gave %d rooms on %d pages, want %d on %d", c.query, len(ids), pages, len(c.want), c.pages)
			}
		}
		for _, bad := range []lobbymsg.Query{{Limit: -1}, {Limit: 101}, {FreeSeats: -1}} {
			p.refused(room.BadMessage, "room_list", lobbymsg.ListRequest{Query: &bad})
		}
	})
}
