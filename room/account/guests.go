package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"strings"

	json "github.com/goccy/go-json"
	"github.com/golang-jwt/jwt/v5"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/transport"
)

// Where the key that signs guests' tokens is stored.
const (
	keyCollection = "keys"
	keyName       = "guests"
	keyBytes      = 32
)

const maxFormBytes = 4 << 10

// GuestOptions configure [NewGuests]. A nil or zero value means the defaults.
type GuestOptions struct {
	// PerMinute is how many tokens one address may get in a minute. Default 60; negative for no limit.
	PerMinute int
	// TrustedProxies are the proxies whose X-Forwarded-For header gives the address, as in transport.Options.
	TrustedProxies []netip.Prefix
}

// Guests gives a token to whoever asks, and knows its holder from then on. A token never expires, and is all that its
// holder has: one who loses it starts again. Guests is safe for concurrent use.
type Guests struct {
	key     []byte
	proxies []netip.Prefix
	quota   quota
}

// NewGuests takes its signing key from the store, or makes one there. So its tokens are good after a restart, and on
// every server that shares the store.
func NewGuests(ctx context.Context, s store.Store, options *GuestOptions) (*Guests, error) {
	o := cmp.Or(options, &GuestOptions{})
	key, err := loadKey(ctx, s)
	if err != nil {
		return nil, fmt.Errorf("account: the guests' key, %s/%s in the store: %w", keyCollection, keyName, err)
	}
	return &Guests{key: key, proxies: o.TrustedProxies, quota: quota{perMinute: cmp.Or(o.PerMinute, 60)}}, nil
}

func loadKey(ctx context.Context, s store.Store) ([]byte, error) {
	fresh := make([]byte, keyBytes)
	rand.Read(fresh)
	// This changes nothing if there is a key already, or another server has just made one.
	if _, _, err := s.Put(ctx, keyCollection, keyName, fresh, 0); err != nil {
		return nil, err
	}
	key, _, err := s.Get(ctx, keyCollection, keyName)
	if err == nil && len(key) != keyBytes {
		return nil, errors.New("it is damaged: restore it, or delete it and lose every guest")
	}
	return key, err
}

// ServeHTTP answers a POST with a new guest's token, as {"token": "..."}. A client that was refused sends the tokens
// that it has as the form field "token". It gets the first that is good, which does not count against its address.
func (g *Guests) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The answer depends on no cookie, so a page from any origin may have it.
	w.Header().Set("Access-Control-Allow-Origin", "*")
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "ask for a guest token with POST", http.StatusMethodNotAllowed)
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	_ = r.ParseForm() // a body that is no form has no tokens
	for _, token := range r.PostForm["token"] {
		if _, err := g.verify(token); err == nil {
			answer(w, token)
			return
		}
	}
	if !g.quota.take(transport.ClientAddress(r, g.proxies)) {
		w.Header().Set("Retry-After", "60")
		http.Error(w, string(transport.RateLimited), http.StatusTooManyRequests)
		return
	}
	claims := jwt.RegisteredClaims{Subject: "guest-" + strings.ToLower(rand.Text())}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(g.key)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	answer(w, token)
}

func answer(w http.ResponseWriter, token string) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(map[string]string{"token": token}) // it fails only if the client has gone
}

// Auth accepts a request that carries a guest's token. The identity's ID starts with "guest-".
func (g *Guests) Auth(r *http.Request) (room.Identity, error) {
	return g.verify(lobby.Token(r))
}

func (g *Guests) verify(token string) (room.Identity, error) {
	var claims jwt.RegisteredClaims
	key := func(*jwt.Token) (any, error) { return g.key, nil }
	_, err := jwt.ParseWithClaims(token, &claims, key, jwt.WithValidMethods([]string{"HS256"}))
	if err != nil {
		return room.Identity{}, fmt.Errorf("account: not a guest of this server: %w", err)
	}
	return room.Identity{ID: claims.Subject}, nil
}
