package room

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gridtick/gridtick/transport"
)

// MovingDirectory is a [Directory] that finds other nodes for the rooms of one that stops.
type MovingDirectory interface {
	// Move is called on a goroutine of its own for each room that Drain or Shutdown
	// hands off, and they wait for it. The room plays on until release is called.
	//
	// That takes a last checkpoint after the next tick, cuts the members off, and
	// returns once the record has no owner and the room is unlisted. After an error
	// a draining room goes on here, and Move is called again later.
	Move(ctx context.Context, roomID string, release func() error)
	// Recall is called before Manager.Create makes a persistent room. It adopts such a
	// world if the store or another node has one to spare; see [Manager.SpareWorld].
	// Otherwise a node that creates its world at the start would add one at each restart.
	Recall(ctx context.Context, world Request)
}

// redirector is a MovingDirectory whose Locate holds its answer until a move is over.
// So the members of the room may ask at this node's URL at once.
type redirector interface{ PublicURL() string }

// moveRetry is the pause after a move that failed.
const moveRetry = time.Second

// Sleep closes the room with [Moved] and leaves its checkpoint in the store, after
// the current callback returns. [Manager.Restore] passes it over, and
// [Manager.Adopt] brings it back as it was. A room that cannot be saved closes
// with [Empty]. If the store fails, the room stays open.
func (r *Room) Sleep() {
	r.later(func() {
		if r.keeper == nil || !r.mayMoveNow(true) {
			r.Close(Empty)
			return
		}
		_ = r.depart(asleep) // it is logged
	})
}

// mayMove runs on the room's goroutine, with Manager.mu.
func (r *Room) mayMove(evenIfStoreFails bool) bool {
	k := r.keeper
	if k == nil || k.saveError != nil || r.whyNotKept() != nil {
		return false
	}
	return evenIfStoreFails || !k.writer.isFailing()
}

func (r *Room) mayMoveNow(evenIfStoreFails bool) (may bool) {
	r.publish(func(*listing) { may = r.mayMove(evenIfStoreFails) })
	return may
}

// moveIfDraining lets a game go on for its plain clients, who cannot resume, unless it never ends.
func (r *Room) moveIfDraining() {
	if r.keeper == nil || r.keeper.moving || r.closing != "" || !isClosed(r.manager.drainBegan) {
		return
	}
	mayEnd := r.game != nil && !r.kind.Persistent
	if mayEnd && slices.ContainsFunc(r.members, (*Player).cannotResume) {
		return
	}
	if r.ticking() && r.keeper.writer.isTooSlow() {
		return // each try would stop the game and cut its players off, in vain
	}
	if r.mayMoveNow(false) {
		r.beginMove()
	}
}

// shutDown is a room's part of Manager.Shutdown.
func (r *Room) shutDown() {
	if !r.mayMoveNow(true) {
		r.Close(Shutdown)
	} else if !r.keeper.moving {
		r.beginMove()
	}
}

func (r *Room) beginMove() {
	m := r.manager
	r.keeper.moving = true
	unhold := m.Hold()
	go func() {
		defer unhold()
		if mover, moves := m.Directory().(MovingDirectory); moves {
			mover.Move(r.keeper.writer.storage.ctx, r.id, r.release)
		} else {
			_ = r.release() // it is logged
		}
		select {
		case <-r.ctx.Done():
		case <-time.After(moveRetry):
			r.enqueue(r.endMove)
		case <-m.ctx.Done():
			r.enqueue(r.endMove)
		}
	}()
}

// endMove is for a room that is still here. At a shutdown it has one more try.
func (r *Room) endMove() {
	r.keeper.moving = false
	if r.manager.ctx.Err() != nil {
		_ = r.depart(handedOff) // it is logged
		r.Close(Shutdown)
	}
}

// release runs on any goroutine but the room's.
func (r *Room) release() error {
	outcome := make(chan error, 1)
	r.enqueue(func() { r.keeper.departure = outcome })
	select {
	case err := <-outcome:
		return err
	case <-r.ctx.Done():
	}
	select {
	case err := <-outcome:
		return err
	default:
		return NotFound
	}
}

