package account

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/time/rate"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/lobby"
)

const (
	clockSkew      = 30 * time.Second
	minSecretBytes = 32
	// A token with an unknown key makes the keys be fetched again, at most this often.
	refetchEvery = 5 * time.Second
)

// IssuerOptions describe a login service. Give the issuer, the audience, and one of JWKS, PublicKey and Secret.
type IssuerOptions struct {
	// Issuer is what a token's "iss" must be.
	Issuer string
	// Audience is what a token's "aud" must hold. It keeps out tokens that the service issued for other programs.
	Audience string

	// JWKS is the URL of the service's keys. They are fetched again each hour, and when a token names a new one.
	// While the URL is down, the keys already known keep working.
	JWKS string
	// PublicKey is the service's RSA, ECDSA or Ed25519 key, as a PEM file that starts with BEGIN PUBLIC KEY.
	PublicKey []byte
	// Secret is a key of at least 32 bytes that the service shares with this server.
	Secret []byte
}

// An Issuer verifies the JSON Web Tokens of one login service. It is safe for concurrent use.
type Issuer struct {
	name   string
	parser *jwt.Parser
	keys   func(context.Context) jwt.Keyfunc
}

// NewIssuer checks the options, and fetches the JWKS if there is one. It goes on refreshing that until ctx ends.
func NewIssuer(ctx context.Context, options IssuerOptions) (*Issuer, error) {
	if options.Issuer == "" || options.Audience == "" {
		return nil, errors.New("account: give both Issuer and Audience")
	}
	keys, err := options.keys(ctx)
	if err != nil {
		return nil, fmt.Errorf("account: %w", err)
	}
	parser := jwt.NewParser(
		jwt.WithIssuer(options.Issuer),
		jwt.WithAudience(options.Audience),
		jwt.WithExpirationRequired(),
		jwt.WithLeeway(clockSkew),
	)
	return &Issuer{name: options.Issuer, parser: parser, keys: keys}, nil
}

// Auth accepts a request that carries a token from the issuer, with a subject and an expiry that has not passed.
// The identity's ID is the issuer, a # and the subject, so that no two services' users can be mixed up. Its Name is
// the claim "name", and its Claims are all those that are strings.
func (i *Issuer) Auth(r *http.Request) (room.Identity, error) {
	claims := jwt.MapClaims{}
	if _, err := i.parser.ParseWithClaims(lobby.Token(r), claims, i.keys(r.Context())); err != nil {
		return room.Identity{}, fmt.Errorf("account: not a user of %s: %w", i.name, err)
	}
	texts := map[string]string{}
	for name, value := range claims {
		if text, ok := value.(string); ok {
			texts[name] = text
		}
	}
	if texts["sub"] == "" {
		return room.Identity{}, fmt.Errorf("account: a token of %s has no subject", i.name)
	}
	return room.Identity{ID: i.name + "#" + texts["sub"], Name: texts["name"], Claims: texts}, nil
}

func (o IssuerOptions) keys(ctx context.Context) (func(context.Context) jwt.Keyfunc, error) {
	hasJWKS, hasKey, hasSecret := o.JWKS != "", len(o.PublicKey) > 0, len(o.Secret) > 0
	switch {
	case hasJWKS && !hasKey && !hasSecret:
		return fetchedKeys(ctx, o.JWKS)
	case hasKey && !hasJWKS && !hasSecret:
		return publicKey(o.PublicKey)
	case hasSecret && !hasJWKS && !hasKey:
		return sharedSecret(o.Secret)
	}
	return nil, errors.New("give exactly one of JWKS, PublicKey and Secret")
}

func fetchedKeys(ctx context.Context, url string) (func(context.Context) jwt.Keyfunc, error) {
	keys, err := keyfunc.NewDefaultOverrideCtx(ctx, []string{url}, keyfunc.Override{
		HTTPTimeout:               10 * time.Second,
		NoErrorReturnFirstHTTPReq: new(false), // a wrong URL shows at start-up
		RefreshUnknownKID:         rate.NewLimiter(rate.Every(refetchEvery), 1),
		RateLimitWaitMax:          refetchEvery,
	})
	if err != nil {
		return nil, fmt.Errorf("fetching the JWKS: %w", err)
	}
	known, err := keys.Storage().KeyReadAll(ctx)
	if err != nil || len(known) == 0 {
		return nil, errors.Join(fmt.Errorf("%s lists no keys: JWKS is the jwks_uri of an OpenID configuration", url), err)
	}
	return keys.KeyfuncCtx, nil
}

func publicKey(file []byte) (func(context.Context) jwt.Keyfunc, error) {
	block, _ := pem.Decode(file)
	if block == nil || block.Type != "PUBLIC KEY" {
		return nil, errors.New("PublicKey must be a PEM file that starts with BEGIN PUBLIC KEY")
	}
	key, err := x509.ParsePKIXPublicKey(block.Bytes)
	if err != nil {
		return nil, fmt.Errorf("reading PublicKey: %w", err)
	}
	return fixedKey(key), nil
}

func sharedSecret(secret []byte) (func(context.Context) jwt.Keyfunc, error) {
	if bytes.Contains(secret, []byte("-----BEGIN")) { // anybody could sign with a public key
		return nil, errors.New("a PEM file is no Secret: give it as PublicKey")
	}
	if len(secret) < minSecretBytes {
		return nil, fmt.Errorf("a Secret has at least %d bytes", minSecretBytes)
	}
	return fixedKey(bytes.Clone(secret)), nil
}

// fixedKey needs no list of algorithms, because each refuses a key of another's type.
func fixedKey(key any) func(context.Context) jwt.Keyfunc {
	return func(context.Context) jwt.Keyfunc {
		return func(*jwt.Token) (any, error) { return key, nil }
	}
}
