package room

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	json "github.com/goccy/go-json"
)

// These types are a stored format. A field may be added, but none renamed.

// savedRoom is a checkpoint without the game's own bytes.
type savedRoom struct {
	Properties   map[string]string  `json:"properties,omitempty"`
	Private      bool               `json:"private,omitempty"`
	Secret       string             `json:"secret"`
	Members      []savedMember      `json:"members,omitempty"`
	Host         string             `json:"host,omitempty"`
	Reservations []savedReservation `json:"reservations,omitempty"`
	Bans         []savedBan         `json:"bans,omitempty"`
	BotsPutOut   int                `json:"botsPutOut,omitempty"`
	Forwards     []forward          `json:"forwards,omitempty"`
	Saves        json.RawMessage    `json:"saves,omitempty"`
	Chat         []savedLine        `json:"chat,omitempty"`
	SkippedTo    uint64             `json:"skippedTo,omitempty"`

	Rounds     int             `json:"rounds,omitempty"`
	LastEnded  uint64          `json:"lastEnded,omitempty"`
	LastResult json.RawMessage `json:"lastResult,omitempty"`

	Playing     bool         `json:"playing,omitempty"`
	Tick        uint64       `json:"tick,omitempty"`
	Timers      []savedTimer `json:"timers,omitempty"`
	OtherTimers int          `json:"otherTimers,omitempty"`
}

type savedMember struct {
	ID      string       `json:"id"`
	Name    string       `json:"name"`
	Request savedRequest `json:"request"`
	Bot     bool         `json:"bot,omitempty"`

	Protocol   string `json:"protocol,omitempty"`
	Generation uint64 `json:"generation,omitempty"` // of its seat token; 0 if it cannot resume
	Previous   string `json:"previous,omitempty"`
	DroppedFor Reason `json:"droppedFor,omitempty"`

	Ready      bool   `json:"ready,omitempty"`
	Played     bool   `json:"played,omitempty"`
	ChatBefore uint64 `json:"chatBefore,omitempty"`
	EndBefore  uint64 `json:"endBefore,omitempty"`
}

// savedRequest leaves out the client's address, which a store has no need to know.
type savedRequest struct {
	Name         string            `json:"name,omitempty"`
	Identity     string            `json:"identity,omitempty"`
	IdentityName string            `json:"identityName,omitempty"`
	Claims       map[string]string `json:"claims,omitempty"`
	BrowserKey   string            `json:"browserKey,omitempty"`
	Spectator    bool              `json:"spectator,omitempty"`
	QuickMatch   bool              `json:"quickMatch,omitempty"`
	Transfer     *Transfer         `json:"transfer,omitempty"`
}

type savedReservation struct {
	Token   string       `json:"token"`
	Request savedRequest `json:"request"`
}

type savedBan struct {
	Identity   string `json:"identity,omitempty"`
	BrowserKey string `json:"browserKey,omitempty"`
}

type savedLine struct {
	Number uint64 `json:"number"`
	Player string `json:"player"`
	Name   string `json:"name"`
	Text   string `json:"text"`
}

func saveRequest(req Request) savedRequest {
	return savedRequest{
		Name: req.Name, Identity: req.Identity.ID, IdentityName: req.Identity.Name, Claims: req.Identity.Claims,
		BrowserKey: req.BrowserKey, Spectator: req.Spectator, QuickMatch: req.QuickMatch, Transfer: req.Transfer,
	}
}

func (s savedRequest) restore(roomID string) Request {
	return Request{
		Room: roomID, Name: s.Name, Identity: Identity{ID: s.Identity, Name: s.IdentityName, Claims: s.Claims},
		BrowserKey: s.BrowserKey, Spectator: s.Spectator, QuickMatch: s.QuickMatch, Resumable: true, Transfer: s.Transfer,
	}
}

// saveRoom runs on the room's goroutine. It leaves the seats to saveSeats.
func (r *Room) saveRoom() *savedRoom {
	saved := &savedRoom{
		Properties: r.properties,
		Secret:     r.keeper.secret,
		BotsPutOut: r.kind.Bots - r.botsWanted,
		Saves:      r.keeper.saves,
		SkippedTo:  r.skippedTo,
		Rounds:     r.rounds,
		LastEnded:  r.lastEnd.Number,
		Playing:    r.game != nil,
		Tick:       r.tick,
	}
	if r.host != nil {
		saved.Host = r.host.id
	}
	if r.lastEnd.Result != nil {
		// The lobby has logged a result that is not JSON, and sent none.
		r.guard(func() { saved.LastResult, _ = json.Marshal(r.lastEnd.Result) })
	}
	for _, line := range r.chat {
		saved.Chat = append(saved.Chat, savedLine{line.Number, line.Player.id, line.Player.name, line.Text})
	}
	if saved.Playing {
		saved.Timers, saved.OtherTimers = r.saveTimers()
	}
	return saved
}

// saveSeats runs on the room's goroutine, with Manager.mu.
func (r *Room) saveSeats(saved *savedRoom) {
	saved.Private = r.listing.Private
	saved.Forwards = r.recentForwards()
	for _, p := range r.members {
		saved.Members = append(saved.Members, p.save())
	}
	for s := range r.listing.seats {
		for token := range s.reservations {
			if req := r.manager.grants[token].request; req.Resumable {
				saved.Reservations = append(saved.Reservations, savedReservation{token, saveRequest(req)})
			}
		}
	}
	for b := range r.listing.banned {
		saved.Bans = append(saved.Bans, savedBan{b.identity, b.browserKey})
	}
}

func (p *Player) save() savedMember {
	saved := savedMember{
		ID: p.id, Name: p.name, Request: saveRequest(p.request), Bot: p.bot, Protocol: p.protocol,
		Ready: p.ready, Played: p.played, ChatBefore: p.chatBefore, EndBefore: p.endBefore,
	}
	saved.Request.Spectator = p.spectator // it may have taken a seat since
	if p.resumable {
		saved.Generation = p.seat.generation
		saved.Previous = p.seat.previous
	}
	if !p.Connected() && !p.awaited {
		saved.DroppedFor = p.droppedFor
	}
	return saved
}

// encodeBody gives the same bytes for the same state, so that it is not written twice.
func encodeBody(saved *savedRoom, game []byte) []byte {
	slices.SortFunc(saved.Reservations, func(a, b savedReservation) int { return cmp.Compare(a.Token, b.Token) })
	slices.SortFunc(saved.Bans, func(a, b savedBan) int {
		return cmp.Or(cmp.Compare(a.Identity, b.Identity), cmp.Compare(a.BrowserKey, b.BrowserKey))
	})
	line, _ := json.Marshal(saved) // LastResult, the one part that could fail, is JSON already
	return slices.Concat(line, []byte("\n"), game)
}

func decodeBody(body []byte) (saved *savedRoom, game []byte, err error) {
	line, game, _ := bytes.Cut(body, []byte("\n"))
	saved = &savedRoom{}
	err = json.Unmarshal(line, saved)
	if err != nil {
		return nil, nil, fmt.Errorf("it is damaged: %w", err)
	}
	return saved, game, nil
}
