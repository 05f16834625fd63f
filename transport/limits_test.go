package transport_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/transport"
)

func TestAMessageOverTheLimitEndsTheConnection(t *testing.T) {
	everyPath(t, func(t *testing.T, p path) {
		server, client := p.connect(t, transport.Limits{MaxMessage: 1000})
		largest := strings.Repeat("x", 1000)
		send(t, client, data(largest), data(largest+"x"))
		expect(t, server, largest)
		expectEnd(t, server, transport.TooLarge)
		expectEnd(t, client, p.seen(transport.TooLarge))
	})
}

func TestInvalidTextIsNeverDelivered(t *testing.T) {
	everyPath(t, func(t *testing.T, p path) {
		server, client := p.connect(t, transport.Limits{})
		bad := transport.Message{Text: true, Data: []byte("a\xffb")}
		send(t, server, bad)
		if p.framed {
			expect(t, client, "a\xffb") // the format has only bytes
			return
		}
		expect(t, client, "a\uFFFDb")
		send(t, client, bad)
		expectEnd(t, server, transport.InvalidText)
		expectEnd(t, client, transport.InvalidText)
	})
}

func TestAClientsProseIsNotTakenForAReason(t *testing.T) {
	everyPath(t, func(t *testing.T, p path) {
		for _, text := range []string{"a\n<script>b", strings.Repeat("a", 200)} {
			server, client := p.connect(t, transport.Limits{})
			client.Close(transport.Reason(text))
			expectEnd(t, server, transport.Closed)
		}
	})
}

func TestAFloodIsRateLimited(t *testing.T) {
	everyPath(t, func(t *testing.T, p path) {
		for _, limits := range []transport.Limits{{MessagesPerSecond: 2}, {BytesPerSecond: 100, MaxMessage: 100}} {
			server, client := p.connect(t, limits)
			for range 200 {
				must(t, client.Send(transport.Message{Data: make([]byte, 100)}))
			}
			must(t, client.Flush())
			_, err := receive(t, server, 200, client)
			wantReason(t, err, transport.RateLimited)
			expectEnd(t, client, p.seen(transport.RateLimited))
		}
	})
}

func TestAPeerThatStopsReadingBacksUpAndThenCatchesUp(t *testing.T) {
	everyPath(t, func(t *testing.T, p path) {
		server, client := p.connect(t, transport.Limits{})
		const size = 4 << 10
		sent := 0
		for ; server.Backlog() < 4*size; sent++ {
			if sent*size > 1<<20 {
				t.Fatal("a megabyte went unread with no backlog")
			}
			send(t, server, transport.Message{Data: make([]byte, size)})
			if p.fakeClock {
				time.Sleep(10 * time.Millisecond)
			}
		}
		_, err := receive(t, client, sent, server)
		must(t, err)
		if server.Backlog() != 0 {
			t.Fatalf("backlog is %d after all was read", server.Backlog())
		}
	})
}

func TestAPeerThatNeverReadsIsASlowConsumer(t *testing.T) {
	everyPath(t, func(t *testing.T, p path) {
		server, client := p.connect(t, transport.Limits{MaxBacklog: 64 << 10, CloseTimeout: patience})
		var err error
		for sent := 0; err == nil; sent++ {
			if sent > 2000 {
				t.Fatal("the queue has no limit")
			}
			if err = server.Send(transport.Message{Data: make([]byte, 1000)}); err == nil {
				err = server.Flush()
			}
		}
		wantReason(t, err, transport.SlowConsumer)
		_, err = receive(t, client, -1)
		wantReason(t, err, p.seen(transport.SlowConsumer))
	})
}

func TestOneLargeMessageMayWaitBesideTheBacklog(t *testing.T) {
	const maxBacklog = 64 << 10
	everyPath(t, func(t *testing.T, p path) {
		server, client := p.connect(t, transport.Limits{MaxBacklog: maxBacklog})
		for _, size := range []int{4 * maxBacklog, maxBacklog - 100} {
			small := transport.Message{Data: make([]byte, 1000)}
			send(t, server, small, transport.Message{Data: make([]byte, size)}, small)
			_, err := receive(t, client, 3, server)
			must(t, err)
		}

		large := transport.Message{Data: make([]byte, 2*maxBacklog)}
		must(t, server.Send(large))
		wantReason(t, server.Send(large), transport.SlowConsumer)
	})
}

func TestDefaultRatesLetEagerAndStalledClientsThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, client := site{memory: true}.pair(t, transport.Limits{})
		input := transport.Message{Text: true, Data: []byte(strings.Repeat("x", 130))}
		sent, received := 0, 0
		for tick := range 12 * 30 {
			for range 20 {
				must(t, client.Send(input))
				sent++
			}
			if stalled := tick >= 5*30 && tick < 8*30; !stalled {
				must(t, client.Flush())
			}
			time.Sleep(time.Second / 30)
			must(t, server.Poll(func(transport.Message) bool { received++; return true }))
		}
		if received != sent {
			t.Fatalf("received %d of %d", received, sent)
		}
	})
}

func TestServersLimitRatesByDefaultAndNegativeLiftsALimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for perSecond, want := range map[int]transport.Reason{0: transport.RateLimited, -1: ""} {
			server, client := site{memory: true}.pair(t, transport.Limits{MessagesPerSecond: perSecond})
			send(t, client, make([]transport.Message, 4001)...)
			_, err := receive(t, server, 4001, client)
			wantReason(t, err, want)
		}
	})
}
