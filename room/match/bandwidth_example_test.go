package match_test

import (
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
)

// A forest costs nothing while it stands, and a player gets at most 10 kB of snapshots a second.
func ExampleKeep() {
	type Tree struct{ X, Y, Wood int }
	type Input struct{ Chop netcode.ID }
	trees := netcode.NewKind[Tree]("tree")

	setup := func(m *match.Match) match.Rules[Input] {
		forest := map[netcode.ID]*Tree{}
		for i := range 100_000 {
			forest[m.NewID()] = &Tree{X: i % 1000, Y: i / 1000, Wood: 3}
		}
		keepAll := func() {
			for id, tree := range forest {
				match.Keep(m, trees, id, tree)
			}
		}
		keepAll()
		chop := func(_ *match.Player, in Input) {
			tree := forest[in.Chop]
			if tree == nil {
				return
			}
			tree.Wood--
			match.Keep(m, trees, in.Chop, tree)
			if tree.Wood == 0 {
				delete(forest, in.Chop)
				m.Remove(in.Chop)
			}
		}
		return match.Rules[Input]{Input: chop, KeepAll: keepAll}
	}

	options := &match.Options{
		Declare:    []netcode.Declaration{trees},
		ViewRadius: 16,
		Budget:     1000, // bytes in a snapshot
	}
	kind := room.Kind{
		NewGame:  match.New(nil, setup, options),
		SendRate: 10, // snapshots a second
	}
	room.NewManager(nil, kind)
}
