package transport_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gridtick/gridtick/transport"
)

func TestAcceptingAndRefusingReadTheOfferedProtocolsAlike(t *testing.T) {
	for _, c := range []struct {
		lines []string
		want  string
	}{
		{[]string{"V1"}, ""},
		{[]string{"V1, v1"}, "v1"},
		{[]string{"V2", "token.abc,\tv1,"}, "v1"},
		{[]string{"v1", "v2"}, "v2"},
		{[]string{"token.abc v1"}, ""},
	} {
		web := site{}.serve(t, transport.Options{MaxConnections: 1, Protocols: []string{"v2", "v1"}})
		shakeHands := func() *http.Response {
			request := httptest.NewRequest(http.MethodGet, web.url, nil)
			request.RequestURI = ""
			request.Header = http.Header{
				"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Protocol": c.lines,
				"Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"dGhlIHNhbXBsZSBub25jZQ=="},
			}
			response, err := web.client.Do(request)
			must(t, err)
			must(t, response.Body.Close())
			return response
		}
		answered := shakeHands().Header.Get("Sec-WebSocket-Protocol")
		server := closeAtEnd(t, <-web.accepted)
		if answered != c.want || server.Protocol() != c.want {
			t.Errorf("%q: the client was told %q and the game %q", c.lines, answered, server.Protocol())
		}
		refusal := shakeHands()
		if inCloseFrame := refusal.StatusCode == http.StatusSwitchingProtocols; inCloseFrame != (c.want != "") {
			t.Errorf("%q: refused with status %d", c.lines, refusal.StatusCode)
		}
	}
}

func TestDialRefusesAProtocolInAnotherCaseAsABrowserDoes(t *testing.T) {
	handler := transport.Handler(func(conn transport.Conn, _ *http.Request) { conn.Close("") }, nil)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Sec-WebSocket-Protocol", "V1")
		handler.ServeHTTP(w, r)
	}))
	defer web.Close()
	_, err := transport.Dial(t.Context(), web.URL, &transport.DialOptions{Protocols: []string{"v1"}})
	if err == nil || !strings.Contains(err.Error(), `"V1"`) {
		t.Fatalf("got %v", err)
	}
}

func TestACloseByAProxyOrADyingHostCountsAsLostToo(t *testing.T) {
	for _, c := range []struct {
		status uint16
		text   string
		want   transport.Reason
		lost   bool
	}{
		{1000, "cheating", "cheating", false},
		{1008, "rate_limited", transport.RateLimited, false},
		{1013, "too_many_connections", transport.TooManyConnections, false},
		{4000, "banned", "banned", false},
		{1001, "proxy restarting", "proxy restarting", true},
		{1001, "", transport.Closed, true},
		{1011, "oops", "oops", true},
		{1013, "busy", "busy", true},
		{1014, "bad gateway", "bad gateway", true},
	} {
		web := site{}.serve(t, transport.Options{})
		payload := closePayload(c.status, c.text)
		closeFrame := append([]byte{closing, byte(len(payload))}, payload...)
		// The frame takes the place of the server's, right behind the handshake.
		web.client = &http.Client{Transport: roundTripFunc(func(r *http.Request) (*http.Response, error) {
			response, err := http.DefaultTransport.RoundTrip(r)
			if err == nil {
				response.Body = replacedInput{response.Body.(io.ReadWriteCloser), bytes.NewReader(closeFrame)}
			}
			return response, err
		})}
		_, client := web.dial(t, transport.DialOptions{})
		_, err := receive(t, client, 1)
		if transport.ReasonOf(err) != c.want || errors.Is(err, transport.Lost) != c.lost {
			t.Errorf("%d %q: got %v", c.status, c.text, err)
		}
	}
}

type replacedInput struct {
	io.WriteCloser
	io.Reader
}
