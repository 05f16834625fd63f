// Cluster runs ZP2 on three nodes and an embedded NATS server, to try a cluster
// on one machine. Each node is a process, so you can stop or kill one, and watch
// its games go on at the others.
//
//	go run ./examples/zp2/cluster [-addr 127.0.0.1:8080] [-- flags for zp2]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

const nodeCount = 3

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "`address` of the first node; the others take the next ports")
	flag.Parse()
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if err := run(*addr, flag.Args(), signals, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "cluster:", err)
		os.Exit(1)
	}
}

// run returns when every node has exited. It passes signals on to them.
func run(addr string, zp2Flags []string, signals <-chan os.Signal, output io.Writer) error {
	addrs, err := addresses(addr)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "zp2-cluster-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	program, err := buildZP2(scratch)
	if err != nil {
		return err
	}
	nats, err := startNATS(scratch)
	if err != nil {
		return err
	}
	defer nats.Shutdown()

	var nodes group
	for i, addr := range addrs {
		url, pid, err := nodes.start(program, append([]string{"-addr", addr, "-nats", nats.ClientURL()}, zp2Flags...))
		if err != nil {
			nodes.signal(os.Kill)
			nodes.wait(signals)
			return fmt.Errorf("node %d: %w", i+1, err)
		}
		fmt.Fprintf(output, "Node %d: %s (process %d)\n", i+1, url, pid)
	}
	fmt.Fprintf(output, "NATS: %s\nOpen any node: all share one lobby. Ctrl-C stops them.\n", nats.ClientURL())
	nodes.wait(signals)
	return nil
}

// addresses counts up from the first port, unless that is 0, which means any.
func addresses(first string) ([]string, error) {
	host, portText, err := net.SplitHostPort(first)
	port, badPort := strconv.ParseUint(portText, 10, 16)
	if err != nil || badPort != nil {
		return nil, fmt.Errorf("-addr must be HOST:PORT, not %q", first)
	}
	addrs := make([]string, nodeCount)
	for i := range addrs {
		addrs[i] = net.JoinHostPort(host, strconv.FormatUint(port, 10))
		if port != 0 {
			port++
		}
	}
	return addrs, nil
}

func startNATS(dir string) (*server.Server, error) {
	nats, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: dir, NoSigs: true, NoLog: true,
	})
	if err != nil {
		return nil, err
	}
	nats.Start()
	if !nats.ReadyForConnections(30 * time.Second) {
		nats.Shutdown()
		return nil, errors.New("NATS did not start")
	}
	return nats, nil
}
