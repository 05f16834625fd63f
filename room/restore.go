package room

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/gridtick/gridtick/transport"
)

const (
	// restoreWait is the longest that a restored game waits for its players.
	// Clients try at least every 3 s.
	restoreWait = 4 * time.Second
	// probationSeconds is for how long after a restore a panic is blamed on the checkpoint.
	probationSeconds = 5
	// lostNumbers is more than the chat lines, or the games, that a crash can lose.
	lostNumbers = 1_000_000
)

// Restoring reports whether the game that [Kind.NewGame] is making will be given
// a checkpoint. It lets that function skip what must happen only once a game.
func (r *Room) Restoring() bool { return r.keeper != nil && r.keeper.restored != nil }

// reopen lists a room whose record this node has just taken, and starts its
// goroutine. The channel gets the outcome of loading the game.
func (m *Manager) reopen(s *storage, found stored, from checkpoint) (*Room, <-chan error) {
	saved := from.room
	restored := make(chan error, 1)
	m.mu.Lock()
	defer m.mu.Unlock()
	r := newRoom(m, found.header.Room, from.kind, saved.Properties, saved.Private)
	r.keeper = &keeper{
		writer:     newWriter(r, s, found.header),
		secret:     saved.Secret,
		header:     found.header,
		taken:      m.now(),
		lastHeader: found.header,
		lastBody:   found.body,
		lastTick:   saved.Tick,
		restored:   restored,
	}
	r.keeper.writer.begin(found)
	r.restoreRoom(saved)
	if r.RolledBack() {
		r.skipNumbers()
	}
	r.enqueueAlways(func() { r.restoreGame(from) })
	if m.ctx.Err() != nil {
		r.enqueue(r.shutDown)
	}
	m.launch(r, 0)
	return r, restored
}

// restoreRoom runs before the room's goroutine does, with Manager.mu.
func (r *Room) restoreRoom(saved *savedRoom) {
	l := &r.listing
	l.restored = r.kind.Persistent
	l.Playing = saved.Playing
	l.presence.used = briefUse // it is no room of a flood
	r.rounds = saved.Rounds
	r.skippedTo = saved.SkippedTo
	r.botsWanted = max(0, r.kind.Bots-saved.BotsPutOut)
	if saved.LastEnded > 0 {
		r.lastEnd = Event{Type: GameEnded, Number: saved.LastEnded}
	}
	if len(saved.LastResult) > 0 {
		r.lastEnd.Result = saved.LastResult
	}
	for _, member := range saved.Members {
		p := r.restoreMember(member)
		r.members = append(r.members, p)
		if p.id == saved.Host {
			r.host = p
			l.HostName = p.name
		}
	}
	for _, reservation := range saved.Reservations {
		req := reservation.Request.restore(r.id)
		s := l.byIdentity[req.Identity.ID]
		if s == nil {
			s = r.addSeat(req)
		}
		s.reserveAs(reservation.Token, req)
	}
	for _, f := range saved.Forwards {
		r.addForward(f)
	}
	for _, b := range saved.Bans {
		l.banned[ban{b.Identity, b.BrowserKey}] = true
	}
	for _, line := range saved.Chat {
		speaker := &Player{room: r, id: line.Player, name: line.Name, gone: true}
		if i := slices.IndexFunc(r.members, func(p *Player) bool { return p.id == line.Player }); i >= 0 {
			speaker = r.members[i]
		}
		r.chat = append(r.chat, Event{Type: Chatted, Player: speaker, Text: line.Text, Number: line.Number})
	}
}

// skipNumbers passes over the chat lines and game ends that the checkpoint may lack,
// because a client ignores a number that it has seen. Tries sets this life's numbers
// apart from those of an earlier one that began from the same checkpoint.
func (r *Room) skipNumbers() {
	r.skippedTo = r.chatCount() + lostNumbers*uint64(r.keeper.header.Tries)
}

func (r *Room) restoreMember(saved savedMember) *Player {
	req := saved.Request.restore(r.id)
	p := &Player{
		room: r, id: saved.ID, name: saved.Name, identity: req.Identity, request: req, protocol: saved.Protocol,
		chatBefore: saved.ChatBefore, endBefore: saved.EndBefore, spectator: req.Spectator, bot: saved.Bot,
		ready: saved.Ready, played: saved.Played,
		resumable:  saved.Generation > 0,
		droppedFor: cmp.Or(saved.DroppedFor, transport.Lost),
	}
	if p.bot {
		p.seat = &seat{room: r}
		r.listing.Bots++
		return p
	}
	p.seat = r.addSeat(req)
	p.seat.player = p
	if p.resumable {
		p.awaited = saved.DroppedFor == "" && !p.spectator
		p.seat.restoreTokens(saved.Generation, saved.Previous, req)
		p.expiry = r.setAlarm(r.kind.ResumeWindow, func() { r.remove(p, ResumeExpired) })
	}
	return p
}

// restoreGame is the first work of a restored room's goroutine.
func (r *Room) restoreGame(from checkpoint) {
	k := r.keeper
	err := r.restoreSaves(from.room.Saves)
	if from.room.Playing && err == nil {
		err = r.loadGame(from)
	}
	if err != nil {
		r.logger.Error("a checkpoint is set aside", "reason", BadCheckpoint, "error", err)
		k.ending = faulty
		r.closing = BadCheckpoint
		return
	}
	k.restored <- nil
	k.restored = nil
	for _, p := range r.members {
		if !p.Connected() && r.closing == "" {
			r.dropFromGame(p)
		}
	}
	r.removeThoseWhoCannotResume(Restarted)
	if r.game != nil {
		r.pause = r.setAlarm(restoreWait, r.unpause)
	}
}

func (r *Room) loadGame(from checkpoint) error {
	r.tick = from.room.Tick
	r.keeper.probation = r.tick + probationSeconds*uint64(r.kind.TickRate)
	game, err := r.newGame()
	if game == nil || err != nil {
		return cmp.Or[error](err, cmp.Or(r.closing, GameFailed))
	}
	r.game = game
	r.noteNewGame(game)
	saver, ok := game.(Saver)
	if !ok {
		return errors.New("this program's game is no Saver")
	}
	r.restoreTimers(from.room.Timers)
	timers := r.countTimers()
	err = GamePanic // unless Load returns
	r.patiently(func() { err = saver.Load(from.game) })
	if err != nil {
		return err
	}
	if missing := from.room.OtherTimers - (r.countTimers() - timers); missing > 0 {
		r.logger.Warn("timers were waiting that the restored game has not set again", "timers", missing)
	}
	r.endWaiting()
	for _, p := range r.members {
		p.inGame = true
	}
	return nil
}

// ticking is false while the room waits for a game, or a restored game for its players.
func (r *Room) ticking() bool { return r.game != nil && r.pause == nil }

func (r *Room) unpauseIfAllAreBack() {
	if r.pause != nil && !slices.ContainsFunc(r.members, func(p *Player) bool { return p.awaited }) {
		r.unpause()
	}
}

func (r *Room) unpause() {
	r.pause.stop()
	r.pause = nil
	due := r.firstTick()
	if !r.RolledBack() {
		due -= r.period() // a hand-off is short enough for the wait for the beat to be felt
	}
	r.setDue(due)
	for _, p := range r.members {
		p.awaited = false
		if p.client != nil {
			p.client.disarm()
		}
	}
}
