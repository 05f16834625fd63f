package cluster

import (
	"slices"
	"testing"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
)

func (c *raw) page(q lobbymsg.Query) lobbymsg.RoomList {
	c.t.Helper()
	data, err := json.Marshal(q)
	must(c.t, err)
	c.send(`{"type":"room_list","id":1,"data":{"query":` + string(data) + `}}`)
	return c.next("ok").Data.RoomList
}

func TestPagesAndFiltersCoverTheRoomsOfEveryNode(t *testing.T) {
	t.Parallel()
	nodes := startNodes(t, startNATS(t), 2, nodeOptions{rooms: room.Options{IdleTimeout: patience}})
	var want []string
	for i := range 248 {
		want = append(want, nodes[i%2].open(t, room.Request{}))
	}
	maze := nodes[1].open(t, room.Request{Properties: map[string]string{"map": "maze"}})
	world := nodes[1].open(t, room.Request{Kind: "world"})
	want = append(want, maze, world)
	nodes[0].open(t, room.Request{Private: true})
	for i, n := range nodes {
		until(t, "the rooms are shared", func() bool { return len(n.rooms.Directory().RemoteRooms()) == 126-2*i })
	}

	var got []string
	var q lobbymsg.Query
	for i := range 3 { // any node can give the next page
		page := dialRaw(t, nodes[i%2].url, nil, lobbymsg.Protocol).page(q)
		for _, r := range page.Rooms {
			got = append(got, r.RoomID)
		}
		if page.Total != 250 || (page.Next == "") != (i == 2) {
			t.Errorf("page %d has the total %d and next %q", i, page.Total, page.Next)
		}
		q.After = page.Next
	}
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("the pages hold %v", got)
	}

	c := dialRaw(t, nodes[0].url, nil, lobbymsg.Protocol)
	for _, test := range []struct {
		query lobbymsg.Query
		want  string
	}{
		{lobbymsg.Query{Properties: map[string]string{"map": "maze"}}, maze},
		{lobbymsg.Query{Kind: "world", Limit: 1}, world},
		{lobbymsg.Query{FreeSeats: 5}, world},
	} {
		if page := c.page(test.query); page.Total != 1 || page.Next != "" || page.Rooms[0].RoomID != test.want {
			t.Errorf("%+v gave %+v", test.query, page)
		}
	}
	for _, bad := range []string{`{"limit":101}`, `{"limit":-1}`, `{"freeSeats":-1}`, `7`} {
		c.send(`{"type":"room_list","data":{"query":` + bad + `}}`)
		c.refused(room.BadMessage, "")
	}
}
