package cluster

import (
	"net"
	"net/netip"
	"testing"
)

func TestLocalURLNamesAnAddressThatCanBeDialled(t *testing.T) {
	for address, want := range map[string]string{
		"[::]:80": "ws://localhost:80/ws", "0.0.0.0:80": "ws://localhost:80/ws", "[::1]:80": "ws://[::1]:80/ws",
	} {
		if got := LocalURL(net.TCPAddrFromAddrPort(netip.MustParseAddrPort(address)), "/ws"); got != want {
			t.Errorf("%s gives %s", address, got)
		}
	}
}
