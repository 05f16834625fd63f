package match_test

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
)

type hoarder struct {
	Items []float64 `net:"len=2,step=1/4"`
	Diary string    `net:"bytes=4"`
}

func hoard(_ *netcode.Context[*gridmap.Map], h *hoarder, _ controls) {
	h.Items = append(h.Items, 0.3)
	h.Diary += "x"
}

func TestAStepKeepsWhatTheWireCutsAndIsStillPredicted(t *testing.T) {
	kind := room.Kind{NewGame: match.Simple(maze, nil, hoard, nil), AutoStart: true}
	roomtest.Run(t, kind, func(t *testing.T, s *roomtest.Server) {
		c := s.Join("a", roughLink(1))
		roomtest.Predict(c, hoard)
		roomtest.SetInput(c, controls{})
		s.Step(40)
		s.Do(c, func(r *room.Room) {
			kept := match.StateOf[hoarder](match.Of(r).Players()[0])
			if len(kept.Items) < 20 || len(kept.Diary) != len(kept.Items) || kept.Items[0] != 0.25 {
				t.Errorf("the game has %+v", kept)
			}
		})
		sent := roomtest.Latest[hoarder](c, c)
		if len(sent.Items) != 2 || sent.Diary != "xxxx" || c.Game().Stats().Corrections != 0 {
			t.Errorf("the client has %+v and %+v", sent, c.Game().Stats())
		}
	})
}

func TestTheFirstCutIsInTheRoomsLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hoarders := netcode.NewKind[hoarder]("hoarder")
		newGame := match.New(nil, func(m *match.Match) match.Rules[controls] {
			return match.Rules[controls]{Tick: func() { match.Put(m, hoarders, 1, &hoarder{Items: make([]float64, 3)}) }}
		}, &match.Options{Declare: []netcode.Declaration{hoarders}})
		var log bytes.Buffer
		options := &room.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}
		rooms := room.NewManager(options, room.Kind{NewGame: newGame, Persistent: true})
		_, err := rooms.Create(room.Request{})
		must(t, err)
		time.Sleep(time.Second)
		must(t, rooms.Shutdown(t.Context()))
		if strings.Count(log.String(), "hoarder.Items") != 1 {
			t.Errorf("the log has %s", &log)
		}
	})
}
