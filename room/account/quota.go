package account

import (
	"net/netip"
	"sync"
	"time"
)

// maxAddresses bounds a quota's memory. Past it, further addresses wait for the next minute.
const maxAddresses = 100_000

// A quota counts what each address has taken in the current minute.
type quota struct {
	perMinute int

	mu    sync.Mutex
	began time.Time
	taken map[netip.Prefix]int
}

func (q *quota) take(address netip.Prefix) bool {
	if q.perMinute < 0 {
		return true
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if time.Since(q.began) >= time.Minute {
		q.began = time.Now()
		q.taken = map[netip.Prefix]int{}
	}
	taken, known := q.taken[address]
	if taken >= q.perMinute || !known && len(q.taken) >= maxAddresses {
		return false
	}
	q.taken[address]++
	return true
}
