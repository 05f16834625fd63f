package cluster

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

func TestEveryNodeListsEveryPublicRoom(t *testing.T) {
	t.Parallel()
	a, b := startPair(t)
	here, there := a.open(t, room.Request{}), b.open(t, room.Request{Properties: map[string]string{"map": "maze"}})
	b.open(t, room.Request{Private: true})
	watcher := dialSDK(t, a.url, "")
	watcher.lists(here, there)

	host := dialSDK(t, b.url, "")
	host.do(host.Join(there, "Ada"))
	until(t, "the change is listed", func() bool {
		watcher.do(watcher.List())
		l := watcher.Rooms()[1]
		return l.HostName == "Ada" && l.Players == 1 && l.MaxPlayers == 4 && l.Joinable && l.Properties["map"] == "maze"
	})
	plain := dialRaw(t, a.url, nil)
	plain.send(`{"type":"room_list"}`)
	if list := plain.next("room_list").Data.RoomList; list.Total != 2 || list.Rooms[1].RoomID != there {
		t.Errorf("a plain client got %+v", list)
	}
	host.do(host.Leave())
	watcher.lists(here)
}

func TestARoomIsJoinedByItsIDBeforeTheDirectoryHasIt(t *testing.T) {
	t.Parallel()
	late := nodeOptions{Options: Options{pace: steadyPace}}
	late.pace.poll = patience
	nodes := startNodes(t, startNATS(t), 3, late)
	id := nodes[2].open(t, room.Request{Private: true})
	c := dialSDK(t, nodes[0].url, "")
	c.refused(c.Join("NOSUCHID", ""), room.NotFound)
	c.refused(c.Join(strings.Repeat("A", 1000), ""), room.NotFound)
	c.do(c.Join(" "+strings.ToLower(id), "Ada"))
	if got := c.Room(); got.ID != id || !got.Private || len(nodes[2].identities(t, id)) != 1 {
		t.Errorf("the client is in %+v", got)
	}
	until(t, "the first node has let the client go", func() bool { return nodes[0].rooms.Stats().Connections == 0 })
}

func TestRefusalsComeFromTheRoomsNode(t *testing.T) {
	t.Parallel()
	a, b := startPair(t)
	id := b.open(t, room.Request{})
	host, spectator, late := dialSDK(t, a.url, ""), dialSDK(t, a.url, ""), dialSDK(t, a.url, "")
	host.do(host.Join(id, ""))
	host.refused(host.Join(id, ""), room.AlreadyInRoom)
	host.do(host.Ready(true))
	host.do(host.Start())
	spectator.do(spectator.Spectate(id, ""))
	if me, _ := spectator.Room().Member(spectator.Room().PlayerID); !me.Spectator || !spectator.Room().Playing {
		t.Errorf("the spectator is in %+v", spectator.Room())
	}
	late.refused(late.Join(id, ""), room.Started)
	late.refused(late.Spectate(id, ""), room.Full)
	late.refused(late.Create(client.Request{Kind: "chess"}), room.BadMessage)
	late.refused(late.QuickMatch(client.Request{Kind: "world"}), room.NotFound)
}

func TestSimultaneousJoinsNeverOverfillARoom(t *testing.T) {
	t.Parallel()
	nodes := startNodes(t, startNATS(t), 3, nodeOptions{})
	id := nodes[0].open(t, room.Request{})
	outcomes := make([]room.Reason, 12)
	var joining sync.WaitGroup
	for i := range outcomes {
		c := dialSDK(t, nodes[i%3].url, "")
		joining.Go(func() { outcomes[i] = transport.ReasonOf(c.Join(id, "").Wait(c.ctx)) })
	}
	joining.Wait()
	slices.Sort(outcomes)
	if want := append(make([]room.Reason, 4), slices.Repeat([]room.Reason{room.Full}, 8)...); !slices.Equal(outcomes, want) {
		t.Errorf("got %q", outcomes)
	}
}

func TestASeatIsResumedThroughAnyNode(t *testing.T) {
	t.Parallel()
	nodes := startNodes(t, startNATS(t), 3, nodeOptions{})
	first := dialSDK(t, nodes[0].url, "")
	first.do(first.Join(nodes[1].open(t, room.Request{}), "Ada"))
	player := first.Room().PlayerID
	first.cut()
	if first.Room() == nil || first.Room().PlayerID != player {
		t.Fatalf("after a cut the client is in %+v", first.Room())
	}

	second := dialSDK(t, nodes[2].url, "")
	second.refused(second.Resume("NOSUCHID.token"), room.BadToken)
	second.refused(second.Resume(first.Room().ID+".wrong"), room.BadToken)
	second.await(second.Connected)
	second.do(second.Resume(first.SeatToken()))
	if got := second.Room(); got.PlayerID != player || len(got.Members) != 1 {
		t.Errorf("the second client is in %+v", got)
	}
	if err := first.Await(first.ctx, func() bool { return false }); transport.ReasonOf(err) != room.Replaced {
		t.Errorf("the first client ended with %v", err)
	}
}

func TestOneConnectionCannotHoardSeats(t *testing.T) {
	t.Parallel()
	a, b := startPair(t)
	id := b.open(t, room.Request{Kind: "world"})
	c := dialRaw(t, a.url, nil, lobbymsg.Protocol)
	c.send(slices.Repeat([]string{joinRoom(id)}, 50)...)
	for {
		m, err := c.read()
		must(t, err)
		if m.Data.Code == string(transport.RateLimited) {
			break
		}
	}
	if held := b.rooms.Room(id).Info().Players; held < 3 || held > 10 {
		t.Errorf("one connection holds %d seats", held)
	}
}

func TestARedirectedClientOutlivesThatNodesShutdown(t *testing.T) {
	t.Parallel()
	a, b := startPair(t)
	id := b.open(t, room.Request{Kind: "world"}) // a game that cannot be saved, and so does not move
	c, plain := dialSDK(t, a.url, ""), dialRaw(t, a.url, nil)
	c.do(c.Join(id, ""))
	plain.join(id)
	b.stop()

	plain.refused(room.NotInRoom, "shutdown")
	plain.send(createRoom)
	made := plain.next("room_state").Data.RoomID
	c.await(func() bool { return !c.Connected() })
	c.await(c.Connected)
	if !slices.Equal(c.left, []room.Reason{room.Shutdown}) {
		t.Errorf("the client left for %v", c.left)
	}
	c.lists(made) // long before the stopped node's lease would lapse
}
