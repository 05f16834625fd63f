package lobby_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/lobbymsg"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/transport"
)

// refusalOf connects with a patient client, and returns why it was turned away.
func refusalOf(t *testing.T, dial dialer, opts transport.DialOptions) room.Reason {
	t.Helper()
	opts.HandshakeTimeout = time.Hour
	p, err := dial(t.Context(), opts)
	if err != nil {
		return transport.ReasonOf(err)
	}
	settle()
	p.read()
	return p.ended
}

func TestAnAuthHookThatHangsIsGivenUpAtTheHandshakeTimeout(t *testing.T) {
	for name, stalled := range map[string]func(t *testing.T, r *http.Request) context.Context{
		"it heeds its context":   func(_ *testing.T, r *http.Request) context.Context { return r.Context() },
		"it ignores its context": func(t *testing.T, _ *http.Request) context.Context { return t.Context() },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newSite(t, dropIn, &lobby.Options{Auth: func(r *http.Request) (room.Identity, error) {
					ctx := stalled(t, r)
					<-ctx.Done()
					return room.Identity{}, ctx.Err()
				}})
				dial := s.serveInMemory()
				for _, opts := range []transport.DialOptions{asUser("ada"), {}} {
					began := time.Now()
					why := refusalOf(t, dial, opts)
					if took := time.Since(began).Round(time.Second); why != transport.Timeout || took != 10*time.Second {
						t.Errorf("offering %q got %q after %v", opts.Protocols, why, took)
					}
				}
				if !strings.Contains(s.logged(), "reason=timeout") {
					t.Errorf("the log is %q", s.logged())
				}
			})
		})
	}
}

func TestNoMoreAuthHooksRunThanConnectionsAreAllowed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		recovered := make(chan struct{})
		s := newSite(t, dropIn, &lobby.Options{
			Transport: transport.Options{MaxConnections: 2},
			Auth: func(*http.Request) (room.Identity, error) {
				<-recovered
				return room.Identity{}, nil
			},
		})
		dial := s.serveInMemory()
		for i, want := range []room.Reason{transport.Timeout, transport.Timeout, transport.TooManyConnections} {
			if why := refusalOf(t, dial, asUser("ada")); why != want {
				t.Errorf("connection %d got %q, want %q", i, why, want)
			}
		}
		close(recovered)
		synctest.Wait()
		p, err := dial(t.Context(), asUser("ada"))
		if err != nil {
			t.Fatal(err)
		}
		p.do("quick_match", lobbymsg.Enter{})
	})
}

func TestAPanicInTheAuthHookRefusesThatConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, dropIn, &lobby.Options{Auth: func(*http.Request) (room.Identity, error) { panic("no database") }})
		why := refusalOf(t, s.serveInMemory(), asUser("ada"))
		if why != lobby.Unauthorized || !strings.Contains(s.logged(), "no database") {
			t.Errorf("got %q, and the log is %q", why, s.logged())
		}
	})
}
