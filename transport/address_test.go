package transport_test

import (
	"net/http"
	"net/netip"
	"testing"

	"github.com/gridtick/gridtick/transport"
)

func TestAClientHasOneAddressHoweverItIsWritten(t *testing.T) {
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("::ffff:172.16.0.0/108")}
	for name, c := range map[string]struct {
		peer      string
		forwarded []string
		want      string
	}{
		"no proxy":              {"192.0.2.1:4000", nil, "192.0.2.1/32"},
		"untrusted peer":        {"192.0.2.1:4000", []string{"198.51.100.7"}, "192.0.2.1/32"},
		"IPv6":                  {"[2001:db8::1%eth0]:4000", nil, "2001:db8::/64"},
		"dual-stack proxy":      {"[::ffff:10.0.0.1]:4000", []string{"192.0.2.1"}, "192.0.2.1/32"},
		"dual-stack prefix":     {"172.16.0.1:4000", []string{"192.0.2.1"}, "192.0.2.1/32"},
		"repeated header":       {"10.0.0.1:4000", []string{"198.51.100.7", "192.0.2.1", "10.0.0.2"}, "192.0.2.1/32"},
		"empty items":           {"10.0.0.1:4000", []string{"192.0.2.1, ,", ""}, "192.0.2.1/32"},
		"brackets with no port": {"10.0.0.1:4000", []string{"[2001:DB8::1]"}, "2001:db8::/64"},
		"unreadable hop":        {"10.0.0.1:4000", []string{"198.51.100.7, unknown"}, "10.0.0.1/32"},
		"Unix socket proxy":     {"@", []string{"192.0.2.1"}, "192.0.2.1/32"},
		"Unix socket":           {"@", nil, netip.Prefix{}.String()},
	} {
		request := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwarded}}
		if got := transport.ClientAddress(request, proxies); got.String() != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
