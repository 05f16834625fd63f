package lane_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/lane"
	"github.com/gridtick/gridtick/transport/netsim"
)

func anyLink(t *rapid.T) netsim.Options {
	share := rapid.SampledFrom([]float64{0, 0.02, 0.1, 0.3})
	return netsim.Options{
		Latency:        time.Duration(rapid.IntRange(0, 250).Draw(t, "latency")) * time.Millisecond,
		Jitter:         time.Duration(rapid.IntRange(0, 80).Draw(t, "jitter")) * time.Millisecond,
		Loss:           share.Draw(t, "loss"),
		Burst:          float64(rapid.IntRange(1, 6).Draw(t, "burst")),
		Duplicate:      share.Draw(t, "duplicate"),
		Reorder:        share.Draw(t, "reorder"),
		BlockDatagrams: rapid.IntRange(0, 5).Draw(t, "blocked") == 5,
		Seed:           rapid.Uint64().Draw(t, "seed"),
	}
}

func TestEveryMessageArrivesOnceAndInOrderWhateverTheLinkDoes(t *testing.T) {
	sizes := rapid.SampledFrom([]int{0, 0, 5, 20, 300, 1100, 1116, 1117, 3000})
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			p := open(t, transport.Limits{})
			defer p.close()
			for range rapid.IntRange(1, 4).Draw(t, "phases") {
				p.link.Set(anyLink(t))
				p.deaf.Store(rapid.IntRange(0, 7).Draw(t, "deaf") == 7)
				p.mute.Store(rapid.IntRange(0, 7).Draw(t, "mute") == 7)
				for range rapid.IntRange(1, 25).Draw(t, "ticks") {
					p.step(func(e *end) {
						for range rapid.IntRange(0, 3).Draw(t, "messages") {
							e.send(sizes.Draw(t, "size"), rapid.IntRange(0, 9).Draw(t, "text") == 9)
						}
					})
					p.client.poll(1) // a reader may stop anywhere
				}
				if rapid.IntRange(0, 9).Draw(t, "dies") == 9 {
					datagrams, _ := p.latest()
					datagrams.Close()
				}
			}
			p.settle()
		})
	})
}

func TestALostDatagramCostsOneTickAndNothingOnTheSocket(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := open(t, transport.Limits{})
		defer p.close()
		usual := p.client.slowest
		onSocket := p.socketBytes.Load()
		p.deaf.Store(true)
		p.play(tick, 20)
		p.deaf.Store(false)
		p.play(time.Second, 20)
		if p.client.slowest != usual+2*(tick/2) || p.socketBytes.Load() != onSocket {
			t.Errorf("a message took %v against %v, and the socket took %d bytes", p.client.slowest, usual, p.socketBytes.Load()-onSocket)
		}
		if loss := p.client.Stats().Loss; loss < 0.01 || loss > 0.03 || p.server.Stats().Loss != 0 {
			t.Errorf("the loss is %v down and %v up", loss, p.server.Stats().Loss)
		}
	})
}

func TestAMessageWhoseCopiesWereAllLostIsSentAgainAsSoonAsThatShows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := open(t, transport.Limits{})
		defer p.close()
		p.link.Set(netsim.Options{Latency: 10 * time.Millisecond})
		p.play(time.Second, 500)
		p.client.slowest = 0
		onSocket := p.socketBytes.Load()
		p.deaf.Store(true)
		p.play(3*tick, 500)
		p.deaf.Store(false)
		p.play(time.Second, 500)
		if p.client.slowest < 4*tick || p.client.slowest > 5*tick || p.socketBytes.Load() != onSocket {
			t.Errorf("a message took %v, and the socket %d bytes", p.client.slowest, p.socketBytes.Load()-onSocket)
		}
	})
}

