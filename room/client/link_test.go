package client_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/roomtest"
	"github.com/gridtick/gridtick/transport"
)

func TestABrokenLinkIsResumedInTheSamePlace(t *testing.T) {
	breaks := map[string]struct {
		spoil  func(*roomtest.Client)
		within time.Duration
	}{
		"cut":    {func(c *roomtest.Client) { c.Link().Cut() }, 2 * time.Second},
		"silent": {func(c *roomtest.Client) { c.Link().Blackhole() }, 7 * time.Second},
	}
	for name, b := range breaks {
		t.Run(name, func(t *testing.T) {
			roomtest.Run(t, walking(), func(t *testing.T, s *roomtest.Server) {
				c, other := s.Join("a", badLink), s.Join("b", nil)
				must(t, client.Predict(c.Client, step))
				walk(t, c, 1, 0)
				s.Step(8)
				walk(t, c, 0, 0)
				s.Step(15)
				place, id, broken := position(s, c), c.Game().Me().ID(), time.Now()

				b.spoil(c)
				s.Until(func() bool { return !c.Connected() })
				if err := c.Chat("lost?").Err(); !errors.Is(err, transport.Lost) || c.Room() == nil {
					t.Errorf("while reconnecting, chat gave %v and the room is %v", err, c.Room())
				}
				s.Until(c.Game().Playing)
				if took := time.Since(broken); took > b.within || position(s, c) != place || c.Game().Me().ID() != id {
					t.Fatalf("back after %v at %v, from %v", took, position(s, c), place)
				}

				walk(t, c, -1, 0)
				s.Step(60 * 30) // the old connection times out meanwhile
				if position(s, c).X >= place.X || c.Game().Stats().Corrections != 0 || len(slices.Collect(other.Game().Known())) != 2 {
					t.Errorf("at %v with %+v", position(s, c), c.Game().Stats())
				}
			})
		})
	}
}

func TestASilentLinkIsNoticedInAWaitingRoomAndAQuietOneIsKept(t *testing.T) {
	kind := walking()
	kind.AutoStart = false
	roomtest.Run(t, kind, func(t *testing.T, s *roomtest.Server) {
		c := s.Join("a", nil)
		first := c.Link()
		for range 300 {
			s.Frame(time.Second)
		}
		if c.Link() != first {
			t.Fatal("a quiet link was replaced")
		}
		first.Blackhole()
		s.Step(21 * 30)
		if c.Link() == first || !c.Connected() || c.Room() == nil {
			t.Error("the client has not resumed")
		}
	})
}

func TestAClientThatComesBackTooLateIsToldAndCanJoinAgain(t *testing.T) {
	roomtest.Run(t, walking(), func(t *testing.T, s *roomtest.Server) {
		var heard listener
		c := s.Join("a", heard.options())
		c.Paused = true
		c.Link().Cut()
		s.Frame(21 * time.Second)
		c.Paused = false
		s.Until(func() bool { return c.Room() == nil })
		heard.expect(t, "left resume_expired")
		s.Must(c.QuickMatch(client.Request{}))
	})
}

func TestAReplacedClientDoesNotFightForItsSeat(t *testing.T) {
	roomtest.Run(t, walking(), func(t *testing.T, s *roomtest.Server) {
		old, restarted := s.Join("a", nil), s.Connect(nil)
		s.Must(restarted.Resume(old.SeatToken()))
		s.Step(300)
		if !errors.Is(old.Err(), room.Replaced) || !restarted.Game().Playing() {
			t.Errorf("the old client ended with %v", old.Err())
		}
	})
}

func TestShutdownReachesTheClientWithItsReason(t *testing.T) {
	roomtest.Run(t, walking(), func(t *testing.T, s *roomtest.Server) {
		var heard listener
		c := s.Join("a", heard.options())
		must(t, s.Rooms().Shutdown(t.Context()))
		s.Step(2)
		heard.expect(t, "left shutdown")
		if !errors.Is(c.Err(), room.Shutdown) {
			t.Errorf("got %v", c.Err())
		}
	})
}

// scriptedServer answers each dial with the given messages, and then the close reason.
func scriptedServer(why transport.Reason, messages ...string) transport.Conn {
	server, conn := transport.Pipe(nil)
	for _, text := range messages {
		_ = server.Send(transport.Message{Text: true, Data: []byte(text)})
	}
	server.Close(why)
	return conn
}

func TestReconnectingBacksOffAndGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var dials []time.Time
		server, first := transport.Pipe(nil)
		_ = server.Send(transport.Message{Text: true, Data: []byte(`{"type":"hello","data":{}}`)})
		_ = server.Flush()
		c, err := client.Dial(t.Context(), "home", &client.Options{
			Token: "secret",
			Dial: func(_ context.Context, url string, opts *transport.DialOptions) (transport.Conn, error) {
				if url != "home" || !slices.Equal(opts.Protocols, []string{lobby.Protocol, "gridtick.token.c2VjcmV0"}) {
					t.Errorf("dialled %s with %q", url, opts.Protocols)
				}
				if dials = append(dials, time.Now()); len(dials) == 1 {
					return first, nil
				}
				return nil, errors.New("no route")
			},
		})
		must(t, err)
		server.Close(transport.Lost)
		err = c.Sleep(t.Context(), time.Hour)
		if took := time.Since(dials[0]); !errors.Is(err, transport.Lost) || took < time.Minute || took > 64*time.Second {
			t.Errorf("gave up after %v with %v", took, err)
		}
		for i := 1; i < len(dials); i++ {
			most := min(250*time.Millisecond<<(i-1), 3*time.Second)
			if gap := dials[i].Sub(dials[i-1]); gap < most/2 || gap > most {
				t.Errorf("try %d came after %v", i, gap)
			}
		}
	})
}

func TestDialReportsARefusalOrNonsense(t *testing.T) {
	for want, conn := range map[transport.Reason]transport.Conn{
		lobby.Unauthorized: scriptedServer(lobby.Unauthorized),
		room.BadMessage:    scriptedServer("", `{"type":"news from a later version"}`, `{"type":"hello","data":7}`),
	} {
		_, err := client.Dial(t.Context(), "home", &client.Options{
			Dial: func(context.Context, string, *transport.DialOptions) (transport.Conn, error) { return conn, nil },
		})
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func FuzzServerMessages(f *testing.F) {
	f.Add(`{"type":"seat","data":{"token":"t","resumeSeconds":1e308}}` + "\n" +
		`{"type":"room_state","data":{"players":[{"id":"p1"}]}}` + "\n" + `{"type":"member_left","data":{"id":"p1"}}`)
	f.Add(`{"type":"redirect","id":1,"data":{"url":"elsewhere","token":"t"}}`)
	f.Add(`{"type":"chat","data":{}}` + "\n" + `{"type":"member","data":{}}` + "\n" + `{"type":"error","data":null}`)
	f.Fuzz(func(t *testing.T, lines string) {
		synctest.Test(t, func(t *testing.T) {
			var heard listener
			opts := heard.options().Client
			messages := strings.Split(`{"type":"hello","data":{}}`+"\n"+lines, "\n")
			opts.Dial = func(context.Context, string, *transport.DialOptions) (transport.Conn, error) {
				return scriptedServer(room.Shutdown, messages...), nil
			}
			if c, err := client.Dial(t.Context(), "home", &opts); err == nil && c.Sleep(t.Context(), time.Minute) == nil {
				t.Error("the client outlived a shutdown")
			}
		})
	})
}
