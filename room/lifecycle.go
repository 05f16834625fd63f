package room

import (
	"errors"
	"fmt"
)

// review closes or starts the room if the time has come. It runs whenever the
// room is woken, so whatever changes members or seats signals the room.
func (r *Room) review() {
	if r.closing != "" {
		return
	}
	r.publish(func(l *listing) {
		l.heldUp = r.heldUp()
		r.closeIfUnwanted()
		r.notePresence()
	})
	r.moveIfDraining()
	r.sleepIfEmpty()
	r.unpauseIfAllAreBack()
	r.fillWithBots()
	if r.closing != "" || r.game != nil || !r.startsByItself() {
		return
	}
	err := r.start()
	if errors.Is(err, GameFailed) {
		r.Close(GameFailed)
	}
	r.settle()
}

// closeIfUnwanted needs Manager.mu, so that nobody gets a seat between the
// decision and the unlisting.
func (r *Room) closeIfUnwanted() {
	empty := r.mayEmpty && r.listing.Players == 0 && !r.kind.Persistent
	// Once the room is gone, another node may take a save that it has yet to write.
	r.waitsForSaves = empty && !r.savesAreGivenUp()
	switch {
	case r.listing.closed:
		return
	case r.manager.draining && (r.game == nil || r.kind.Zoned) && !r.mayMove(true): // it has no game that will end
		r.Close(Shutdown)
	case empty && r.listing.hang.letGo:
		r.Close(Hung)
	case empty && !r.waitsForSaves:
		r.Close(Empty)
	default:
		return
	}
	r.withdraw(r.closing)
}

// start takes the room from waiting to playing.
func (r *Room) start() error {
	err := r.markPlaying()
	if err != nil {
		return err
	}
	r.rounds++
	game, err := r.newGame()
	if game == nil || err != nil {
		r.logger.Error("game did not start", "reason", GameFailed, "error", err)
		r.timers = nil
		r.publish(func(l *listing) { l.Playing = false })
		return GameFailed
	}
	r.endWaiting()
	r.noteNewGame(game)
	r.game = game
	r.gameClosed = false
	r.setDue(r.firstTick())
	r.announce(Event{Type: RoomChanged})
	for _, p := range r.members {
		if p.client != nil {
			p.client.disarm()
		}
		r.joinGame(p)
	}
	return nil
}

// markPlaying lists the room as playing, or says why it cannot start yet.
func (r *Room) markPlaying() error {
	seated := r.countPlayers(anybody)
	m := r.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.draining:
		return Draining
	case r.kind.Persistent:
	case m.load.overloaded:
		return Overloaded
	case seated < r.peopleNeeded():
		return fmt.Errorf("%w: the game needs %d players", NotReady, r.kind.MinPlayers)
	case seated < r.listing.Players && !r.kind.LateJoin:
		return fmt.Errorf("%w: a player is still joining", NotReady)
	}
	r.listing.Playing = true
	r.listing.heldUp = false
	return nil
}

func (r *Room) newGame() (game Game, err error) {
	r.patiently(func() { game, err = r.kind.NewGame(r) })
	return game, err
}

// finish ends the game and leaves the room waiting for a rematch.
func (r *Room) finish(result any) {
	for _, p := range r.members {
		r.leaveGame(p, GameOver)
		p.ready = false
		p.played = !p.spectator
	}
	r.patiently(func() { r.closeGame(GameOver) })
	r.noteGameOver()
	r.tick = 0 // now, so that a timer set between games counts from the next start
	r.publish(func(l *listing) {
		l.Playing = false
		l.heldUp = r.heldUp()
	})
	r.lastEnd = Event{Type: GameEnded, Result: result, Number: r.skippedTo + uint64(r.rounds)}
	r.announce(r.lastEnd)
	r.beginWaiting()
	r.signal()
}

func (r *Room) joinGame(p *Player) {
	if r.game == nil || r.closing != "" {
		return
	}
	p.inGame = true
	r.guard(func() { r.game.Join(p) })
	r.pulse.advance()
	if !p.Connected() && r.closing == "" {
		r.dropFromGame(p)
	}
}

func (r *Room) dropFromGame(p *Player) {
	if game, ok := r.game.(Resumer); ok && p.inGame {
		r.guard(func() { game.Drop(p, p.droppedFor) })
		r.pulse.advance()
	}
}

func (r *Room) resumeInGame(p *Player) {
	if game, ok := r.game.(Resumer); ok && p.inGame {
		r.guard(func() { game.Resume(p) })
	}
}

func (r *Room) leaveGame(p *Player, why Reason) {
	if p.inGame {
		p.inGame = false
		r.guard(func() { r.game.Leave(p, why) })
		r.pulse.advance()
	}
}

func (r *Room) closeGame(why Reason) {
	if closer, ok := r.game.(Closer); ok && !r.gameClosed {
		r.gameClosed = true
		r.guard(func() { closer.Close(why) })
	}
	r.game = nil
	r.timers = nil
	r.pulse.due.Store(0)
}
