package transport_test

import (
	"os"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gridtick/gridtick/transport"
)

func TestASteadyTickOnRealSocketsDoesNotAllocate(t *testing.T) {
	for name, connect := range map[string]func(testing.TB, transport.Limits) (server, client transport.Conn){
		"websocket": site{}.pair, "tcp": tcpPair(transport.TCPOptions{}),
	} {
		if name == "websocket" && underRaceDetector() {
			continue // sync.Pool then drops what it is given, on purpose
		}
		for _, size := range []int{26, 20_000} {
			server, client := connect(t, transport.Limits{})
			if n := steadyAllocations(t, server, client, size); n != 0 {
				t.Errorf("%s: %v allocations a tick with %d-byte snapshots", name, n, size)
			}
		}
	}
}

func underRaceDetector() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatal("never true:", what)
		}
	}
}

// goroutines counts the stacks that are in a method of this package.
func goroutines() int {
	var dump strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&dump, 2)
	count := 0
	for stack := range strings.SplitSeq(dump.String(), "\n\n") {
		if strings.Contains(stack, "gridtick/transport.(") {
			count++
		}
	}
	return count
}

func TestTheFastPathHasNoGoroutinePerConnection(t *testing.T) {
	for name, s := range map[string]site{"plain": {}, "wrapped": {wrapped: true}, "tls": {tls: true, wrapped: true}} {
		t.Run(name, func(t *testing.T) {
			web := s.serve(t, transport.Options{})
			var conns []transport.Conn
			for range 5 {
				server, client := web.dial(t, transport.DialOptions{})
				conns = append(conns, server, client)
			}
			eventually(t, "no goroutine while polled", func() bool { return goroutines() == 0 })
			for _, conn := range conns {
				must(t, conn.Poll(ignore))
				conn.Notify(func() {})
			}
			eventually(t, "one goroutine for all that wait", func() bool { return goroutines() == 1 })
		})
	}
}

func TestPortableOptionForcesGoroutines(t *testing.T) {
	site{portable: true}.pair(t, transport.Limits{})
	eventually(t, "two goroutines at each end", func() bool { return goroutines() == 4 })
}

func descriptors(t *testing.T) int {
	entries, err := os.ReadDir("/proc/self/fd")
	must(t, err)
	return len(entries)
}

func TestEndedConnectionsGiveBackTheirDescriptors(t *testing.T) {
	web := site{}.serve(t, transport.Options{})
	eventually(t, "earlier tests are over", func() bool { return goroutines() == 0 })
	before := descriptors(t)
	for range 20 {
		server, client := web.dial(t, transport.DialOptions{})
		must(t, idle(server, time.Millisecond))
		client.Close("")
		expectEnd(t, server, transport.Closed)
	}
	eventually(t, "descriptors are back", func() bool { return descriptors(t) <= before })
}

func TestTheKernelProbesASilentTCPClient(t *testing.T) {
	listener := listen(t)
	accepted := serveTCP(t, listener, transport.TCPOptions{Limits: transport.Limits{IdleTimeout: 90 * time.Second}})
	client, err := transport.DialTCP(t.Context(), listener.Addr().String(), nil)
	must(t, err)
	closeAtEnd(t, client)
	fd := transport.Descriptor(closeAtEnd(t, <-accepted))
	for option, want := range map[[2]int]int{
		{unix.SOL_SOCKET, unix.SO_KEEPALIVE}:      1,
		{unix.IPPROTO_TCP, unix.TCP_KEEPIDLE}:     60,
		{unix.IPPROTO_TCP, unix.TCP_KEEPINTVL}:    10,
		{unix.IPPROTO_TCP, unix.TCP_KEEPCNT}:      3,
		{unix.IPPROTO_TCP, unix.TCP_USER_TIMEOUT}: 90_000,
		{unix.IPPROTO_TCP, unix.TCP_NODELAY}:      1,
	} {
		if got, err := unix.GetsockoptInt(fd, option[0], option[1]); got != want {
			t.Errorf("option %v is %d (%v), want %d", option, got, err, want)
		}
	}
}
