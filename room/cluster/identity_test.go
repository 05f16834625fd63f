package cluster

import (
	"errors"
	"net/http"
	"reflect"
	"testing"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/room/lobby"
)

func user(name string) room.Identity {
	return room.Identity{ID: name, Name: "Dr " + name, Claims: map[string]string{"rank": "gold"}}
}

func bearer(name string) http.Header { return http.Header{"Authorization": {"Bearer " + name}} }

// startGuarded returns a node that knows users, and one that refuses everybody,
// as it would if their cookies were for another host.
func startGuarded(t *testing.T) (front, owner *testNode) {
	nats := startNATS(t)
	front = startNode(t, nats, nodeOptions{lobby: lobby.Options{Auth: func(r *http.Request) (room.Identity, error) {
		return user(lobby.Token(r)), nil
	}}})
	owner = startNode(t, nats, nodeOptions{lobby: lobby.Options{Auth: func(*http.Request) (room.Identity, error) {
		return room.Identity{}, errors.New("no cookie")
	}}})
	meet(t, 2, front, owner)
	return front, owner
}

func wantUsers(t *testing.T, n *testNode, roomID string, names ...string) {
	t.Helper()
	var want []room.Identity
	for _, name := range names {
		want = append(want, user(name))
	}
	if got := n.identities(t, roomID); !reflect.DeepEqual(got, want) {
		t.Errorf("the room has %+v, want %+v", got, want)
	}
}

func TestAnIdentitySurvivesRedirectRelayAndResume(t *testing.T) {
	t.Parallel()
	front, owner := startGuarded(t)
	id := owner.open(t, room.Request{})
	ada := dialSDK(t, front.url, "ada")
	ada.do(ada.Join(id, "somebody else"))
	bo := dialRaw(t, front.url, bearer("bo"))
	bo.join(id)
	ada.cut()
	wantUsers(t, owner, id, "ada", "bo")

	ada.do(ada.Kick(ada.Room().Members[1].ID))
	bo.refused(room.NotInRoom, "kicked")
	bo.send(joinRoom(id))
	bo.refused(room.Kicked, "")

	// The connection that a seat token let in goes on as the same user.
	ada.do(ada.Leave())
	next := front.open(t, room.Request{})
	ada.do(ada.Join(next, ""))
	wantUsers(t, front, next, "ada")
}

func TestAQuickMatchReturnsAnIdentityToItsSeatOnAnotherNode(t *testing.T) {
	t.Parallel()
	front, owner := startGuarded(t)
	id := owner.open(t, room.Request{})
	first := dialRaw(t, front.url, bearer("ada"))
	first.join(id)
	first.play()
	front.open(t, room.Request{})

	second := dialSDK(t, front.url, "ada")
	if second.do(second.QuickMatch(client.Request{})); second.Room().ID != id {
		t.Error("the player did not get its seat back")
	}
	first.closedWith(room.Replaced)
}

func TestOnlyARealSeatTokenStandsInForTheAuthHook(t *testing.T) {
	t.Parallel()
	front, owner := startGuarded(t)
	id := owner.open(t, room.Request{})
	asker := dialRaw(t, front.url, bearer("ada"), lobbymsg.Protocol)
	asker.send(`{"type":"join_room","data":{"roomId":"` + id + `","identity":{"id":"bo"}}}`)
	to := asker.next("redirect").Data.Redirect
	if to.URL != owner.url {
		t.Fatalf("sent to %s", to.URL)
	}
	wantRefused := func(token string) {
		t.Helper()
		dialRaw(t, owner.url, nil, lobbymsg.Protocol, lobbymsg.SeatPrefix+token).closedWith(room.BadToken)
		if _, err := tryRaw(t, owner.url, nil, lobbymsg.SeatPrefix+token); !errors.Is(err, room.BadToken) {
			t.Errorf("a plain client with the token %q got %v", token, err)
		}
	}
	for _, forged := range []string{id, id + ".", id + ".AAAAAAAAAAAAAAAAAAAAAAAAAA", to.Token + "A", to.Token[:len(to.Token)-1]} {
		wantRefused(forged)
	}
	dialRaw(t, owner.url, nil, lobbymsg.Protocol).closedWith(lobby.Unauthorized)

	// The page is the first node's, and the holder claims to be someone else.
	header := bearer("bo")
	header.Set("Origin", "https://door.example")
	c := dialRaw(t, owner.url, header, lobbymsg.Protocol, lobbymsg.SeatPrefix+to.Token)
	c.send(`{"type":"resume","data":{"token":"`+to.Token+`"}}`, `{"type":"ping"}`)
	c.next("seat")
	c.next("room_state")
	c.next("pong")
	wantUsers(t, owner, id, "ada")
	wantRefused(to.Token) // it is spent

	other := owner.open(t, room.Request{})
	c.send(leaveRoom, joinRoom(other))
	c.next("left")
	c.next("seat")
	wantUsers(t, owner, other, "ada")
}

func TestASeatTokenAdmitsNoConnectionBeyondItsOwnSeat(t *testing.T) {
	t.Parallel()
	front, owner := startGuarded(t)
	id, other := owner.open(t, room.Request{}), owner.open(t, room.Request{})
	asker := dialRaw(t, front.url, bearer("ada"), lobbymsg.Protocol)
	asker.send(joinRoom(id))
	token := asker.next("redirect").Data.Token
	asker.send(joinRoom(other))
	otherToken := asker.next("redirect").Data.Token
	resume := func(token string) string { return `{"type":"resume","data":{"token":"` + token + `"}}` }

	for _, request := range []string{`{"type":"create_room"}`, `{"type":"quick_match"}`, joinRoom(other), resume(otherToken)} {
		c := dialRaw(t, owner.url, nil, lobbymsg.Protocol, lobbymsg.SeatPrefix+token)
		c.send(request)
		c.closedWith(room.BadToken)
	}

	late := dialRaw(t, owner.url, nil, lobbymsg.Protocol, lobbymsg.SeatPrefix+token)
	idle := dialRaw(t, owner.url, nil, lobbymsg.Protocol, lobbymsg.SeatPrefix+token)
	first := dialRaw(t, owner.url, nil, lobbymsg.Protocol, lobbymsg.SeatPrefix+token)
	first.send(resume(token), `{"type":"ping"}`)
	first.next("seat")
	first.next("room_state")
	first.next("pong")
	late.send(resume(token))
	late.closedWith(room.BadToken)
	idle.closedWith(room.BadToken)
	wantUsers(t, owner, id, "ada")
}