func TestALaneThatDiesHoldsNothingUpForHalfASecondAndComesBack(t *testing.T) {
	deaths := map[string]func(p *pair, dead bool){
		"down": func(p *pair, dead bool) { p.deaf.Store(dead) },
		"up":   func(p *pair, dead bool) { p.mute.Store(dead) },
		"both": func(p *pair, dead bool) { p.deaf.Store(dead); p.mute.Store(dead) },
	}
	for name, kill := range deaths {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := open(t, transport.Limits{})
				defer p.close()
				usual := p.client.slowest
				kill(p, true)
				p.play(time.Second, 20)
				if worst := max(p.client.slowest, p.server.slowest); worst > usual+350*time.Millisecond {
					t.Errorf("a message took %v", worst)
				}
				p.client.slowest, p.server.slowest = 0, 0
				p.play(6*time.Second, 20)
				if worst := max(p.client.slowest, p.server.slowest); worst > usual+tick || p.server.Budget() != 0 {
					t.Errorf("on the socket a message took %v, and the budget is %d", worst, p.server.Budget())
				}
				kill(p, false)
				p.play(11*time.Second, 20)
				if !p.client.Stats().Open || p.dials.Load() != 2 {
					t.Errorf("after %d dials: %+v", p.dials.Load(), p.client.Stats())
				}
			})
		})
	}
}

func TestBytesStayBoundedOnAnyLink(t *testing.T) {
	links := map[string]netsim.Options{"clean": {}, "5% loss": {Loss: 0.05}, "30% loss": {Loss: 0.3}, "blocked": {BlockDatagrams: true}}
	for name, link := range links {
		for _, size := range []int{20, 540, 1100} {
			synctest.Test(t, func(t *testing.T) {
				p := open(t, transport.Limits{})
				defer p.close()
				link.Latency = 50 * time.Millisecond
				p.link.Set(link)
				p.socketBytes.Store(0)
				p.datagramBytes.Store(0)
				const ticks = 120
				p.play(ticks*tick, size)
				onLane, onSocket := int(p.datagramBytes.Load()/ticks), int(p.socketBytes.Load()/ticks)
				t.Logf("%s, %d bytes a tick: %d on the lane, %d on the socket", name, size+3, onLane, onSocket)
				if onLane > max(1150, 3*(size+15))+int(link.Loss*1150) || onSocket > size+4 {
					t.Errorf("%s: that is too much", name)
				}
				p.settle()
			})
		}
	}
}

func TestTheLastMessagesAndTheReasonArriveThoughTheLaneLostThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := open(t, transport.Limits{})
		defer p.close()
		p.deaf.Store(true)
		p.play(3*tick, 20)
		p.server.Close("kicked")
		time.Sleep(time.Second)
		p.client.poll(1000)
		if p.client.got != len(p.server.sent) || transport.ReasonOf(p.client.err) != "kicked" {
			t.Errorf("got %d of %d messages, and then %v", p.client.got, len(p.server.sent), p.client.err)
		}
	})
}

func TestAnOwnerThatWaitsIsWokenToRepeatAndToRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := open(t, transport.Limits{})
		defer p.close()
		p.settle()
		p.mute.Store(true)
		p.client.send(1, false)
		_ = p.client.Flush()
		time.Sleep(60 * time.Millisecond)
		p.mute.Store(false)
		began := time.Now()
		for _, e := range []*end{p.client, p.server} {
			_ = transport.Wait(t.Context(), e)
			e.poll(1000)
			_ = e.Flush()
		}
		for p.server.got < len(p.client.sent) {
			_ = transport.Wait(t.Context(), p.server)
			p.server.poll(1000)
			_ = p.server.Flush()
		}
		if took := time.Since(began); took > 110*time.Millisecond {
			t.Errorf("the repeat took %v", took)
		}
	})
}

func TestAMalformedDatagramCostsOnlyItsSendersLane(t *testing.T) {
	bad := map[string][]byte{
		"empty":             {},
		"another type":      {17, 1, 0, 0, 0},
		"ends early":        {36, 1, 0, 0, 0, 8, 1},
		"had too many":      {36, 1, 0, 0xff, 0x7f, 0},
		"heard the unsent":  {36, 1, 0xff, 0x7f, 0, 0},
		"broken text":       {36, 1, 0, 0, 0, 3, 0xff},
		"the lane's own":    {36, 1, 0, 0, 0, 2, 33},
		"an endless number": {36, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1, 0, 0, 0},
	}
	for name, data := range bad {
		synctest.Test(t, func(t *testing.T) {
			lanes, dial := lane.InMemory(&lane.Options{Always: true})
			sender := connect(t, lanes, dial, netsim.Options{}, transport.Limits{})
			other := connect(t, lanes, dial, netsim.Options{}, transport.Limits{})
			defer sender.close()
			defer other.close()
			sender.play(time.Second, 20)
			other.play(time.Second, 20)
			datagrams, _ := sender.latest()
			_ = datagrams.Send(data)
			synctest.Wait()
			sender.play(time.Second, 20)
			sender.settle()
			other.play(time.Second, 20)
			if sender.server.Stats().Open || sender.server.err != nil || !other.server.Stats().Open {
				t.Errorf("%s: the sender has %+v and %v, the other %+v", name, sender.server.Stats(), sender.server.err, other.server.Stats())
			}
		})
	}
}

