package match_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
)

func TestPlayersGetTheKindsSendRateOrTheirOwnAcrossAResume(t *testing.T) {
	a := &arena{}
	kind := a.kind(maze, match.Options{})
	kind.SendRate = 10
	roomtest.Run(t, kind, func(t *testing.T, server *roomtest.Server) {
		s := session{server, t}
		usual, special := s.join("Ada", nil), s.join("Bo", nil)
		s.do(func() { must(t, a.Players()[1].SetSendRate(15)) })
		special.Link().Cut()
		s.Step(60)
		for c, want := range map[*roomtest.Client]int{usual: 30, special: 45} {
			s.press(c, controls{DX: 1})
			before := c.Game().Stats().Snapshots
			s.Step(90)
			if got := c.Game().Stats(); got.Snapshots-before != want || got.Corrections != 0 {
				t.Errorf("%d snapshots in 3 s, want %d; %+v", got.Snapshots-before, want, got)
			}
		}
	})
}

func TestGamesPriorityDecidesWhatABudgetSendsFirst(t *testing.T) {
	a := &arena{}
	var boss netcode.ID
	bossFirst := func(p *match.Player, e *netcode.Replica) float64 {
		if e.ID() == boss {
			return 1
		}
		return -p.Distance(e)
	}
	play(t, a, openField(t, 256), match.Options{Budget: 100, Priority: bossFirst}, func(t *testing.T, s session) {
		c, rich := s.join("Ada", nil), s.join("Bo", nil)
		var furthestMinion netcode.ID
		s.do(func() {
			must(t, a.Players()[1].SetBudget(5000))
			for i := range 100 {
				furthestMinion = boss
				boss = a.addZombie(0, float64(100+i))
			}
			a.onTick = func() {
				for i := range a.zombies {
					a.zombies[i].X = float64(a.Tick()) / 8
				}
			}
		})
		s.Step(90)
		fresh := func(c *roomtest.Client, id netcode.ID) bool {
			return c.Game().Entity(id).Latest().Number("x") == float64(c.Game().Tick())/8
		}
		putOff := 0
		for range 30 {
			s.Step(1)
			if !fresh(c, boss) || !fresh(rich, furthestMinion) {
				t.Fatal("the boss was put off, or a minion was for the player with the larger budget")
			}
			if !fresh(c, furthestMinion) {
				putOff++
			}
		}
		if putOff < 20 || putOff == 30 {
			t.Errorf("a minion was put off in %d of 30 snapshots", putOff)
		}
	})
}

func TestRateOrBudgetThatCannotWorkIsRefusedAtStartUpByName(t *testing.T) {
	for _, c := range []struct {
		name         string
		rate, budget int
	}{{"SendRate", 31, 0}, {"SendRate", -1, 0}, {"Budget", 0, 20}, {"Budget", 0, -1}} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, c.name) {
					t.Errorf("%+v gives %s", c, got)
				}
			}()
			kind := (&arena{}).kind(maze, match.Options{Budget: c.budget})
			kind.SendRate = c.rate
			room.NewManager(nil, kind)
		}()
	}
}
