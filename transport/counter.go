package transport

import (
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// connCounter counts open connections, in all and by address, and refuses those
// past its limits. It is safe for concurrent use.
type connCounter struct {
	maxOpen       int
	maxPerAddress int
	logger        *slog.Logger
	sometimes     rate.Sometimes

	mu        sync.Mutex
	open      int
	byAddress map[netip.Prefix]int
}

func newConnCounter(maxOpen, maxPerAddress int, logger *slog.Logger) *connCounter {
	return &connCounter{
		maxOpen:       limit(maxOpen, 10_000, noLimit),
		maxPerAddress: limit(maxPerAddress, noLimit, noLimit),
		logger:        logger,
		sometimes:     rate.Sometimes{Interval: time.Second},
		byAddress:     map[netip.Prefix]int{},
	}
}

// add returns a function to call once when the connection ends, or nil and the
// HTTP status of the refusal. An unknown address counts only towards the total.
func (c *connCounter) add(ip netip.Addr) (release func(), status int) {
	address := subscriberOf(ip)
	c.mu.Lock()
	switch {
	case c.open >= c.maxOpen:
		status = http.StatusServiceUnavailable
	case address.IsValid() && c.byAddress[address] >= c.maxPerAddress:
		status = http.StatusTooManyRequests
	default:
		c.open++
		c.byAddress[address]++
	}
	c.mu.Unlock()
	if status != 0 {
		c.logRefusal(TooManyConnections, ip, "per_address", status == http.StatusTooManyRequests)
		return nil, status
	}
	return func() { c.remove(address) }, 0
}

func (c *connCounter) remove(address netip.Prefix) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open--
	c.byAddress[address]--
	if c.byAddress[address] == 0 {
		delete(c.byAddress, address)
	}
}

func (c *connCounter) logRefusal(why Reason, ip netip.Addr, key string, value any) {
	c.sometimes.Do(func() {
		c.logger.Warn("connection refused", "reason", string(why), "address", ip, key, value)
	})
}
