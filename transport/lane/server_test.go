package lane_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/transport"
	"github.com/gridtick/gridtick/transport/lane"
	"github.com/gridtick/gridtick/transport/netsim"
)

func TestALaneOpensOnlyWhenAskedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lanes, dial := lane.InMemory(nil)
		p := connect(t, lanes, dial, netsim.Options{}, transport.Limits{})
		defer p.close()
		p.play(150*tick, 7)
		if lanes.Lanes() != 0 || p.socketBytes.Load() != 150*10+2 {
			t.Fatalf("%d lanes, and %d bytes on the socket", lanes.Lanes(), p.socketBytes.Load())
		}
		p.client.Ask()
		p.play(10*tick, 7)
		if !p.client.Stats().Open || lanes.Lanes() != 1 {
			t.Errorf("%+v with %d lanes", p.client.Stats(), lanes.Lanes())
		}
	})
}

func TestAConnectionWithNoLaneAllocatesNothing(t *testing.T) {
	lanes, _ := lane.InMemory(nil)
	far, near := transport.Pipe(nil)
	conn := lanes.Wrap(far, transport.Limits{})
	conn.Allow()
	m := transport.Message{Data: []byte{2, 0}}
	take := func(transport.Message) bool { return true }
	allocations := testing.AllocsPerRun(100, func() {
		for _, c := range []transport.Conn{conn, near} {
			_, _, _ = c.Poll(take), c.Send(m), c.Flush()
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations a tick", allocations)
	}
}

func TestAServersOwnPauseOpensNoLane(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lanes, dial := lane.InMemory(nil)
		p := connect(t, lanes, dial, netsim.Options{}, transport.Limits{})
		defer p.close()
		p.play(time.Second, 20)
		time.Sleep(200 * time.Millisecond)
		p.client.Ask()
		p.play(3*time.Second, 20)
		if p.dials.Load() != 0 {
			t.Error("the server made an offer")
		}
	})
}

func TestATicketWorksOnceAndForTenSeconds(t *testing.T) {
	for _, wait := range []time.Duration{9 * time.Second, 11 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			lanes, _ := lane.InMemory(&lane.Options{Always: true})
			blocked := func(context.Context, lane.Offer) (lane.Datagrams, error) { return nil, errors.New("blocked") }
			p := connect(t, lanes, blocked, netsim.Options{}, transport.Limits{})
			defer p.close()
			p.play(5*tick, 20)
			_, offer := p.latest()
			time.Sleep(wait)
			if lanes.Redeem("") != nil || lanes.Redeem(offer.Ticket+"A") != nil {
				t.Error("a wrong ticket was taken")
			}
			if taken := lanes.Redeem(offer.Ticket) != nil; taken != (wait < 10*time.Second) {
				t.Errorf("after %v, taken is %v", wait, taken)
			}
			if lanes.Redeem(offer.Ticket) != nil {
				t.Error("it was taken twice")
			}
		})
	}
}

func TestATicketEndsWithItsConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lanes, _ := lane.InMemory(&lane.Options{Always: true})
		blocked := func(context.Context, lane.Offer) (lane.Datagrams, error) { return nil, errors.New("blocked") }
		p := connect(t, lanes, blocked, netsim.Options{}, transport.Limits{})
		p.play(5*tick, 20)
		_, offer := p.latest()
		p.close()
		synctest.Wait()
		if offer.Ticket == "" || lanes.Redeem(offer.Ticket) != nil || lanes.Lanes() != 0 {
			t.Errorf("ticket %q, %d lanes", offer.Ticket, lanes.Lanes())
		}
	})
}

func TestBlockedDatagramsDelayNothingAndAreTriedLessAndLess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lanes, dial := lane.InMemory(&lane.Options{Always: true})
		p := connect(t, lanes, dial, netsim.Options{BlockDatagrams: true}, transport.Limits{})
		defer p.close()
		p.play(80*time.Second, 20)
		if p.dials.Load() != 3 || p.client.slowest > tick || p.server.slowest > tick {
			t.Errorf("%d dials, and messages took %v and %v", p.dials.Load(), p.client.slowest, p.server.slowest)
		}
	})
}

func TestPastTheLimitAClientPlaysOnUntilALaneIsFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		lanes, dial := lane.InMemory(&lane.Options{Always: true, MaxLanes: 1, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		first := connect(t, lanes, dial, netsim.Options{}, transport.Limits{})
		second := connect(t, lanes, dial, netsim.Options{}, transport.Limits{})
		defer second.close()
		first.play(time.Second, 20)
		second.play(3*time.Second, 20)
		if second.client.Stats().Open || strings.Count(log.String(), "no lane is free") != 1 {
			t.Errorf("%+v, and the log has %q", second.client.Stats(), log.String())
		}
		first.close()
		second.play(2*time.Second, 20)
		if !second.client.Stats().Open {
			t.Error("the free lane was not given out")
		}
		_ = lanes.Close()
		second.play(time.Second, 20)
		second.settle()
	})
}

// stuck is a lane whose peer has died: nothing comes, and Send waits.
type stuck chan struct{}

func (s stuck) Send([]byte) error        { <-s; return errors.New("closed") }
func (s stuck) Receive() ([]byte, error) { <-s; return nil, errors.New("closed") }
func (s stuck) Close()                   { close(s) }

func TestDatagramsThatBlockDoNotBlockTheOwner(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lanes, _ := lane.InMemory(&lane.Options{Always: true})
		dial := func(_ context.Context, offer lane.Offer) (lane.Datagrams, error) {
			go lanes.Redeem(offer.Ticket)(make(stuck))
			return make(stuck), nil
		}
		p := connect(t, lanes, dial, netsim.Options{}, transport.Limits{})
		defer p.close()
		began := time.Now()
		p.play(3*time.Second, 1000)
		if took := time.Since(began); took > 3*time.Second || p.server.Budget() == 0 || p.client.slowest > tick {
			t.Errorf("it took %v, with a budget of %d, and a message took %v", took, p.server.Budget(), p.client.slowest)
		}
	})
}
