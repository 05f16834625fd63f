package netsim

import (
	"time"

	"github.com/gridtick/gridtick/transport"
)

// Lag returns a function that adds a round trip to a connection, as a server's -lag flag does
// through lobby.Options.Wrap. With no time to add it returns nil, which wraps nothing.
func Lag(roundTrip time.Duration) func(transport.Conn) transport.Conn {
	if roundTrip <= 0 {
		return nil
	}
	return func(conn transport.Conn) transport.Conn { return Wrap(conn, Options{Latency: roundTrip / 2}) }
}
