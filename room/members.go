package room

import (
	"cmp"
	"slices"
	"strconv"
	"time"
)

// admit seats a client that has come with a seat token. The room owns c from here on.
func (r *Room) admit(c *Client, token string) {
	p, resumed, next := r.redeem(c, token)
	if p == nil {
		r.turnAway(c, token)
		return
	}
	if !resumed && !p.spectator {
		r.makeWay()
	}
	r.connect(p, c)
	if c.from != nil {
		r.noteArrival(p, c)
	}
	if !resumed {
		r.addMember(p)
	}
	hostChanged := r.chooseHost()
	c.notify(Event{Type: Entered, Player: p, Token: next, Number: r.lastEnd.Number})
	r.tellOfDrainIfStaying(c)

	if resumed {
		r.repeatNews(c, p)
		r.announceToOthers(Event{Type: MemberResumed, Player: p})
		r.resumeInGame(p)
		return
	}
	r.announceToOthers(Event{Type: MemberJoined, Player: p})
	if hostChanged {
		r.announceToOthers(Event{Type: RoomChanged, Player: p})
	}
	r.joinGame(p)
}

func (r *Room) turnAway(c *Client, token string) {
	r.released = append(r.released, c)
	switch {
	case c.entering != "": // it tries again
	case r.keeper != nil && r.keeper.ending.goesOn():
		c.refuse(token, Unavailable)
	case r.closing != "":
		c.refuse(token, NotFound)
	default:
		c.refuse(token, BadToken)
	}
}

// connect makes c the player's connection, in place of any other.
func (r *Room) connect(p *Player, c *Client) {
	if old := p.client; old != nil {
		old.player = nil
		old.end(Replaced, "room", r.id, "player", p.id)
	}
	p.expiry.stop()
	p.client = c
	p.protocol = c.conn.Protocol()
	p.confirmed = false
	p.awaited = false
	c.sit(p)
}

func (r *Room) addMember(p *Player) {
	r.members = append(r.members, p)
	r.saveSoon()
	p.chatBefore = r.chatCount()
	p.endBefore = r.lastEnd.Number
	if p.spectator {
		return
	}
	r.addPlayer()
	// Asking for a quick match is agreeing to play, as it is before a room's first game.
	awaitsRematch := r.kind.AutoStart && r.rounds > 0 && r.game == nil
	p.ready = awaitsRematch && p.request.QuickMatch
}

func (r *Room) addPlayer() {
	r.mayEmpty = true
	r.resetReadyAlarm() // a newcomer gets the whole time
}

// repeatNews cannot know what went down with the old connection, so it sends
// all that is kept from the member's time, and the client goes by the numbers.
func (r *Room) repeatNews(c *Client, p *Player) {
	if !p.resumable {
		return
	}
	for _, line := range r.chat {
		if line.Number > p.chatBefore {
			c.notify(line)
		}
	}
	if r.lastEnd.Number > p.endBefore {
		c.notify(r.lastEnd)
	}
}

// redeem spends a seat token. It returns the seat's player, which is nil if the
// token is no good, and the token for the next resume.
func (r *Room) redeem(c *Client, token string) (p *Player, resumed bool, next string) {
	m := r.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	g := m.grants[token]
	if g == nil || r.closing != "" {
		return nil, false, ""
	}
	s := g.seat
	if token == s.previous && s.player.Connected() && time.Since(s.renewed) < confirmTime {
		return nil, false, ""
	}
	if c.from != nil && g.expiry == nil { // the client has given this connection up, and come by another
		return nil, false, ""
	}
	p = s.player
	resumed = p != nil
	if !resumed {
		p = r.newPlayer(s, g.request)
		joined := !p.hasSave() || r.saves.Join(p)
		if !joined {
			c.entering = token
			return nil, false, ""
		}
	}
	s.player = p
	p.request = g.request

	m.revoke(token, Replaced)
	s.revokeResume(Replaced)
	p.resumable = g.request.Resumable && r.kind.ResumeWindow > 0
	if p.resumable {
		s.renew(token, g.request)
	}
	return p, resumed, s.token
}

func (r *Room) newPlayer(s *seat, req Request) *Player {
	count := r.manager.counters.players.Add(1)
	number := strconv.FormatUint(count, 10)
	id := "p" + number
	if r.keeper != nil {
		id += "-" + r.manager.mark // it may meet the players of other processes
	}
	return &Player{
		room:      r,
		seat:      s,
		id:        id,
		name:      cmp.Or(cleanName(req.Identity.Name), cleanName(req.Name), "Player "+number),
		identity:  req.Identity,
		spectator: s.spectator,
	}
}

// confirm retires the previous token, now that the client has shown that its
// new connection works.
func (r *Room) confirm(p *Player) {
	p.confirmed = true
	r.publish(func(*listing) {
		r.manager.revoke(p.seat.previous, Replaced)
		p.seat.previous = ""
	})
}

// chooseHost gives a room with no host its first player who is a person.
func (r *Room) chooseHost() (changed bool) {
	if r.host != nil && !r.host.gone {
		return false
	}
	old := r.host
	r.host = nil
	name := ""
	if i := slices.IndexFunc(r.members, func(p *Player) bool { return !p.spectator && !p.bot }); i >= 0 {
		r.host = r.members[i]
		name = r.host.name
	}
	r.publish(func(l *listing) { l.HostName = name })
	return r.host != old
}

// disconnect handles the end of a member's connection.
func (r *Room) disconnect(c *Client, err error) {
	p := c.player
	why, resumable := c.whyEnded(err)
	p.client = nil
	c.player = nil
	c.end(why, "room", r.id, "player", p.id)
	if !resumable || !p.resumable {
		r.remove(p, why)
		return
	}
	r.drop(p, why)
}

// drop keeps the seat of a member who has no connection, for a while.
func (r *Room) drop(p *Player, why Reason) {
	p.droppedFor = why
	p.expiry = r.setAlarm(r.kind.ResumeWindow, func() { r.remove(p, ResumeExpired) })
	r.announce(Event{Type: MemberDropped, Player: p, Reason: why})
	r.dropFromGame(p)
	r.signal()
}

// remove ends a membership.
func (r *Room) remove(p *Player, why Reason) {
	if p.gone {
		return
	}
	r.saveSoon()
	r.leaver = p
	r.leaveGame(p, why)
	r.leaver = nil
	r.publish(func(l *listing) {
		if p.bot {
			r.forgetBot(why)
		}
		p.seat.vacate(why)
		if why == Kicked {
			l.ban(p.request)
			p.seat.cancel(why)
		}
		r.closeIfUnwanted() // at once, so that the leaver's own list is right
	})
	r.members = slices.DeleteFunc(slices.Clone(r.members), func(other *Player) bool { return other == p })
	p.gone = true
	hostChanged := r.chooseHost() // first, so that the leaver's list names the new host
	r.unseat(p, why)
	r.announce(Event{Type: MemberLeft, Player: p, Reason: why})
	if hostChanged {
		r.announce(Event{Type: RoomChanged})
	}
	r.signal()
}

// unseat parts a member from its connection, which goes back to being in no room.
func (r *Room) unseat(p *Player, why Reason) {
	p.gone = true
	p.expiry.stop()
	r.leaveSave(p)
	r.logger.Debug("player left", "player", p.id, "reason", why)
	c := p.client
	if c == nil {
		return
	}
	p.client = nil
	c.player = nil
	r.released = append(r.released, c)
	if p.destination.token != "" {
		c.follow(p)
		return
	}
	c.notify(Event{Type: Exited, Player: p, Reason: why})
}
