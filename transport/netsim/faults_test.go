package netsim

import (
	"flag"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/transport"
)

func TestDatagramsAreLostRepeatedAndLateAsOftenAsAsked(t *testing.T) {
	const packets = 200_000
	for _, burst := range []float64{0, 4} {
		opts := &Options{Latency: time.Second, Loss: 0.05, Burst: burst, Duplicate: 0.1, Reorder: 0.2}
		f := newFaults(1, 0)
		var lost, bursts, twice, late float64
		wasLost := false
		for range packets {
			delays := f.datagramDelays(opts)
			switch {
			case len(delays) == 0 && !wasLost:
				bursts++
				lost++
			case len(delays) == 0:
				lost++
			case delays[0] > opts.Latency:
				late++
			}
			twice += float64(len(delays) / 2)
			wasLost = len(delays) == 0
		}
		got := []float64{lost / packets, lost / bursts, twice / (packets - lost), late / (packets - lost)}
		for i, want := range []float64{0.05, max(burst, 1/0.95), 0.1, 0.2} {
			if math.Abs(got[i]/want-1) > 0.05 {
				t.Errorf("with bursts of %v: loss, burst, duplicates and late ones are %.3f", burst, got)
			}
		}
	}
}

// delaysOverLoss sends two messages in each of 300 ticks, and returns how long each took.
func delaysOverLoss(t *testing.T, seed uint64) (delays []time.Duration) {
	synctest.Test(t, func(t *testing.T) {
		far, near := transport.Pipe(nil)
		link := Wrap(near, Options{Latency: 50 * time.Millisecond, Loss: 0.02, Duplicate: 0.5, Seed: seed})
		defer link.Cut()
		var sentAt []time.Time
		for step := range 1000 {
			if step%3 == 0 && step < 900 {
				for range 2 {
					_ = link.Send(transport.Message{Data: []byte{byte(len(sentAt))}})
					sentAt = append(sentAt, time.Now())
				}
				_ = link.Flush()
			}
			time.Sleep(10 * time.Millisecond)
			synctest.Wait()
			_ = far.Poll(func(m transport.Message) bool {
				if m.Data[0] != byte(len(delays)) {
					t.Fatalf("message %d came in place of %d", m.Data[0], len(delays))
				}
				delays = append(delays, time.Since(sentAt[len(delays)]))
				return true
			})
		}
	})
	return delays
}

func TestOnTheConnectionALossIsAStallAndTheSeedRepeatsIt(t *testing.T) {
	delays := delaysOverLoss(t, 1)
	first := slices.IndexFunc(delays, func(d time.Duration) bool { return d != 50*time.Millisecond })
	if len(delays) != 600 || first < 0 {
		t.Fatalf("%d messages came, and the first late one is %d", len(delays), first)
	}
	for i, want := range []int{190, 190, 160, 160, 130, 130} {
		if delays[first+i] != time.Duration(want)*time.Millisecond {
			t.Fatalf("after a loss, messages took %v", delays[first:first+6])
		}
	}
	if !slices.Equal(delays, delaysOverLoss(t, 1)) || slices.Equal(delays, delaysOverLoss(t, 2)) {
		t.Error("the seed does not decide the losses")
	}
}

func TestFlagsDescribeALinkOrNameWhatIsWrong(t *testing.T) {
	parse := func(line string) (*Options, error) {
		set := flag.NewFlagSet("", flag.ContinueOnError)
		set.SetOutput(io.Discard)
		link := Flags(set)
		return link, set.Parse(strings.Fields(line))
	}
	link, err := parse("-lag 100ms -loss 2% -burst 3 -duplicate 1 -reorder 50")
	if want := (Options{Latency: 50 * time.Millisecond, Loss: 0.02, Burst: 3, Duplicate: 0.01, Reorder: 0.5}); err != nil || *link != want {
		t.Errorf("got %+v, %v", link, err)
	}
	if perfect, _ := parse("-lag 0 -loss 0"); perfect.Wrapper() != nil || link.Wrapper() == nil {
		t.Error("only a perfect link needs no wrapper")
	}
	for _, line := range []string{"-lag -1s", "-lag 100", "-loss 101", "-loss NaN", "-reorder -1", "-duplicate x", "-burst 0"} {
		if _, err := parse(line); err == nil || !strings.Contains(err.Error(), strings.Fields(line)[0]) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
