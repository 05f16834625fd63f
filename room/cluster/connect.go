package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
)

// minPayload holds the largest room, or request without claims, however its text is escaped.
const minPayload = 32 << 10

// link is a connection to NATS, on which the node answers the others' questions.
type link struct {
	*nats.Conn
	questions *nats.Subscription
}

// errNATSDown is the one failure to connect that no setting of this node can mend.
var errNATSDown = errors.New("NATS cannot be reached")

// connect returns a link that is up. The NATS library mends most breaks by
// itself, but closes a connection for good after some errors from the server.
func (n *Node) connect() (*link, error) {
	l := n.link.Load()
	if l == nil || l.IsClosed() {
		var err error
		l, err = n.dial()
		if err != nil {
			return nil, err
		}
		n.link.Store(l)
	}
	if !l.IsConnected() {
		return nil, errNATSDown
	}
	return l, nil
}

func (n *Node) dial() (*link, error) {
	defaults := []nats.Option{
		nats.Name(n.options.Name + " " + n.options.PublicURL),
		nats.ReconnectWait(n.options.pace.beat),
		nats.PingInterval(5 * time.Second),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { n.logger.Warn("NATS", "error", err) }),
	}
	required := []nats.Option{
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectBufSize(-1), // a request that waited out an outage would hold a seat for nobody
		func(o *nats.Options) error {
			o.NoEcho = false // checkAccount asks this very node
			return nil
		},
	}
	conn, err := nats.Connect(n.natsURL, slices.Concat(defaults, n.options.NATS, required)...)
	if _, malformed := errors.AsType[*url.Error](err); malformed {
		return nil, errors.New("the NATS URL is malformed") // the error quotes it, password and all
	}
	if unreachable(err) {
		return nil, fmt.Errorf("%w: %w", errNATSDown, err)
	}
	if err != nil {
		return nil, fmt.Errorf("connecting to NATS: %w", err)
	}
	questions, err := conn.Subscribe(n.subject(n.id), n.serve)
	if err != nil {
		conn.Close()
		return nil, err
	}
	return &link{conn, questions}, nil
}

// unreachable tells a server that is not there from one that refuses this node, as by a TLS alert.
func unreachable(err error) bool {
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return failed.Op == "dial" || failed.Timeout()
	}
	_, noSuchHost := errors.AsType[*net.DNSError](err)
	// A bare EOF is a proxy with no server behind it. A failed handshake wraps its own.
	return noSuchHost || errors.Is(err, nats.ErrNoServers) || err == io.EOF //nolint:errorlint // see above
}

// checkAccount has the node ask itself a question. NATS drops what an
// account may not send, and otherwise that would show only when a player joins.
func (n *Node) checkAccount(s *session) error {
	if most := s.link.MaxPayload(); most < minPayload {
		n.logger.Warn("raise max_payload in NATS, or rooms with many properties may not be shared", "is", most, "needed", minPayload)
	}
	ctx, cancel := context.WithTimeout(s.ctx, n.options.pace.answer)
	defer cancel()
	_, err := s.link.RequestWithContext(ctx, n.subject(n.id), []byte("{}"))
	return err
}

func (n *Node) explainDenial(l *link, denied error) error {
	inbox := cmp.Or(l.Opts.InboxPrefix, "_INBOX")
	return fmt.Errorf("%w: let this NATS user publish and subscribe to %s.> and %[3]s.node.*, "+
		"and publish to $JS.API.>, $JS.FC.>, $KV.%[3]s_directory.> and $KV.%[3]s_locks.>", denied, inbox, n.options.Name)
}

// close first answers the questions that have come, to spare their nodes a timeout.
func (l *link) close(patience time.Duration) {
	defer l.Close()
	if !l.IsConnected() {
		return
	}
	drained := l.questions.StatusChanged(nats.SubscriptionClosed)
	if err := l.questions.Drain(); err != nil {
		return
	}
	select {
	case <-drained:
	case <-time.After(patience):
	}
}
