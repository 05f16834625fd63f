package cluster

import (
	"errors"
	"net/http"
	"net/netip"
	"testing"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

func reserveOn(t *testing.T, n *testNode, sdk bool) string {
	token, err := n.rooms.Reserve(room.Request{Identity: user("ada"), Resumable: sdk})
	must(t, err)
	return lobbymsg.SeatPrefix + token
}

func TestASeatTokenAdmitsOnlyTheDialectThatItWasIssuedTo(t *testing.T) {
	t.Parallel()
	_, owner := startGuarded(t)
	dialRaw(t, owner.url, nil, reserveOn(t, owner, true)).closedWith(room.BadToken)
	dialRaw(t, owner.url, nil, "GRIDTICK.V1", reserveOn(t, owner, true)).closedWith(room.BadToken)
	dialRaw(t, owner.url, nil, lobbymsg.Protocol, reserveOn(t, owner, false)).closedWith(room.BadToken)
}

func TestASeatTokenShowsNoRoomsBeforeItsSeatIsTaken(t *testing.T) {
	t.Parallel()
	_, owner := startGuarded(t)
	c := dialRaw(t, owner.url, nil, lobbymsg.Protocol, reserveOn(t, owner, true))
	c.send(`{"type":"room_list"}`)
	for {
		m, err := c.read()
		if errors.Is(err, room.BadToken) {
			return
		}
		if err != nil || m.Type != "hello" {
			t.Fatalf("got %+v, %v", m, err)
		}
	}
}

func TestAnUnclearSeatTokenDoesNotSkipTheAuthHookOrTheOriginCheck(t *testing.T) {
	t.Parallel()
	open, owner := startGuarded(t)
	seat := reserveOn(t, owner, true)
	foreign := http.Header{"Origin": {"https://other.example"}}
	for _, offered := range [][]string{
		{lobbymsg.Protocol, lobbymsg.SeatPrefix},
		{lobbymsg.Protocol, "G" + seat[1:]},
		{lobbymsg.Protocol, seat, reserveOn(t, owner, true)},
	} {
		dialRaw(t, owner.url, nil, offered...).closedWith(lobby.Unauthorized)
		dialRaw(t, open.url, foreign, offered...).closedWith(transport.ForbiddenOrigin)
	}
	owner.Close() // on its own, a node takes no seat token in place of the hook
	dialRaw(t, owner.url, nil, lobbymsg.Protocol, seat).closedWith(lobby.Unauthorized)
}

func TestIdentitiesThatAreNotTextStayApartAcrossNodes(t *testing.T) {
	t.Parallel()
	first, owner := startGuarded(t)
	id := owner.open(t, room.Request{})
	for _, name := range []string{"\xfe", "\xff"} {
		c := dialSDK(t, first.url, name)
		c.do(c.Join(id, ""))
	}
	if got := owner.identities(t, id); len(got) != 2 || got[0].ID != "\xfe" || got[1].ID != "\xff" {
		t.Errorf("the room has %q", got)
	}
}

func TestARelayForwardsNoAddressThatItsNodeDoesNotBelieve(t *testing.T) {
	t.Parallel()
	broker := startNATS(t)
	first := startNode(t, broker, nodeOptions{})
	owner := startNode(t, broker, nodeOptions{lobby: lobby.Options{Transport: transport.Options{
		MaxPerAddress: 1, TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")},
	}}})
	meet(t, 2, first, owner)
	id := owner.open(t, room.Request{})
	dialRaw(t, first.url, http.Header{"X-Forwarded-For": {"192.0.2.1"}}).join(id)
	second := dialRaw(t, first.url, http.Header{"X-Forwarded-For": {"192.0.2.2"}})
	second.send(joinRoom(id))
	second.refused(transport.TooManyConnections, "")
}

func TestAClusterReadsARequestAsOneNodeDoes(t *testing.T) {
	t.Parallel()
	a, b := startPair(t)
	public := b.open(t, room.Request{})
	_, _, err := a.rooms.Directory().Reserve(t.Context(), room.Request{QuickMatch: true, Spectator: true})
	if !errors.Is(err, room.NotFound) {
		t.Errorf("a spectator who names no room got %v", err)
	}
	_, token, err := a.rooms.Directory().Reserve(t.Context(), room.Request{QuickMatch: true, Private: true})
	if err != nil || room.OfToken(token) == public {
		t.Errorf("a request for a private room got %q, %v", token, err)
	}
}
