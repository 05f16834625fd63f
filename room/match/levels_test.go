package match_test

import (
	"testing"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
)

var levels = map[string]func(*room.Room) (room.Game, error){
	"cellar": match.Simple[struct{ Moves int }, struct{}](gridmap.MustRows("P.."), nil, nil, nil),
	"attic":  match.Simple[struct{ Moves int }, struct{}](gridmap.MustRows("P...."), nil, nil, nil),
}

func rememberingLevels(chooseLevel func(*room.Room) string) room.Kind {
	newGame := func(r *room.Room) (room.Game, error) {
		if !r.Restoring() {
			err := r.SetProperties(map[string]string{"level": chooseLevel(r)})
			if err != nil {
				return nil, err
			}
		}
		return levels[r.Property("level")](r)
	}
	return room.Kind{NewGame: newGame, AutoStart: true}
}

func TestAPropertyThatTheGameSetChoosesTheLevelAfterARestart(t *testing.T) {
	choice := "attic"
	kind := rememberingLevels(func(*room.Room) string { return choice })
	roomtest.RunWithStore(t, kind, func(t *testing.T, s *roomtest.Server) {
		ann := s.Join("Ann", nil)
		choice = "cellar"
		s.Restart()
		if width, level := ann.World().Width(), ann.Room().Properties["level"]; width != 5 || level != "attic" {
			t.Errorf("the game came back on %q, which is %d wide", level, width)
		}
	})
}
