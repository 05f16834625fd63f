package account_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	json "github.com/goccy/go-json"
	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/room/account"
	"github.com/gridtick/gridtick/room/client"
	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func showing(token string) *http.Request {
	r := httptest.NewRequest(http.MethodGet, "/ws", nil)
	r.Header.Set("Authorization", "Bearer "+token)
	return r
}

// ask gets a token through a proxy at 127.0.0.1.
func ask(guests *account.Guests, method, client string) (token string, status int) {
	r := httptest.NewRequest(method, "/guest", nil)
	r.RemoteAddr = "127.0.0.1:5000"
	r.Header.Set("X-Forwarded-For", client)
	w := httptest.NewRecorder()
	guests.ServeHTTP(w, r)
	var answer struct{ Token string }
	_ = json.Unmarshal(w.Body.Bytes(), &answer)
	return answer.Token, w.Code
}

func TestAClientGetsItsGoodTokenBackEvenPastTheLimit(t *testing.T) {
	server := httptest.NewServer(must(account.NewGuests(t.Context(), new(store.Memory), &account.GuestOptions{PerMinute: 1})))
	defer server.Close()
	token := must(client.GuestToken(t.Context(), server.URL, "from another server"))
	if again := must(client.GuestToken(t.Context(), server.URL, "from another server", token)); again != token {
		t.Errorf("got %q for %q", again, token)
	}
	if _, err := client.GuestToken(t.Context(), server.URL); !errors.Is(err, transport.RateLimited) {
		t.Errorf("a second guest: %v", err)
	}
}

func TestAGuestIsKnownAfterARestartAndOnlyOnItsOwnStore(t *testing.T) {
	kept := new(store.Memory)
	before := must(account.NewGuests(t.Context(), kept, nil))
	ada, _ := ask(before, http.MethodPost, "")
	bo, _ := ask(before, http.MethodPost, "")

	after := must(account.NewGuests(t.Context(), kept, nil))
	id := must(after.Auth(showing(ada))).ID
	if !strings.HasPrefix(id, "guest-") || id != must(before.Auth(showing(ada))).ID || id == must(after.Auth(showing(bo))).ID {
		t.Errorf("the id %q is not the guest's own", id)
	}

	stranger, _ := ask(must(account.NewGuests(t.Context(), new(store.Memory), nil)), http.MethodPost, "")
	mine, theirs := strings.Split(ada, "."), strings.Split(bo, ".")
	for name, token := range map[string]string{
		"none":               "",
		"another server's":   stranger,
		"another guest's id": mine[0] + "." + theirs[1] + "." + mine[2],
		"unsigned":           "eyJhbGciOiJub25lIn0." + mine[1] + ".",
	} {
		if identity, err := after.Auth(showing(token)); err == nil {
			t.Errorf("the token %q was taken for %v", name, identity)
		}
	}
}

func TestADamagedKeyIsReportedAndKept(t *testing.T) {
	kept := new(store.Memory)
	_, _, _ = kept.Put(t.Context(), "keys", "guests", []byte("cut"), 0)
	_, err := account.NewGuests(t.Context(), kept, nil)
	key, _, _ := kept.Get(t.Context(), "keys", "guests")
	if err == nil || !strings.Contains(err.Error(), "keys/guests") || string(key) != "cut" {
		t.Errorf("got the error %v, and the key is %q", err, key)
	}
}

func TestEachAddressGetsOnlySoManyTokensAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		guests := must(account.NewGuests(t.Context(), new(store.Memory), &account.GuestOptions{
			PerMinute:      2,
			TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")},
		}))
		expect := func(method, client string, want int) {
			t.Helper()
			token, status := ask(guests, method, client)
			if status != want || (token != "") != (want == http.StatusOK) {
				t.Errorf("%s from %s got %d and the token %q, want %d", method, client, status, token, want)
			}
		}
		expect(http.MethodGet, "127.0.0.2", http.StatusMethodNotAllowed)
		expect(http.MethodPost, "127.0.0.2", http.StatusOK)
		expect(http.MethodPost, "127.0.0.2", http.StatusOK)
		expect(http.MethodPost, "127.0.0.2", http.StatusTooManyRequests)
		expect(http.MethodPost, "127.0.0.3", http.StatusOK)
		time.Sleep(time.Minute)
		expect(http.MethodPost, "127.0.0.2", http.StatusOK)
	})
}
