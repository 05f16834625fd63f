package netsim

import (
	"math/rand/v2"
	"time"
)

const (
	// noticeLoss is how long TCP takes, beyond a round trip, to send a lost packet again: the next packet must show the gap.
	noticeLoss = 40 * time.Millisecond
	// maxResends bounds the wait for one packet on a link that loses everything.
	maxResends = 10
	// overtaken is the most that a reordered packet is held back: two ticks of a usual game.
	overtaken = 70 * time.Millisecond
)

// faults decides what happens to the packets that go one way. It draws no random number for a fault that is off.
type faults struct {
	random  *rand.Rand
	inBurst bool
}

func newFaults(seed, stream uint64) faults {
	return faults{random: rand.New(rand.NewPCG(seed, stream))}
}

func (f *faults) happens(chance float64) bool { return chance > 0 && f.random.Float64() < chance }

func (f *faults) upTo(most time.Duration) time.Duration {
	if most <= 0 {
		return 0
	}
	return time.Duration(f.random.Int64N(int64(most)))
}

// lost reports whether the next packet is lost. Bursts begin just often enough for Loss to be the share overall.
func (f *faults) lost(opts *Options) bool {
	switch {
	case opts.Burst <= 1 || opts.Loss <= 0 || opts.Loss >= 1:
		return f.happens(opts.Loss)
	case f.inBurst:
		f.inBurst = f.happens(1 - 1/opts.Burst)
	default:
		f.inBurst = f.happens(opts.Loss / (1 - opts.Loss) / opts.Burst)
	}
	return f.inBurst
}

func (f *faults) heldBack(opts *Options) time.Duration {
	if f.happens(opts.Reorder) {
		return f.upTo(overtaken)
	}
	return 0
}

// tcpDelay is what loss and reordering add to the next packet of a reliable connection.
func (f *faults) tcpDelay(opts *Options) time.Duration {
	delay := f.heldBack(opts)
	for range maxResends {
		if !f.lost(opts) {
			break
		}
		delay += 2*opts.Latency + noticeLoss
	}
	return delay
}

// datagramDelays returns when each copy of the next datagram arrives. There may be none.
func (f *faults) datagramDelays(opts *Options) []time.Duration {
	if opts.BlockDatagrams || f.lost(opts) {
		return nil
	}
	delay := opts.Latency + f.upTo(opts.Jitter) + f.heldBack(opts)
	if f.happens(opts.Duplicate) {
		return []time.Duration{delay, delay + f.upTo(overtaken)}
	}
	return []time.Duration{delay}
}
