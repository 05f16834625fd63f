package room

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"
)

const (
	maxTickRate      = 1000
	maxProperties    = 16
	maxPropertyBytes = 128
)

// Kind describes one kind of game and its rooms. Only NewGame is required.
type Kind struct {
	// Name tells kinds apart. A request that names none gets the first.
	Name string
	// NewGame makes the game each time a room starts one, on the room's goroutine.
	NewGame func(*Room) (Game, error)

	// MaxPlayers is the number of seats. Default 4.
	MaxPlayers int
	// MinPlayers is how many players a game needs to start. Default 1.
	MinPlayers int
	// MaxSpectators is how many may watch. Default none.
	MaxSpectators int
	// TickRate is in ticks per second, at most 1000. Default 30.
	TickRate int
	// SendRate is how many snapshots a second package match sends each player,
	// at most TickRate. Fewer save bytes and CPU, and show others later.
	// Default: one each tick.
	SendRate int

	// AutoStart skips the ready phase: the game starts once MinPlayers are
	// seated. A rematch starts once every player is ready.
	AutoStart bool
	// LateJoin lets players into a running game.
	LateJoin bool
	// Persistent rooms are worlds: their game runs from the room's creation,
	// takes late joiners, and goes on with nobody in it. Only
	// [Manager.Create] makes them.
	Persistent bool
	// Zoned rooms are persistent, but a quick match opens them: one for each set
	// of properties, and a further instance when that is full. Each property
	// needs a list in Choices. Package world makes such a kind.
	Zoned bool
	// CloseAfter is how long an empty zone stays open. It comes back as it was, so
	// one that cannot be saved never closes. Default a minute; negative for never.
	CloseAfter time.Duration
	// MaxInstances limits the rooms of one zone. Default 100.
	MaxInstances int

	// Bots is the most bots that a room seats by itself, in seats that are empty.
	// They count towards MinPlayers, and make way for people. In a running game
	// they come and go only with LateJoin. See [Room.AddBot]. Default none.
	Bots int
	// BotDelay is how long a room's first player waits for people before those
	// bots come. Default no time.
	BotDelay time.Duration

	// ReadyTimeout starts the game this long after MinPlayers are ready, with no
	// word from the host. Players who are not ready by then are removed with
	// [NotReady]. A newcomer starts the time again. Default never.
	ReadyTimeout time.Duration
	// WaitTimeout closes a room that has waited this long for a game or a
	// rematch. Default never.
	WaitTimeout time.Duration

	// ResumeWindow is how long a dropped player keeps its seat. Default 20 s;
	// negative for no resume.
	ResumeWindow time.Duration

	// Choices lists the properties that a room may have, and the values of
	// each, the default first. An empty list allows any value. It is called
	// from any goroutine. When nil, a room may have any properties: up to 16,
	// with names and values of up to 128 bytes.
	Choices func() map[string][]string

	// Admit may refuse a newcomer with a [Reason]; any other error is logged, and
	// becomes [NotAdmitted]. It runs before Join, concurrently, and not on the room's
	// goroutine, so it may take up to 8 s. It is not asked about a [Room.Transfer].
	Admit func(ctx context.Context, room Info, req Request) error
	// Saves is set by package world.
	Saves Saves

	// OnClose runs last on the room's goroutine, when the room has no members
	// and is no longer listed. It may be slow; [Manager.Shutdown] waits for it.
	OnClose func(r *Room, why Reason)
}

func (k Kind) withDefaults() Kind {
	k.MaxPlayers = cmp.Or(k.MaxPlayers, 4)
	k.MinPlayers = cmp.Or(k.MinPlayers, 1)
	k.TickRate = cmp.Or(k.TickRate, 30)
	k.SendRate = cmp.Or(k.SendRate, k.TickRate)
	k.ResumeWindow = cmp.Or(k.ResumeWindow, 20*time.Second)
	k.CloseAfter = cmp.Or(k.CloseAfter, time.Minute)
	k.MaxInstances = cmp.Or(k.MaxInstances, 100)
	k.Persistent = k.Persistent || k.Zoned
	k.LateJoin = k.LateJoin || k.Persistent
	switch {
	case k.NewGame == nil:
		panic(fmt.Sprintf("room: kind %q has no NewGame", k.Name))
	case k.MinPlayers < 1 || k.MinPlayers > k.MaxPlayers:
		panic(fmt.Sprintf("room: kind %q needs 1 <= MinPlayers <= MaxPlayers", k.Name))
	case k.Zoned && (k.Choices == nil || k.MaxInstances < 1):
		panic(fmt.Sprintf("room: zoned kind %q needs Choices, and a MaxInstances above 0", k.Name))
	case k.Bots < 0 || k.BotDelay < 0:
		panic(fmt.Sprintf("room: kind %q has a negative Bots or BotDelay", k.Name))
	case k.TickRate < 1 || k.TickRate > maxTickRate:
		panic(fmt.Sprintf("room: kind %q needs a TickRate from 1 to %d", k.Name, maxTickRate))
	case k.SendRate < 1 || k.SendRate > k.TickRate:
		panic(fmt.Sprintf("room: kind %q needs a SendRate from 1 to its TickRate, %d", k.Name, k.TickRate))
	}
	return k
}

// properties checks wanted, and returns it laid over current and the defaults.
func (k *Kind) properties(current, wanted map[string]string) (map[string]string, error) {
	result := map[string]string{}
	var choices map[string][]string
	if k.Choices != nil {
		choices = k.Choices()
	}
	for name, values := range choices {
		if len(values) > 0 {
			result[name] = values[0]
		}
	}
	maps.Copy(result, current)
	for name, value := range wanted {
		if !isPlainText(name, maxPropertyBytes) || !isPlainText(value, maxPropertyBytes) {
			return nil, fmt.Errorf("%w: a property is plain text of at most %d bytes", BadMessage, maxPropertyBytes)
		}
		values, known := choices[name]
		if k.Choices != nil && !known {
			return nil, fmt.Errorf("%w: this game has no property %q", BadMessage, name)
		}
		if (len(values) > 0 || k.Zoned) && !slices.Contains(values, value) {
			return nil, fmt.Errorf("%w: %q is not a choice for %q", BadMessage, value, name)
		}
		result[name] = value
	}
	if k.Choices == nil && len(result) > maxProperties {
		return nil, fmt.Errorf("%w: a room has at most %d properties", BadMessage, maxProperties)
	}
	return result, nil
}
