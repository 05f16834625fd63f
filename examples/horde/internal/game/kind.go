// Package game is the server's side of horde: waves, shots, doors and medkits.
package game

import (
	"time"

	"github.com/gridtick/gridtick/examples/horde/internal/rules"
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
)

const (
	second    = 30 // ticks
	sight     = 13 // cells: how far the page draws, and a bullet flies
	fogMargin = 3  // cells: a dash and a little walking
	maxRewind = 400 * time.Millisecond
	budget    = 1000 // bytes a snapshot: in a siege, the zombies at the back take turns
)

// Kind returns the game, played on the level. Unless record is empty, that folder gets a replay file of each game.
func Kind(level *gridmap.Map, record string) room.Kind {
	return kindWith(level, matchOptions(), record)
}

func matchOptions() *match.Options {
	return &match.Options{
		Declare: declarations,
		Constants: Constants{
			Sight: sight, DoorReach: doorReach, CooldownSteps: rules.CooldownSteps, FullHealth: fullHealth,
			DoorShut: int(doorShut), DoorOpen: int(doorOpen),
		},
		ViewRadius:   sight + fogMargin,
		Fog:          true,
		FogMargin:    fogMargin,
		Budget:       budget,
		Rewind:       maxRewind,
		NeutralAfter: 2 * second, // longer than a hiccup, since made-up inputs cannot be predicted
	}
}

func kindWith(level *gridmap.Map, options *match.Options, record string) room.Kind {
	setup := func(m *match.Match) match.Rules[rules.Input] {
		m.Record(record)
		s := newSession(m, level)
		match.Handle(m, useDoor, s.useDoor)
		return match.Rules[rules.Input]{
			Join:    s.join,
			Input:   s.input,
			Neutral: func(last rules.Input) rules.Input { return rules.Input{AimX: last.AimX, AimY: last.AimY} },
			Tick:    s.tick,
			Save:    s.save,
			Load:    s.load,
		}
	}
	return room.Kind{
		Name: "horde", NewGame: match.New(level, setup, options), TickRate: second,
		MaxPlayers: 4, MaxSpectators: 4, AutoStart: true, LateJoin: true,
	}
}