func TestALaneHasTheSocketsLimits(t *testing.T) {
	cases := []struct {
		limits      transport.Limits
		count, size int
		want        error
	}{
		{transport.Limits{MessagesPerSecond: 40}, 1, 0, nil},
		{transport.Limits{MessagesPerSecond: 40}, 20, 0, transport.RateLimited},
		{transport.Limits{}, 100, 0, transport.RateLimited},
		{transport.Limits{MessagesPerSecond: -1}, 100, 0, nil},
		{transport.Limits{BytesPerSecond: 2000}, 1, 50, nil},
		{transport.Limits{BytesPerSecond: 2000, MaxMessage: 1000}, 1, 500, transport.RateLimited},
		{transport.Limits{BytesPerSecond: 2000}, 1, 600, transport.RateLimited}, // a burst may be as large as MaxMessage
		{transport.Limits{MaxMessage: 100}, 1, 500, transport.TooLarge},
	}
	for _, c := range cases {
		synctest.Test(t, func(t *testing.T) {
			p := open(t, c.limits)
			defer p.close()
			for range 150 {
				p.step(func(e *end) {
					for i := 0; e == p.client && i < c.count; i++ {
						e.send(c.size, false)
					}
				})
			}
			if !errors.Is(p.server.err, c.want) {
				t.Errorf("%+v: got %v", c, p.server.err)
			}
		})
	}
}

func TestALaneAndItsSocketShareOneAllowance(t *testing.T) {
	// In each tick the client sends a message too large for a datagram, and then one that fits. Either alone is allowed.
	cases := []struct {
		limits transport.Limits
		want   error
	}{
		{transport.Limits{MessagesPerSecond: 40}, transport.RateLimited},
		{transport.Limits{MessagesPerSecond: 65}, nil},
		{transport.Limits{BytesPerSecond: 40_000}, transport.RateLimited},
		{transport.Limits{BytesPerSecond: 70_000}, nil},
	}
	for _, c := range cases {
		synctest.Test(t, func(t *testing.T) {
			p := open(t, c.limits)
			defer p.close()
			p.link.Set(netsim.Options{}) // so that the lane has delivered before the socket's next turn
			for range 20 * 30 {
				p.step(func(e *end) {
					if e == p.client {
						e.send(1200, false)
					}
					e.send(1000, false)
				})
			}
			if !errors.Is(p.server.err, c.want) {
				t.Errorf("%+v: got %v", c, p.server.err)
			}
		})
	}
}

func TestALargeMessagePassesATightLimitBesideALane(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := open(t, transport.Limits{BytesPerSecond: 2000})
		defer p.close()
		p.client.send(60_000, false)
		p.settle()
	})
}

func TestAFloodOfRepeatsIsRateLimited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := open(t, transport.Limits{})
		defer p.close()
		datagrams, _ := p.latest()
		old := append([]byte{36, 1, 0, 0, 0, 0xd0, 0x0f}, make([]byte, 1000)...)
		for range 10 * 30 {
			for range 25 {
				_ = datagrams.Send(old)
			}
			p.step(func(*end) {})
		}
		if !errors.Is(p.server.err, transport.RateLimited) {
			t.Errorf("got %v", p.server.err)
		}
	})
}

func TestSkippingMessagesThatNeverCameIsAProtocolError(t *testing.T) {
	lanes, _ := lane.InMemory(nil)
	far, near := transport.Pipe(nil)
	_ = near.Send(transport.Message{Data: []byte{35, 5}})
	_ = near.Flush()
	conn := lanes.Wrap(far, transport.Limits{})
	conn.Allow()
	err := conn.Poll(func(transport.Message) bool { return true })
	if !errors.Is(err, transport.ProtocolError) {
		t.Errorf("got %v", err)
	}
}
