// Package game is ZP2's rules: components and systems on package ecs, joined
// to a room by package match.
//
//   - Serve it: [Kind], [Arena].
//   - Play it from Go: [Input], [Player], [Step], [End].
package game

import (
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
)

// TickRate is the game's ticks per second.
const TickRate = 30

const maxSpectators = 16

// Options configure the game. The zero value is ZP2 as it comes.
type Options struct {
	// Map is the map called "default". Default: [Arena].
	Map *gridmap.Map
	// Store holds further maps, which a host picks with the room property "map".
	Store *gridmap.Store
	// MaxPlayers is the seats in a room. Default 4.
	MaxPlayers int
	// View is how far a player sees others, in cells. Default: no limit.
	View float64
	// SendRate is the snapshots a second for each player, at most [TickRate]. Default: one each tick.
	SendRate int
	// Record is a folder that gets a replay file of each game. Default: none.
	Record string
}

// Kind describes ZP2 to a room.Manager.
func Kind(options Options) room.Kind {
	if options.Map == nil {
		options.Map = Arena()
	}
	replication := &match.Options{
		Declare:    []netcode.Declaration{Players, End},
		Constants:  Body,
		ViewRadius: options.View,
	}
	setup := func(m *match.Match) match.Rules[Input] {
		m.Record(options.Record)
		return newSession(m, options.View > 0)
	}
	newStandardGame := match.New(options.Map, setup, replication)

	return room.Kind{
		Name:          "zp2",
		MaxPlayers:    options.MaxPlayers,
		MaxSpectators: maxSpectators,
		TickRate:      TickRate,
		SendRate:      options.SendRate,
		Choices:       func() map[string][]string { return map[string][]string{mapProperty: mapIDs(options.Store)} },
		NewGame: func(r *room.Room) (room.Game, error) {
			id := r.Property(mapProperty)
			if id == defaultMapID || id == "" {
				return newStandardGame(r)
			}
			level, err := LoadMap(options.Store, id)
			if err != nil {
				return nil, err
			}
			return match.New(level, setup, replication)(r)
		},
	}
}