// departIfAsked runs straight after a tick, which makes the players' gap shortest.
func (r *Room) departIfAsked() {
	if r.keeper == nil || r.keeper.departure == nil {
		return
	}
	outcome := r.keeper.departure
	r.keeper.departure = nil
	outcome <- r.depart(handedOff)
}

// depart stops the room with a last checkpoint. After an error it goes on.
func (r *Room) depart(e ending) error {
	k := r.keeper
	game, err := r.saveLastGame()
	if err != nil {
		return err
	}
	saved := r.saveRoom()
	r.publish(func(l *listing) {
		r.saveSeats(saved)
		l.departing = true
	})
	// The write fits in the time that a client takes to come back.
	r.hurryMembers()
	cut := r.cutMembersOff()

	last := k.header
	last.Owner = ""
	last.Asleep = e == asleep
	last.Tries = 0
	durable := r.writeAndWait(change{value: encodeRecord(last, encodeBody(saved, game))})
	if durable || r.manager.ctx.Err() != nil {
		r.stop(e)
		r.publish(func(*listing) { r.withdraw(Moved) })
	} else {
		r.stay(cut)
	}
	if !durable {
		return fmt.Errorf("%w: the last checkpoint was not written", Unavailable)
	}
	return nil
}

// saveLastGame first removes those who cannot resume, unless the game cannot be saved anyway.
func (r *Room) saveLastGame() (game []byte, err error) {
	r.publish(func(*listing) { err = r.whyNotKept() })
	if err == nil {
		game, err = r.saveGame()
	}
	switch {
	case r.closing != "":
		return nil, r.closing
	case err == nil && slices.ContainsFunc(r.members, (*Player).cannotResume):
		r.removeThoseWhoCannotResume(Shutdown)
		return r.saveLastGame()
	}
	return game, err
}

// stay takes back a departure. If its write has happened after all and another
// node has come, the next one fails.
func (r *Room) stay(cut []*Player) {
	k := r.keeper
	r.publish(func(l *listing) { l.departing = false })
	for _, p := range cut {
		r.drop(p, transport.Lost)
	}
	k.lastHeader = header{}
	r.takeCheckpoint()
}

func (p *Player) cannotResume() bool { return !p.resumable && !p.bot }

func (r *Room) removeThoseWhoCannotResume(why Reason) {
	for _, p := range r.members {
		if p.cannotResume() {
			r.remove(p, why)
		}
	}
	r.settle()
}

// hurryMembers spares the members of a moving room the pause before their first attempt
// to resume, by transferring each to its own seat. A released client ignores that.
func (r *Room) hurryMembers() {
	m := r.manager
	node, redirects := m.Directory().(redirector)
	if !redirects || !r.keeper.moving || m.ctx.Err() != nil {
		return
	}
	for _, p := range r.members {
		var token string
		r.publish(func(*listing) { token = p.seat.token })
		if p.client != nil && token != "" {
			p.client.notify(Event{Type: SentOn, Player: p, Token: token, Text: node.PublicURL()})
		}
	}
}

// cutMembersOff ends the connections as a broken link would, since that is what
// makes a client resume. The game is not told.
func (r *Room) cutMembersOff() (cut []*Player) {
	for _, p := range r.members {
		c := p.client
		if c == nil {
			continue
		}
		why := transport.Lost
		if !p.resumable {
			why = r.closing
		}
		p.client = nil
		c.player = nil
		c.end(why, "room", r.id, "player", p.id)
		cut = append(cut, p)
	}
	return cut
}

// reasonForRoamer is what Shutdown tells a client that is in no room. One with a
// protocol may be on its way back to its seat, and must go on trying.
func (m *Manager) reasonForRoamer(c *Client) Reason {
	s := m.storage.Load()
	if s == nil || c.conn.Protocol() == "" {
		return Shutdown
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.roomsMoved {
		return transport.Lost
	}
	for _, r := range m.rooms {
		if r.keeper != nil && r.keeper.writer.latestValue() != nil && s.keeps(r.kind) {
			return transport.Lost
		}
	}
	return Shutdown
}
