package main

import (
	"context"
	"errors"
	"flag"
	"log/slog"
	"net"

	"github.com/nats-io/nats.go"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/cluster"
)

// natsSettings holds the flags that make this server one node of a cluster.
type natsSettings struct {
	url, publicURL       string
	creds, ca, cert, key string
	replicas             int
}

func (s *natsSettings) register(f *flag.FlagSet) {
	f.StringVar(&s.url, "nats", "", "join a cluster through NATS at these `URLs`, such as nats://user:password@host:4222")
	f.StringVar(&s.publicURL, "public-url", "", "`URL` of this node for players and other nodes, such as ws://host:8080/ (default: from -addr)")
	f.StringVar(&s.creds, "nats-creds", "", "NATS credentials `file`")
	f.StringVar(&s.ca, "nats-ca", "", "`file` of the authorities that NATS's certificate is checked against")
	f.StringVar(&s.cert, "nats-cert", "", "`file` of a client certificate for NATS")
	f.StringVar(&s.key, "nats-key", "", "`file` of that certificate's key")
	f.IntVar(&s.replicas, "nats-replicas", 0, "how many NATS `servers` hold the directory and the saved rooms (default 1)")
}

// join does nothing without -nats.
func (s natsSettings) join(rooms *room.Manager, listening net.Addr) (leave func(), err error) {
	switch {
	case s == natsSettings{}:
		return func() {}, nil
	case s.url == "":
		return nil, errors.New("-public-url and the -nats-... flags need -nats")
	case (s.cert == "") != (s.key == ""):
		return nil, errors.New("-nats-cert and -nats-key go together")
	}
	options := &cluster.Options{PublicURL: s.publicURL, Replicas: s.replicas}
	if options.PublicURL == "" {
		options.PublicURL = defaultPublicURL(listening.(*net.TCPAddr))
	}
	if s.creds != "" {
		options.NATS = append(options.NATS, nats.UserCredentials(s.creds))
	}
	if s.ca != "" {
		options.NATS = append(options.NATS, nats.RootCAs(s.ca))
	}
	if s.cert != "" {
		options.NATS = append(options.NATS, nats.ClientCert(s.cert, s.key))
	}
	node, err := cluster.Join(context.Background(), s.url, rooms, options)
	if err != nil {
		return nil, err
	}
	return node.Close, nil
}

func defaultPublicURL(listening *net.TCPAddr) string {
	if listening.IP.IsUnspecified() {
		slog.Warn("with no -public-url, only players and nodes on this machine can be sent to this node")
	}
	return cluster.LocalURL(listening, "/")
}
