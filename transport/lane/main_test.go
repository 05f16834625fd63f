package lane_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/lane"
	"github.com/gridtick/gridtick/transport/netsim"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const tick = time.Second / 30

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

// An end sends numbered messages, and checks that it gets the other's, whole, once and in order.
type end struct {
	*lane.Conn
	t       failer
	peer    *end
	sent    []transport.Message
	sentAt  []time.Time
	got     int
	slowest time.Duration // of the messages that it got
	err     error
}

func (e *end) send(size int, text bool) {
	data := binary.BigEndian.AppendUint16([]byte{1}, uint16(len(e.sent))&0x7f7f)
	m := transport.Message{Text: text, Data: append(data, bytes.Repeat([]byte{'a'}, size)...)}
	e.sent = append(e.sent, m)
	e.sentAt = append(e.sentAt, time.Now())
	_ = e.Send(m)
}

// poll takes at most that many messages.
func (e *end) poll(most int) {
	e.err = e.Poll(func(m transport.Message) bool {
		if e.got == len(e.peer.sent) {
			e.t.Fatalf("got a message after the last of %d", e.got)
		}
		want := e.peer.sent[e.got]
		if m.Text != want.Text || !bytes.Equal(m.Data, want.Data) {
			e.t.Fatalf("message %d is %.8q, want %.8q", e.got, m.Data, want.Data)
		}
		e.slowest = max(e.slowest, time.Since(e.peer.sentAt[e.got]))
		e.got++
		most--
		return most > 0
	})
}

// A tap counts what the server puts on the network, and lets a test interfere with the client's datagrams.
type tap struct {
	socketBytes, datagramBytes atomic.Int64
	deaf, mute                 atomic.Bool
	dials                      atomic.Int32

	mu        sync.Mutex
	datagrams lane.Datagrams
	offer     lane.Offer
}

type tappedSocket struct {
	transport.Conn
	tap *tap
}

func (s tappedSocket) Send(m transport.Message) error {
	s.tap.socketBytes.Add(int64(len(m.Data)))
	return s.Conn.Send(m)
}

type tappedDatagrams struct {
	lane.Datagrams
	tap *tap
}

func (d tappedDatagrams) Send(data []byte) error {
	if d.tap.mute.Load() {
		return nil
	}
	return d.Datagrams.Send(data)
}

func (d tappedDatagrams) Receive() ([]byte, error) {
	for {
		data, err := d.Datagrams.Receive()
		d.tap.datagramBytes.Add(int64(len(data)))
		if err != nil || !d.tap.deaf.Load() {
			return data, err
		}
	}
}

func (t *tap) latest() (lane.Datagrams, lane.Offer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.datagrams, t.offer
}

type pair struct {
	server, client *end
	link           *netsim.Conn
	tap
}

func connect(t failer, lanes *lane.Server, dial lane.Dialer, link netsim.Options, limits transport.Limits) *pair {
	far, near := transport.Pipe(nil)
	p := &pair{link: netsim.Wrap(near, link)}
	p.server = &end{t: t, Conn: lanes.Wrap(tappedSocket{far, &p.tap}, limits)}
	p.server.Allow()
	p.client = &end{t: t, peer: p.server}
	p.server.peer = p.client
	p.client.Conn = lane.Follow(p.link, "ws://game.example/ws", func(ctx context.Context, offer lane.Offer) (lane.Datagrams, error) {
		p.dials.Add(1)
		datagrams, err := dial(ctx, offer)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.datagrams, p.offer = datagrams, offer
		return tappedDatagrams{datagrams, &p.tap}, err
	})
	return p
}

// open returns a pair whose lane is open, over a round trip of 100 ms.
func open(t failer, limits transport.Limits) *pair {
	t.Helper()
	lanes, dial := lane.InMemory(&lane.Options{Always: true})
	p := connect(t, lanes, dial, netsim.Options{Latency: 50 * time.Millisecond}, limits)
	p.play(time.Second, 20)
	if !p.server.Stats().Open || !p.client.Stats().Open {
		t.Fatalf("the lane did not open")
	}
	return p
}

// step has each end read, send what it is given and flush, half a tick apart.
func (p *pair) step(act func(*end)) {
	for _, e := range []*end{p.server, p.client} {
		e.poll(1 << 30)
		act(e)
		_ = e.Flush()
		time.Sleep(tick / 2)
		synctest.Wait()
	}
}

// play has the server send messages of that size, and the client small ones.
func (p *pair) play(d time.Duration, size int) {
	for range d / tick {
		p.step(func(e *end) {
			if e == p.server {
				e.send(size, false)
			} else {
				e.send(0, false)
			}
		})
	}
}

// settle waits until everything that was sent has arrived.
func (p *pair) settle() {
	for range 30 * 120 {
		if p.server.got == len(p.client.sent) && p.client.got == len(p.server.sent) {
			return
		}
		p.step(func(*end) {})
	}
	p.server.t.Fatalf("the server got %d of %d messages (%v), and the client %d of %d (%v)",
		p.server.got, len(p.client.sent), p.server.err, p.client.got, len(p.server.sent), p.client.err)
}

func (p *pair) close() {
	p.link.Cut()
	p.server.Close("")
	p.client.Close("")
}
