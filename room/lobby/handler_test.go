package lobby_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

// memoryListener lets real HTTP and WebSocket run on the fake clock.
type memoryListener struct {
	conns  chan net.Conn
	closed context.Context
}

func (l memoryListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed.Done():
		return nil, net.ErrClosed
	}
}

func (memoryListener) Close() error   { return nil }
func (memoryListener) Addr() net.Addr { return &net.TCPAddr{} }

type dialer func(ctx context.Context, opts transport.DialOptions) (*peer, error)

func (s *site) serveInMemory() dialer { return s.serveHandlerInMemory(s.lobby) }

func (s *site) serveHandlerInMemory(handler http.Handler) dialer {
	listener := memoryListener{make(chan net.Conn), s.t.Context()}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Second}
	go func() { _ = server.Serve(listener) }()
	client := &http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			listener.conns <- far
			return near, nil
		},
	}}
	s.t.Cleanup(func() {
		_ = s.rooms.Shutdown(context.Background())
		time.Sleep(time.Minute) // connections close in the background
	})
	return func(ctx context.Context, opts transport.DialOptions) (*peer, error) {
		opts.HTTPClient = client
		conn, err := transport.Dial(ctx, "ws://127.0.0.1/", &opts)
		if err == nil {
			s.t.Cleanup(func() { conn.Close("") })
		}
		return &peer{t: s.t, conn: conn}, err
	}
}

func asUser(token string) transport.DialOptions {
	return transport.DialOptions{Protocols: []string{
		lobby.Protocol, lobbymsg.TokenPrefix + base64.RawURLEncoding.EncodeToString([]byte(token)),
	}}
}

var slowAuth = &lobby.Options{Auth: func(r *http.Request) (room.Identity, error) {
	time.Sleep(200 * time.Millisecond)
	user, ok := strings.CutPrefix(lobby.Token(r), "user ")
	if !ok {
		return room.Identity{}, errors.New("not a user")
	}
	return room.Identity{ID: user, Name: user}, nil
}}

func TestLeavingDuringSlowAuthHoldsNoSeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, dropIn, slowAuth)
		dial := s.serveInMemory()
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if _, err := dial(ctx, asUser("user ada")); err == nil {
			t.Fatal("the dial outlasted its deadline")
		}
		time.Sleep(time.Second)
		s.expectCalls()
		if stats := s.rooms.Stats(); stats.Players != 0 || stats.Connections != 0 {
			t.Errorf("got %+v", stats)
		}

		p, err := dial(t.Context(), asUser("user ada"))
		if err != nil {
			t.Fatal(err)
		}
		p.do("quick_match", lobbymsg.Enter{PlayerName: "not my name"})
		s.expectCalls("join ada")
	})
}

func TestSimultaneousJoinsFillExactlyTheFreeSeats(t *testing.T) {
	for _, c := range []struct{ joins, seats int }{{50, 4}, {2, 2}} {
		synctest.Test(t, func(t *testing.T) {
			s := newSite(t, room.Kind{MaxPlayers: c.seats}, slowAuth)
			dial := s.serveInMemory()
			r, err := s.rooms.Create(room.Request{})
			if err != nil {
				t.Fatal(err)
			}
			peers := make([]*peer, c.joins)
			var joins sync.WaitGroup
			for i := range peers {
				joins.Go(func() {
					var err error
					if peers[i], err = dial(t.Context(), asUser(fmt.Sprint("user ", i))); err != nil {
						t.Error(err)
						return
					}
					peers[i].request("join_room", lobbymsg.Enter{RoomID: r.ID()})
				})
			}
			joins.Wait()
			settle()
			answers := map[string]int{}
			for _, p := range peers {
				answers[p.answer()]++
			}
			if answers["ok"] != c.seats || answers["room_full"] != c.joins-c.seats {
				t.Errorf("%d joins for %d seats: %v", c.joins, c.seats, answers)
			}
		})
	}
}

func TestAuthRefusesEachKindOfClientInAWayItCanSee(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, dropIn, slowAuth)
		dial := s.serveInMemory()
		sdk, err := dial(t.Context(), asUser("secret"))
		if err != nil {
			t.Fatal(err)
		}
		sdk.expectEnd(lobby.Unauthorized)
		if _, err := dial(t.Context(), transport.DialOptions{}); !errors.Is(err, lobby.Unauthorized) {
			t.Errorf("a plain client got %v", err)
		}
		plain, err := dial(t.Context(), transport.DialOptions{Header: http.Header{"Authorization": {"bearer user bo"}}})
		if err != nil {
			t.Fatal(err)
		}
		plain.send(`{"type":"create_room"}`)
		s.expectCalls("join bo")
		if log := s.logged(); !strings.Contains(log, "not a user") || strings.Contains(log, "secret") {
			t.Errorf("log: %s", log)
		}
	})
}

func TestASilentLinkDropsThePlayerWithinTheIdleTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, room.Kind{}, nil)
		dial := s.serveInMemory()
		var peers [2]*peer
		for i := range peers {
			var err error
			if peers[i], err = dial(t.Context(), asUser("")); err != nil {
				t.Fatal(err)
			}
			peers[i].do("quick_match", nil)
		}
		for range 31 { // the first says nothing but answers pings; the second is not even polled
			time.Sleep(time.Second)
			peers[0].read()
		}
		if got := s.rooms.Stats(); got.Connections != 1 || got.Disconnects[transport.Timeout] != 1 || got.Players != 2 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestBroadcastingWhileClientsComeAndGoOverSockets(t *testing.T) {
	s := newSite(t, room.Kind{AutoStart: true, LateJoin: true, MaxPlayers: 10, ResumeWindow: -1}, nil)
	s.tick = func(r *room.Room) {
		for _, p := range r.Members() {
			p.Send(transport.Message{Data: []byte("tick")})
		}
	}
	server := httptest.NewServer(s.lobby)
	defer server.Close()

	visit := func() error {
		conn, err := transport.Dial(t.Context(), server.URL, &transport.DialOptions{Protocols: []string{lobby.Protocol}})
		if err != nil {
			return err
		}
		defer conn.Close("")
		p := &peer{t: t, conn: conn}
		p.request("quick_match", nil)
		for {
			for _, e := range p.take() {
				switch e.Type {
				case "binary":
					return nil
				case "error":
					return fmt.Errorf("refused: %s", e.Data)
				}
			}
			if p.ended != "" {
				return p.ended
			}
			if err := transport.Wait(t.Context(), conn); err != nil {
				return err
			}
		}
	}
	var visitors sync.WaitGroup
	for range 200 {
		visitors.Go(func() {
			if err := errors.Join(visit(), visit()); err != nil {
				t.Error(err)
			}
		})
	}
	visitors.Wait()
	if err := s.rooms.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	calls := strings.Join(s.takeCalls(), "\n")
	if joins, leaves := strings.Count(calls, "join"), strings.Count(calls, "leave"); joins != 400 || leaves != 400 {
		t.Errorf("%d joins and %d leaves", joins, leaves)
	}
}
