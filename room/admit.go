package room

import (
	"context"
	"errors"
	"runtime/debug"
	"time"
)

// admitTimeout ends the slow work for a newcomer while its seat is still reserved.
const admitTimeout = reservationTime - 2*time.Second

// prepare does the slow work that comes before a newcomer's Join, on the client's
// own goroutine. If that refuses the client, it frees the seat and says why.
func (c *Client) prepare(token string) (refusal Reason) {
	m := c.manager
	m.mu.Lock()
	g := m.grants[token]
	isNew := g != nil && g.seat.player == nil
	m.mu.Unlock()
	if !isNew {
		return ""
	}
	r := g.seat.room
	err := r.prepareFor(g.request)
	if err == nil || r.ctx.Err() != nil { // what became of the room is the better reason
		return ""
	}
	why, named := errors.AsType[Reason](err)
	if !named {
		why = NotAdmitted
		m.warn("a player was not admitted", "room", r.id, "reason", why, "error", err)
	}
	m.cancelReservation(token, why)
	return why
}

func (r *Room) prepareFor(req Request) (err error) {
	asks := r.kind.Admit != nil && req.Transfer == nil
	loads := r.saves != nil && !req.Spectator
	if !asks && !loads {
		return nil
	}
	ctx, cancel := context.WithTimeout(r.ctx, admitTimeout)
	defer cancel()
	defer func() {
		v := recover()
		if v != nil {
			r.logger.Error("game code panicked", "reason", GamePanic, "panic", v, "stack", string(debug.Stack()))
			err = GamePanic
		}
	}()
	if asks {
		err = r.kind.Admit(ctx, r.Info(), req)
	}
	if loads && err == nil {
		err = r.saves.Load(ctx, req)
	}
	return err
}

// cancelReservation does nothing for a token that has been used, or is another node's.
func (m *Manager) cancelReservation(token string, why Reason) {
	m.mu.Lock()
	defer m.mu.Unlock()
	g := m.grants[token]
	if g == nil || g.expiry == nil {
		return
	}
	m.revoke(token, why)
	g.seat.freeIfUnheld()
	g.seat.room.signal()
}
