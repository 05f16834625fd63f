//go:build linux

package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// The ends of a link. They exist only inside its namespaces.
const (
	serverAddress = "10.235.0.1"
	clientAddress = "10.235.0.2"
	serverDevice  = "toclient"
	clientDevice  = "toserver"
)

// A link is two new network namespaces, with real delay and loss between them for TCP and UDP alike. It needs root and
// iproute2, but not netem, which many kernels lack: a child process passes the packets between two TUN devices.
type link struct {
	server, client string
	made           []string
	forwarder      *process
}

func (b *bench) openLink(ctx context.Context, delay time.Duration, lossPercent float64) (l *link, err error) {
	name := fmt.Sprint("gridtick-", os.Getpid())
	l = &link{server: name + "-server", client: name + "-client"}
	for _, namespace := range []string{l.server, l.client} {
		if err := command(ctx, "", "ip", "netns", "add", namespace); err != nil {
			return l, fmt.Errorf("a lossy link needs root and iproute2: %w", err)
		}
		l.made = append(l.made, namespace)
	}
	l.forwarder, err = start(ctx, b.cores[0]+","+b.cores[1], inside(l.server, child("link", int64(delay), lossPercent))...)
	if err != nil {
		return l, err
	}
	if _, err := l.forwarder.await("^READY$"); err != nil {
		return l, err
	}
	for _, words := range [][]string{
		{"ip", "-n", l.server, "link", "set", clientDevice, "netns", l.client},
		{"ip", "-n", l.server, "address", "add", serverAddress, "peer", clientAddress, "dev", serverDevice},
		{"ip", "-n", l.client, "address", "add", clientAddress, "peer", serverAddress, "dev", clientDevice},
		{"ip", "-n", l.server, "link", "set", serverDevice, "txqueuelen", "5000", "up"},
		{"ip", "-n", l.client, "link", "set", clientDevice, "txqueuelen", "5000", "up"},
	} {
		if err := command(ctx, "", words...); err != nil {
			return l, err
		}
	}
	return l, nil
}

// close removes whatever openLink made, also if that failed.
func (l *link) close() {
	if l.forwarder != nil {
		l.forwarder.stop()
	}
	for _, namespace := range l.made {
		if err := command(context.Background(), "", "ip", "netns", "delete", namespace); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
	}
}

// inside makes a command run in a namespace.
func inside(namespace string, words []string) []string {
	return append([]string{"ip", "netns", "exec", namespace}, words...)
}

// forwardPackets is the child process of a link.
func forwardPackets(ctx context.Context, arguments string) error {
	var delay time.Duration
	var lossPercent float64
	if _, err := fmt.Sscan(arguments, &delay, &lossPercent); err != nil {
		return err
	}
	server, err := openTUN(serverDevice)
	if err != nil {
		return err
	}
	client, err := openTUN(clientDevice)
	if err != nil {
		return err
	}
	go forward(server, client, delay, lossPercent)
	go forward(client, server, delay, lossPercent)
	fmt.Println("READY")
	<-ctx.Done()
	return nil
}

func openTUN(name string) (*os.File, error) {
	request, err := unix.NewIfreq(name)
	if err != nil {
		return nil, err
	}
	request.SetUint16(unix.IFF_TUN | unix.IFF_NO_PI)
	device, err := unix.Open("/dev/net/tun", unix.O_RDWR, 0)
	if err == nil {
		err = unix.IoctlIfreq(device, unix.TUNSETIFF, request)
	}
	if err != nil {
		return nil, fmt.Errorf("/dev/net/tun: %w", err)
	}
	return os.NewFile(uintptr(device), name), nil
}

// forward loses each packet independently, and delays the others.
func forward(from, to *os.File, delay time.Duration, lossPercent float64) {
	type packet struct {
		due  time.Time
		data []byte
	}
	inFlight := make(chan packet, 1<<16)
	defer close(inFlight)
	go func() {
		for p := range inFlight {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data) // it fails only until the device is up
		}
	}()
	for {
		data := make([]byte, 1500)
		size, err := from.Read(data)
		if err != nil {
			return // the device is gone
		}
		if 100*rand.Float64() >= lossPercent {
			inFlight <- packet{time.Now().Add(delay), data[:size]}
		}
	}
}
