package transport_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gridtick/gridtick/transport"
)

// admits reports whether a request to host with these Origin headers gets past the origin check.
func admits(opts transport.Options, host string, origins ...string) bool {
	request := httptest.NewRequest(http.MethodGet, "/", nil)
	request.Host = host
	request.Header["Origin"] = origins
	response := httptest.NewRecorder()
	transport.Handler(nil, &opts).ServeHTTP(response, request)
	return response.Code != http.StatusForbidden
}

func TestARepeatedOriginIsRefused(t *testing.T) {
	const own, other = "https://game.test", "https://other.test"
	for _, origins := range [][]string{{own, other}, {other, own}, {"", other}, {own, own}, {own + ", " + other}, {own + " " + other}} {
		if admits(transport.Options{}, "game.test", origins...) {
			t.Errorf("%q was admitted", origins)
		}
	}
}

func TestAnOriginAndTheHostHeaderAreReadAlike(t *testing.T) {
	for _, c := range []struct {
		host, origin string
		want         bool
	}{
		{"GAME.test", "HTTPS://game.TEST", true},
		{"game.test:443", "https://game.test", true},
		{"game.test", "https://game.test:443", true},
		{"[2001:db8::1]:80", "http://[2001:DB8::1]", true},
		{"game.test", "http://game.test/", true},
		{"game.test:443", "http://game.test", false},
		{"game.test", "https://game.test:8443", false},
		{"game.test", "https://other.test@game.test", false},
		{"game.test", "https://game.test@other.test", false},
		{"game.test", "https://game.test:443@localhost", false},
	} {
		if got := admits(transport.Options{}, c.host, c.origin); got != c.want {
			t.Errorf("%s to %s: admitted is %t", c.origin, c.host, got)
		}
	}
}

func TestAnOriginAndAPatternAreReadAlike(t *testing.T) {
	for _, c := range []struct {
		pattern, origin string
		want            bool
	}{
		{"HTTPS://Game.test:443", "https://game.test", true},
		{"game.test:443", "https://game.test", true},
		{"game.test:443", "http://game.test", false},
		{"game.test:*", "https://game.test", true},
		{"https://game.test:443", "https://game.test:443", true},
		{"[2001:db8::1]:81", "http://[2001:db8::1]:81", true},
		{"[2001:db8::1]", "http://[2001:db8::1:81]", false},
		{"10.0.*3", "http://10.0.0.1:8443", false},
		{"app://.", "app://.", true},
		{"app://game", "app://game", true},
		{"app://game", "https://game", false},

		{"null", "null", true},
		{"null", "file://", false},
		{"null", "http://null", false},
		{"null", "https://other.test", false},
		{"FILE://", "file://", true},
		{"file://", "null", false},
		{"file://", "file://other.test", false},
		{"game.test", "file://", false},
		{"n*", "null", false},
	} {
		if got := admits(transport.Options{Origins: []string{c.pattern}}, "server.test", c.origin); got != c.want {
			t.Errorf("%s with the pattern %s: admitted is %t", c.origin, c.pattern, got)
		}
	}
}

func TestAPatternThatCannotWorkIsReported(t *testing.T) {
	for pattern, fault := range map[string]string{
		"*": "no host", "https://game.test/play": "no path", "me@game.test": "or user", "bücher.test": "xn--", "\xff": "xn--",
	} {
		var log strings.Builder
		transport.Handler(nil, &transport.Options{Origins: []string{pattern}, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		if !strings.Contains(log.String(), fault) {
			t.Errorf("%q logged %q", pattern, &log)
		}
	}
}
