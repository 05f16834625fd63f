package room

import (
	"cmp"
	"slices"
	"strconv"
)

// A bot is a member with no connection, and with a seat that the listing does
// not count. So to joins, quick matches and other nodes its seat is free, and a
// room that has only bots is empty.

// Bot reports whether the server plays this member. A bot is always ready and
// connected, and is never host. What is sent to it is dropped.
func (p *Player) Bot() bool { return p.bot }

// AddBot seats a bot, or returns [Full]. An empty name gets a default. A running
// game sees it join after the current callback returns, also without
// [Kind.LateJoin]. It stays for later games, until it is removed or a person
// needs its seat. Package match asks the game for its inputs.
func (r *Room) AddBot(name string) (*Player, error) {
	if r.closing != "" {
		return nil, NotFound
	}
	if r.emptySeats() <= 0 {
		return nil, Full
	}
	p := r.newPlayer(&seat{room: r}, Request{Name: cmp.Or(cleanName(name), r.freeBotName())})
	r.addBot(p)
	r.announce(Event{Type: MemberJoined, Player: p})
	r.later(func() {
		if !p.gone && !p.inGame { // a game that was being made has it already
			r.joinGame(p)
		}
	})
	r.signal()
	return p, nil
}

func (r *Room) addBot(p *Player) {
	p.bot = true
	r.members = append(r.members, p)
	r.publish(func(l *listing) { l.Bots++ })
}

func (r *Room) freeBotName() string {
	for number := 1; ; number++ {
		name := "Bot " + strconv.Itoa(number)
		taken := slices.ContainsFunc(r.members, func(p *Player) bool { return p.name == name })
		if !taken {
			return name
		}
	}
}

// emptySeats is negative while a person holds a seat in which a bot still sits.
func (r *Room) emptySeats() int {
	info := r.Info()
	empty := info.MaxPlayers - info.Players - info.Bots
	// A game may give a leaver's seat to a bot from inside Game.Leave.
	if r.leaver != nil && !r.leaver.spectator {
		empty++
	}
	return empty
}

func (r *Room) countBots() int {
	n := 0
	for _, p := range r.members {
		if p.bot {
			n++
		}
	}
	return n
}

// peopleNeeded is how many people a game needs. Bots count towards
// Kind.MinPlayers, but start no game by themselves.
func (r *Room) peopleNeeded() int { return max(1, r.kind.MinPlayers-r.countBots()) }

// fillWithBots seats the bots that Kind.Bots asks for.
func (r *Room) fillWithBots() {
	if r.botsWanted == 0 || r.game != nil && !r.kind.LateJoin {
		return
	}
	if r.host == nil && !r.kind.Persistent {
		return
	}
	if r.botAlarm == nil && r.kind.BotDelay > 0 {
		r.botAlarm = r.setAlarm(r.kind.BotDelay, func() {}) // it need only wake the room
	}
	if r.botAlarm != nil && !r.botAlarm.hasRung() {
		return
	}
	for range r.botsWanted - r.countBots() {
		_, err := r.AddBot("")
		if err != nil {
			break
		}
	}
	r.settle()
}

// makeWay removes the newest bot, if a person who is about to play needs its seat.
func (r *Room) makeWay() {
	if r.countPlayers(anybody)+r.countBots() < r.kind.MaxPlayers {
		return
	}
	for _, p := range slices.Backward(r.members) {
		if p.bot {
			r.remove(p, MadeWay)
			return
		}
	}
}

// forgetBot counts out a bot that is leaving. One that the host or the game has
// put out is not replaced. The caller holds Manager.mu.
func (r *Room) forgetBot(why Reason) {
	r.listing.Bots--
	if why != MadeWay && why != Hung {
		r.botsWanted = min(r.botsWanted, r.listing.Bots)
	}
}
