package room

import (
	"slices"
	"time"
)

// A link can break before it has brought a player the token of its next seat. So for
// a while after a transfer, the tokens of the old seat lead to the new one.

const (
	// forwardSlack is added to the resume window, for a link that is slow to be found dead.
	forwardSlack = 10 * time.Second
	// forwardSavedFor keeps checkpoints small. Only a transfer that is under way needs to be in one.
	forwardSavedFor = 2 * time.Second
)

// forward is part of a checkpoint, so no field may be renamed.
type forward struct {
	From    []string     `json:"from"`
	To      string       `json:"to"`
	Request savedRequest `json:"request"`

	made time.Duration // by Manager.now
}

// Forwarded is for a lobby, not for games. It returns the seat token that has taken the
// place of this one, through any number of transfers. It returns any other token as it
// is.
func (m *Manager) Forwarded(token string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	for m.forwards[token] != nil {
		token = m.forwards[token].To
	}
	return token
}

// noteArrival keeps good the token that the old seat's lead to. The messages that would
// confirm the next one may have been sent before the client had it.
func (r *Room) noteArrival(p *Player, c *Client) {
	c.from = nil
	p.confirmed = true
	r.publish(func(*listing) { p.seat.renewed = time.Time{} })
}

// The functions below need Manager.mu.

func (r *Room) forwardSeat(p *Player, to string) {
	if !p.resumable {
		return
	}
	f := forward{From: []string{p.seat.token}, To: to, Request: saveRequest(p.request)}
	f.Request.Transfer = nil
	if p.seat.previous != "" {
		f.From = append(f.From, p.seat.previous)
	}
	r.addForward(f)
}

func (r *Room) addForward(f forward) {
	m := r.manager
	f.made = m.now()
	r.listing.forwards = append(r.recentForwards(), f)
	for _, token := range f.From {
		m.forwards[token] = &f
	}
	time.AfterFunc(r.kind.ResumeWindow+forwardSlack, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		for _, token := range f.From {
			delete(m.forwards, token)
		}
	})
}

func (r *Room) recentForwards() []forward {
	oldest := r.manager.now() - forwardSavedFor
	return slices.DeleteFunc(slices.Clone(r.listing.forwards), func(f forward) bool { return f.made < oldest })
}
