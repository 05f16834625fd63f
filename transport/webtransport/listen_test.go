package webtransport

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quic-go/quic-go"
	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/lane"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A link is a socket in memory, whose lane is real and on loopback.
type link struct {
	t              *testing.T
	lanes          *lane.Server
	server, client *lane.Conn
	received       int
	offers         chan lane.Offer
}

// connect leaves the dialling to the test if dial is nil.
func connect(t *testing.T, options Options, dial lane.Dialer) *link {
	options.Always = true
	lanes, err := Listen("127.0.0.1:0", &options)
	if err != nil {
		t.Fatal(err)
	}
	far, near := transport.Pipe(nil)
	l := &link{t: t, lanes: lanes, server: lanes.Wrap(far, transport.Limits{}), offers: make(chan lane.Offer, 100)}
	l.server.Allow()
	l.client = lane.Follow(near, "ws://127.0.0.1:8080/ws", func(ctx context.Context, offer lane.Offer) (lane.Datagrams, error) {
		l.offers <- offer
		if dial == nil {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		return dial(ctx, offer)
	})
	t.Cleanup(func() {
		l.client.Close("")
		l.server.Close("")
		_ = lanes.Close()
	})
	return l
}

func (l *link) playUntil(what string, done func() bool) {
	l.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			l.t.Fatalf("still waiting for %s", what)
		}
		for _, c := range []*lane.Conn{l.server, l.client} {
			_ = c.Poll(func(transport.Message) bool { l.received++; return true })
			_ = c.Send(transport.Message{Data: make([]byte, 1119)}) // the largest that a datagram takes
			_ = c.Flush()
		}
	}
}

func (l *link) isOpen() bool { return l.server.Stats().Open && l.client.Stats().Open }

func (l *link) offer() lane.Offer {
	l.playUntil("an offer", func() bool { return len(l.offers) > 0 })
	return <-l.offers
}

func TestALaneOpensWithNoCertificateGivenAndPlayOutlastsTheListener(t *testing.T) {
	l := connect(t, Options{}, Dial)
	l.playUntil("the lane", l.isOpen)
	if err := l.lanes.Close(); err != nil {
		t.Error(err)
	}
	l.playUntil("the lane's end", func() bool { return l.client.Budget() == 0 && l.lanes.Lanes() == 0 })
	before := l.received
	l.playUntil("more messages", func() bool { return l.received > before+10 })
}

func TestALaneNeedsItsTicketAndTheOfferedCertificate(t *testing.T) {
	offer := connect(t, Options{}, nil).offer()
	try := func(change func(*lane.Offer)) error {
		changed := offer
		change(&changed)
		datagrams, err := Dial(t.Context(), changed)
		if err == nil {
			datagrams.Close()
		}
		return err
	}
	cases := []struct {
		change func(*lane.Offer)
		want   string
	}{
		{func(o *lane.Offer) { o.Ticket = "" }, "403"},
		{func(o *lane.Offer) { o.Ticket = strings.ToLower(o.Ticket) }, "403"},
		{func(o *lane.Offer) { o.Hashes = [][]byte{make([]byte, 32)} }, "not one that its offer named"},
		{func(o *lane.Offer) { o.Hashes = nil }, "certificate"},
		{func(*lane.Offer) {}, "<nil>"},
		{func(*lane.Offer) {}, "403"},
	}
	for i, c := range cases {
		if got := fmt.Sprint(try(c.change)); !strings.Contains(got, c.want) {
			t.Errorf("attempt %d: got %s, want %s", i, got, c.want)
		}
	}
}

func TestACertificateFromAnAuthorityIsCheckedAsUsual(t *testing.T) {
	issued := httptest.NewTLSServer(nil) // only for its certificate, which names 127.0.0.1
	issued.Close()
	roots := x509.NewCertPool()
	roots.AddCert(issued.Certificate())
	get := func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return &issued.TLS.Certificates[0], nil }
	l := connect(t, Options{GetCertificate: get}, dialWith(&tls.Config{RootCAs: roots}))
	l.playUntil("the lane", l.isOpen)
	if offer := l.offer(); len(offer.Hashes) > 0 {
		t.Errorf("the offer is %+v", offer)
	}
}

func TestAPublicURLIsOfferedAsItIs(t *testing.T) {
	if offer := connect(t, Options{URL: "https://node1.example:443/play"}, nil).offer(); offer.URL != "https://node1.example:443/play" {
		t.Errorf("the offer is %+v", offer)
	}
}

func TestAConnectionThatShowsNoTicketIsTurnedAway(t *testing.T) {
	t.Parallel()
	offer := connect(t, Options{}, nil).offer()
	secure := trusting(nil, offer.Hashes)
	secure.NextProtos = []string{"h3"}
	conn, err := quic.DialAddr(t.Context(), fmt.Sprint("127.0.0.1:", offer.Port), secure, quicConfig())
	if err != nil {
		t.Fatal(err)
	}
	select {
	case <-conn.Context().Done():
	case <-time.After(time.Minute):
		hangUp(conn)
		t.Error("it is still open")
	}
}

func TestOnlySoManyStrangersAreLetIn(t *testing.T) {
	l := &listener{}
	l.sometimes.Do(func() {}) // uses up the warning
	var last context.Context
	for range maxStrangers {
		last, _ = l.admitStranger(t.Context(), nil)
	}
	if _, err := l.admitStranger(t.Context(), nil); err == nil {
		t.Error("one too many was let in")
	}
	visitorOf(last).stopCounting()
	if _, err := l.admitStranger(t.Context(), nil); err != nil {
		t.Errorf("after one showed its ticket: %v", err)
	}
}

func TestListenNamesWhatIsWrong(t *testing.T) {
	cases := map[string]Options{"MaxLanes": {MaxLanes: -1}, "URL must": {URL: "example.com:4433"}, "missing port": {}}
	for want, options := range cases {
		if _, err := Listen("127.0.0.1", &options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if off, err := Listen("", nil); off != nil || err != nil || off.Close() != nil {
		t.Errorf("with no address: %v, %v", off, err)
	}
}

func TestAnOfferStaysGoodWhileCertificatesAreReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c certificates
		seen := map[string]bool{}
		for _, pause := range slices.Repeat([]time.Duration{0, turn - time.Second, time.Hour, 2*turn - time.Second, 20 * day, day}, 3) {
			time.Sleep(pause)
			offered := c.hashes()
			time.Sleep(10 * time.Second)
			shown, _ := c.get(nil)
			leaf, _ := x509.ParseCertificate(shown.Certificate[0])
			if err := trusting(nil, offered).VerifyConnection(tls.ConnectionState{PeerCertificates: []*x509.Certificate{leaf}}); err != nil {
				t.Errorf("after %v: %v", pause, err)
			}
			if time.Until(leaf.NotAfter) < day || time.Since(leaf.NotBefore) < day || leaf.NotAfter.Sub(leaf.NotBefore) > 10*day {
				t.Errorf("at %v it is valid from %v to %v", time.Now(), leaf.NotBefore, leaf.NotAfter)
			}
			seen[string(leaf.Raw)] = true
		}
		if len(seen) < 9 {
			t.Errorf("only %d certificates were shown", len(seen))
		}
	})
}
