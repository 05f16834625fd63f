package cluster

import (
	"net"
	"net/netip"
	"net/url"
	"strconv"
)

// LocalURL returns the URL of a lobby that is served at that address and path, as a default for [Options.PublicURL].
// For an address that stands for every interface it says localhost, which only this machine can reach.
func LocalURL(listening net.Addr, path string) string {
	host := listening.String()
	address, err := netip.ParseAddrPort(host)
	if err == nil && address.Addr().IsUnspecified() {
		host = "localhost:" + strconv.Itoa(int(address.Port()))
	}
	return (&url.URL{Scheme: "ws", Host: host, Path: path}).String()
}
