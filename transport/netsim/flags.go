package netsim

import (
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gridtick/gridtick/transport"
)

// Flags adds -lag, -loss, -burst, -duplicate and -reorder to a program's flags, and returns the link that they describe
// once they are parsed. See [Options.Wrapper].
func Flags(set *flag.FlagSet) *Options {
	o := &Options{}
	set.Func("lag", "`duration` to add to every connection's round trip, such as 150ms", func(text string) error {
		roundTrip, err := time.ParseDuration(text)
		if roundTrip < 0 {
			return errors.New("-lag must not be negative")
		}
		o.Latency = roundTrip / 2
		return err
	})
	set.Func("loss", "`percent` of packets to lose, each way", percent("-loss", &o.Loss))
	set.Func("duplicate", "`percent` of datagrams to deliver twice", percent("-duplicate", &o.Duplicate))
	set.Func("reorder", "`percent` of packets to deliver late", percent("-reorder", &o.Reorder))
	set.Func("burst", "how many `packets` in a row -loss loses on average", func(text string) error {
		packets, err := strconv.ParseFloat(text, 64)
		if err != nil || !(packets >= 1 && packets <= 1000) {
			return errors.New("-burst must be from 1 to 1000")
		}
		o.Burst = packets
		return nil
	})
	return o
}

func percent(name string, share *float64) func(string) error {
	return func(text string) error {
		value, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
		if err != nil || !(value >= 0 && value <= 100) {
			return fmt.Errorf("%s must be from 0 to 100", name)
		}
		*share = value / 100
		return nil
	}
}

// Wrapper returns a function for lobby.Options.Wrap that puts each connection on such a link, each with the next seed.
// For a perfect link it returns nil.
func (o Options) Wrapper() func(transport.Conn) transport.Conn {
	if o == (Options{}) {
		return nil
	}
	var wrapped atomic.Uint64
	return func(conn transport.Conn) transport.Conn {
		own := o
		own.Seed += wrapped.Add(1)
		return Wrap(conn, own)
	}
}
