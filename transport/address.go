package transport

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// ClientAddress is what [Options.MaxPerAddress] counts a request against: the
// client's IPv4 address, or its IPv6 /64. Pass it [Options.TrustedProxies], and use
// it as the key of your own limits. It is the zero Prefix if the client has no IP
// address, as on a Unix socket.
func ClientAddress(r *http.Request, trustedProxies []netip.Prefix) netip.Prefix {
	return subscriberOf(clientIP(r, trustedProxies))
}

// subscriberOf widens an IPv6 address to its /64, all of which one subscriber holds.
func subscriberOf(ip netip.Addr) netip.Prefix {
	prefix, _ := ip.Prefix(min(ip.BitLen(), 64))
	return prefix
}

// clientIP follows X-Forwarded-For from the right for as long as each hop is
// trusted. Whatever stands further left, the client may have made up.
func clientIP(r *http.Request, trusted []netip.Prefix) netip.Addr {
	ip := parseIP(r.RemoteAddr)
	if len(trusted) == 0 {
		return ip
	}
	for _, item := range slices.Backward(headerList(r.Header, "X-Forwarded-For")) {
		previous := parseIP(item)
		if !isProxy(ip, trusted) || !previous.IsValid() {
			break
		}
		ip = previous
	}
	return ip
}

func isProxy(ip netip.Addr, trusted []netip.Prefix) bool {
	if !ip.IsValid() {
		return true // a peer on a Unix socket is the local proxy
	}
	// A dual-stack host logs 10.0.0.1 as ::ffff:10.0.0.1, so a prefix may be written so too.
	mapped := netip.AddrFrom16(ip.As16())
	return slices.ContainsFunc(trusted, func(p netip.Prefix) bool {
		return p.Contains(ip) || p.Addr().Is4In6() && p.Contains(mapped)
	})
}

// parseIP reads an IP address with or without brackets and a port, or returns the zero Addr.
func parseIP(text string) netip.Addr {
	ip, err := netip.ParseAddr(strings.Trim(text, "[]"))
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		ip = withPort.Addr()
	}
	return ip.Unmap().WithZone("")
}
