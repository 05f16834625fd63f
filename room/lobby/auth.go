package lobby

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/transport"
)

// These repeat the defaults of transport.Options, whose limits begin only after the hook.
const (
	defaultAuthTimeout = 10 * time.Second
	defaultMaxAuths    = 10_000
)

// authenticator runs Options.Auth within limits, so that a stalled database
// cannot use up the server's sockets and goroutines.
type authenticator struct {
	options *Options
	running atomic.Int64
}

// check returns who r is from, or else the refusal and its cause for the log.
func (a *authenticator) check(r *http.Request) (identity room.Identity, refusal room.Reason, cause error) {
	most := int64(cmp.Or(a.options.Transport.MaxConnections, defaultMaxAuths))
	running := a.running.Add(1)
	if running > most && most > 0 {
		a.running.Add(-1)
		return room.Identity{}, transport.TooManyConnections, fmt.Errorf("%d calls of Auth have not returned", most)
	}
	ctx := r.Context()
	if limit := cmp.Or(a.options.Transport.HandshakeTimeout, defaultAuthTimeout); limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer from Auth within %v", limit))
		defer cancel()
	}
	answer := make(chan authAnswer, 1)
	go a.call(r.Clone(ctx), answer) // a copy, because the hook may outlive the request

	select {
	case got := <-answer:
		if got.err == nil {
			return got.identity, "", nil
		}
		// Only a real no is final: after a timeout a client tries again, and keeps its seat.
		if ctx.Err() == nil && !errors.Is(got.err, context.DeadlineExceeded) {
			return room.Identity{}, Unauthorized, got.err
		}
		cause = got.err
	case <-ctx.Done():
		cause = context.Cause(ctx)
	}
	if r.Context().Err() != nil {
		return room.Identity{}, transport.Lost, cause
	}
	return room.Identity{}, transport.Timeout, cause
}

type authAnswer struct {
	identity room.Identity
	err      error
}

func (a *authenticator) call(r *http.Request, answer chan<- authAnswer) {
	defer a.running.Add(-1)
	defer func() {
		if v := recover(); v != nil {
			answer <- authAnswer{err: fmt.Errorf("panic in Auth: %v\n%s", v, debug.Stack())}
		}
	}()
	identity, err := a.options.Auth(r)
	answer <- authAnswer{identity, err}
}

// refusalStatus tells a plain client whether to try again.
func refusalStatus(why room.Reason) int {
	if why == transport.Timeout || why == transport.TooManyConnections {
		return http.StatusServiceUnavailable
	}
	return http.StatusUnauthorized
}
