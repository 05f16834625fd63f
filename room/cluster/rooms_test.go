package cluster

import (
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/transport"
)

func TestAHungRoomLeavesEveryNodesListAndQuickMatch(t *testing.T) {
	nodes := startNodes(t, startNATS(t), 2, nodeOptions{rooms: room.Options{HangTimeout: time.Second}})
	a, b := nodes[0], nodes[1]
	hung := a.open(t, room.Request{})
	others := b.rooms.Directory()
	until(t, "the other node lists the room", func() bool { return len(others.RemoteRooms()) == 1 })
	must(t, a.rooms.Room(hung).Post(func() { <-t.Context().Done() }))
	until(t, "the other node drops the room", func() bool { return len(others.RemoteRooms()) == 0 })

	for _, n := range nodes {
		_, token, err := n.rooms.Directory().Reserve(patient(t), room.Request{QuickMatch: true})
		if err != nil || room.OfToken(token) == hung {
			t.Errorf("got room %s and %v", room.OfToken(token), err)
		}
	}
}

// workHard keeps a processor busy for three ticks, but lets NATS and the other node have their turn.
func workHard() {
	for began := time.Now(); time.Since(began) < 100*time.Millisecond; {
		runtime.Gosched()
	}
}

func TestNewRoomsGoAroundAnOverloadedNode(t *testing.T) {
	a, b := startPair(t)
	// More rooms than processors, each late with every tick.
	for range runtime.GOMAXPROCS(0) + 4 {
		r := a.rooms.Room(a.open(t, room.Request{Kind: "world"}))
		must(t, r.Post(func() { r.Every(1, workHard) }))
	}
	for a.rooms.Stats().Rooms >= b.rooms.Stats().Rooms {
		b.load(t) // so that counting rooms would pick the wrong node
	}
	until(t, "the node is overloaded", func() bool { return a.rooms.Stats().Overloaded })

	for _, quick := range []bool{true, false} {
		url, _, err := a.rooms.Directory().Reserve(patient(t), room.Request{QuickMatch: quick})
		if err != nil || url != b.url {
			t.Errorf("got node %q and %v", url, err)
		}
	}
}

func TestAFullWorldOnAnotherNodeSaysThatItIsFull(t *testing.T) {
	a, b := startPair(t)
	world := a.open(t, room.Request{Kind: "world"})
	for range a.rooms.Room(world).Info().MaxPlayers {
		_, err := a.rooms.Reserve(room.Request{Room: world})
		must(t, err)
	}
	_, _, err := b.rooms.Directory().Reserve(patient(t), room.Request{Kind: "world", QuickMatch: true})
	if !errors.Is(err, room.Full) {
		t.Errorf("got %v", err)
	}
}

func TestTheRoomsNodeSaysWhyASeatIsGoneAndAnotherDoesNotGuess(t *testing.T) {
	a, b := startPair(t)
	id := a.open(t, room.Request{})
	token, err := a.rooms.Reserve(room.Request{Room: id, Resumable: true})
	must(t, err)
	r := a.rooms.Room(id)
	must(t, r.Post(func() { r.Close("time_up") }))
	until(t, "the room is gone", func() bool {
		_, err := b.rooms.Directory().Locate(patient(t), id)
		return errors.Is(err, room.NotFound)
	})

	// Node b stands in for a process that has taken the address of the room's node.
	for node, want := range map[*testNode]string{a: "time_up", b: "server_restarted"} {
		conn, err := transport.Dial(patient(t), node.url, &transport.DialOptions{
			Protocols: []string{lobbymsg.Protocol, lobbymsg.SeatPrefix + token},
		})
		must(t, err)
		got, why := readUntil(t, conn, "never")
		if got != `{"type":"seat_lost","data":{"reason":"`+want+`"}}` || why != room.BadToken {
			t.Errorf("got %s and %v, want %s", got, why, want)
		}
	}

	conn, err := transport.Dial(patient(t), b.url, &transport.DialOptions{Protocols: []string{lobbymsg.Protocol}})
	must(t, err)
	defer conn.Close("")
	must(t, conn.Send(transport.Message{Text: true, Data: []byte(`{"type":"resume","data":{"token":"` + token + `"}}`)}))
	must(t, conn.Flush())
	if got, _ := readUntil(t, conn, "bad_token"); strings.Contains(got, "seat_lost") {
		t.Errorf("got %s", got)
	}
}

// readUntil returns all messages up to the one with that text, or up to the connection's end.
func readUntil(t *testing.T, conn transport.Conn, text string) (all string, end room.Reason) {
	t.Helper()
	ctx := patient(t)
	for end == "" && !strings.Contains(all, text) {
		must(t, transport.Wait(ctx, conn))
		end = transport.ReasonOf(conn.Poll(func(m transport.Message) bool {
			all += string(m.Data)
			return true
		}))
	}
	return all, end
}
