package match

import (
	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
)

// Step runs the step that clients predict with, exactly as they do: on the match's map, with the state's numbers
// quantised before and after. Strings and slices stay whole, though clients get only what their tags allow.
// Call it from [Rules.Input], on the state of the player's [Player.Entity].
func Step[S, I any](m *Match, kind *netcode.Kind[S], step netcode.Step[*gridmap.Map, S, I], state *S, input I) {
	var peer *netcode.Peer
	if m.stepping != nil {
		peer = m.stepping.peer
	}
	netcode.RunStep(m.stage, peer, kind, step, state, input)
}

// Context lets the game's own rules do what a step can: [netcode.Spawn] an entity that steps may push or take, go through
// [netcode.All] of a kind, change or remove them, and move things among the solid ones. What it spawns has no owner.
//
// The match keeps and puts spawned entities, and runs their own steps in each tick between the inputs and [Options.Tick].
func (m *Match) Context() *netcode.Context[*gridmap.Map] { return m.stage.Context() }

func (m *Match) newStage() *netcode.Stage[*gridmap.Map] {
	return netcode.NewStage(m.server, m.Map(), &netcode.StageOptions{
		Audience: m.audienceAt,
		OnOwned:  m.noteOwned,
		OnError:  func(err error) { m.room.Logger().Error("a step made a mistake", "error", err) },
	})
}

// noteOwned lets a player see what it has spawned, also beyond its view radius.
func (m *Match) noteOwned(owner *netcode.Peer, e *netcode.Replica) {
	if m.options.ViewRadius == 0 {
		return
	}
	for _, p := range m.players {
		if p.peer == owner {
			p.owned = append(p.owned, e)
		}
	}
}
