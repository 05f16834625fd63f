package main

import (
	"os"
	"testing"

	"github.com/gridtick/gridtick/room"
)

// .ci/installs compiles a page against the same file.
func TestTypesAreTheSameHoweverAGameStarts(t *testing.T) {
	want, err := os.ReadFile("testdata/hero.d.ts")
	if err != nil {
		t.Fatal(err)
	}
	for name, kind := range map[string]room.Kind{
		"by its host":          {},
		"with three":           {MinPlayers: 3},
		"by itself":            {AutoStart: true},
		"by itself with two":   {AutoStart: true, MinPlayers: 2},
		"as a world, at first": {Persistent: true},
	} {
		rooms := room.NewManager(nil, heroKind(kind, nil))
		url := serve(t, rooms, nil)
		if kind.Persistent {
			if _, err := rooms.Create(room.Request{}); err != nil {
				t.Fatal(err)
			}
		}
		got, _, err := command(t.Context(), "types", url)
		if err != nil || got != string(want) {
			t.Errorf("a game that starts %s: %v\n%s", name, err, got)
		}
	}
}
