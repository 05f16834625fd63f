package account_test

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"github.com/gridtick/gridtick/room/account"
	"github.com/gridtick/gridtick/room/store"
)

const (
	login    = "https://login.example"
	longAgo  = 1_000_000
	farAhead = 9_000_000_000
)

var secret = bytes.Repeat([]byte("s"), 32)

func keyOf(seed byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
}

func pemOf(key ed25519.PrivateKey) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(key.Public()))})
}

// adasToken has the changes laid over good claims. A nil value removes one.
func adasToken(changes jwt.MapClaims, method jwt.SigningMethod) *jwt.Token {
	claims := jwt.MapClaims{"iss": login, "aud": "game", "sub": "7", "name": "Ada", "exp": farAhead}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	return jwt.NewWithClaims(method, claims)
}

func signed(changes jwt.MapClaims, seed byte) string {
	token := adasToken(changes, jwt.SigningMethodEdDSA)
	token.Header["kid"] = fmt.Sprint(seed)
	return must(token.SignedString(keyOf(seed)))
}

func TestOnlyAGoodTokenOfTheIssuerIsAccepted(t *testing.T) {
	public := pemOf(keyOf(1))
	issuer := must(account.NewIssuer(t.Context(), account.IssuerOptions{Issuer: login, Audience: "game", PublicKey: public}))
	identity := must(issuer.Auth(showing(signed(jwt.MapClaims{"role": "mayor"}, 1))))
	if identity.ID != login+"#7" || identity.Name != "Ada" || identity.Claims["role"] != "mayor" {
		t.Errorf("the identity is %+v", identity)
	}
	for name, token := range map[string]string{
		"another key":              signed(nil, 2),
		"another issuer":           signed(jwt.MapClaims{"iss": "https://other.example"}, 1),
		"another audience":         signed(jwt.MapClaims{"aud": "shop"}, 1),
		"expired":                  signed(jwt.MapClaims{"exp": longAgo}, 1),
		"no expiry":                signed(jwt.MapClaims{"exp": nil}, 1),
		"not valid yet":            signed(jwt.MapClaims{"nbf": farAhead}, 1),
		"no subject":               signed(jwt.MapClaims{"sub": nil}, 1),
		"unsigned":                 must(adasToken(nil, jwt.SigningMethodNone).SignedString(jwt.UnsafeAllowNoneSignatureType)),
		"the public key as secret": must(adasToken(nil, jwt.SigningMethodHS256).SignedString(public)),
	} {
		if _, err := issuer.Auth(showing(token)); err == nil {
			t.Errorf("accepted: %s", name)
		}
	}
}

func TestAKeySetIsFetchedAgainForANewKeyAndOutlastsItsServer(t *testing.T) {
	var current atomic.Int32
	current.Store(1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		seed := byte(current.Load())
		x := base64.RawURLEncoding.EncodeToString(keyOf(seed).Public().(ed25519.PublicKey))
		fmt.Fprintf(w, `{"keys": [{"kty": "OKP", "crv": "Ed25519", "kid": "%d", "x": %q}]}`, seed, x)
	}))
	defer server.Close()
	issuer := must(account.NewIssuer(t.Context(), account.IssuerOptions{Issuer: login, Audience: "game", JWKS: server.URL}))
	accepts := func(seed byte) {
		t.Helper()
		if _, err := issuer.Auth(showing(signed(nil, seed))); err != nil {
			t.Errorf("key %d: %v", seed, err)
		}
	}
	accepts(1)
	current.Store(2)
	accepts(2)
	server.Close()
	accepts(2)
}

func TestAnIssuerThatCannotWorkIsRefusedByName(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/configuration" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `{"jwks_uri": "elsewhere"}`)
	}))
	defer server.Close()
	for want, options := range map[string]account.IssuerOptions{
		"Audience":          {Secret: secret},
		"exactly one":       {Audience: "game", Secret: secret, PublicKey: pemOf(keyOf(1))},
		"BEGIN PUBLIC KEY":  {Audience: "game", PublicKey: secret},
		"at least 32":       {Audience: "game", Secret: []byte("short")},
		"as PublicKey":      {Audience: "game", Secret: pemOf(keyOf(1))},
		"fetching the JWKS": {Audience: "game", JWKS: server.URL + "/missing"},
		"lists no keys":     {Audience: "game", JWKS: server.URL + "/configuration"},
	} {
		options.Issuer = login
		if _, err := account.NewIssuer(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAnyTakesGuestsAndUsersAndNobodyElse(t *testing.T) {
	guests := must(account.NewGuests(t.Context(), new(store.Memory), nil))
	issuer := must(account.NewIssuer(t.Context(), account.IssuerOptions{Issuer: login, Audience: "game", Secret: secret}))
	auth := account.Any(guests.Auth, issuer.Auth)
	guest, _ := ask(guests, http.MethodPost, "")
	user := must(adasToken(nil, jwt.SigningMethodHS256).SignedString(secret))
	if !strings.HasPrefix(must(auth(showing(guest))).ID, "guest-") || must(auth(showing(user))).ID != login+"#7" {
		t.Error("a token got the wrong identity")
	}
	if _, err := auth(showing("other")); err == nil {
		t.Error("a stranger was accepted")
	}
	if _, err := account.Any()(showing(guest)); err == nil {
		t.Error("no hooks accepted a guest")
	}
}
