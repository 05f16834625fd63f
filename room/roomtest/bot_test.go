package roomtest_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/netcode/replay"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/roomtest"
)

var track = gridmap.MustRows("PPP.....#")

func lineUp(p *match.Player) (r Runner) {
	r.X, r.Y = p.Spawn()
	return r
}

// pacer makes a bot that runs up and down the track.
func pacer(p *match.Player) func() Input {
	direction := 1.0 // this bot's memory
	return func() Input {
		me := match.StateOf[Runner](p)
		if me.X > 7 {
			direction = -1
		} else if me.X < 1 {
			direction = 1
		}
		return Input{DX: direction}
	}
}

var botRace = room.Kind{
	NewGame:    match.Simple(track, lineUp, run, &match.Options{Bot: pacer}),
	MinPlayers: 2,
	MaxPlayers: 3,
	Bots:       2,
	LateJoin:   true,
}

// expectRoster compares the members that a client knows of. A star marks a bot.
func expectRoster(t *testing.T, c *roomtest.Client, want string) {
	t.Helper()
	var names []string
	for _, m := range c.Room().Members {
		if m.Bot && m.Ready && m.Connected {
			m.Name += "*"
		}
		names = append(names, m.Name)
	}
	if got := strings.Join(names, ", "); got != want {
		t.Errorf("the members are %q, want %q", got, want)
	}
}

func TestBotsFillEmptySeatsAndPlay(t *testing.T) {
	roomtest.Run(t, botRace, func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", nil)
		s.Start()
		expectRoster(t, ada, "Ada, Bot 1*, Bot 2*")
		bot := ada.Room().Members[1].ID
		for _, reached := range []func(x float64) bool{
			func(x float64) bool { return x > 7 },
			func(x float64) bool { return x < 1 },
		} {
			s.Until(func() bool {
				for e := range ada.Game().Known() {
					if e.Owner() == bot {
						return reached(roomtest.Read[Runner](s, e.Latest()).X)
					}
				}
				return false
			})
		}
	})
}

func TestBotsMakeWayForPeopleAndComeBack(t *testing.T) {
	kind := botRace
	kind.MaxSpectators = 1
	roomtest.Run(t, kind, func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", nil)
		s.Start()
		fan := s.Connect(nil)
		s.Until(func() bool { return len(fan.Rooms()) == 1 })
		if listed := fan.Rooms()[0]; listed.Players != 1 || listed.Bots != 2 || !listed.Joinable {
			t.Errorf("the room is listed as %+v", listed)
		}

		bo := s.Join("Bo", nil)
		expectRoster(t, bo, "Ada, Bot 1*, Bo")
		if x := roomtest.Latest[Runner](bo, bo).X; x != 2.5 {
			t.Errorf("Bo starts at %v, and not in the bot's place", x)
		}
		s.Must(fan.Spectate(ada.Room().ID, "Fan"))
		expectRoster(t, fan, "Ada, Bot 1*, Bo, Fan")
		s.Must(fan.TakeSeat())
		expectRoster(t, fan, "Ada, Bo, Fan")

		s.Must(bo.Leave())
		s.Step(2)
		expectRoster(t, ada, "Ada, Fan, Bot 1*")
	})
}

func TestWithoutLateJoinBotsLeaveARunningGameAlone(t *testing.T) {
	kind := botRace
	kind.LateJoin = false
	roomtest.Run(t, kind, func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", nil)
		bo := s.Join("Bo", nil)
		s.Start()
		s.Must(bo.Leave())
		err := s.Wait(bo.Join(ada.Room().ID, "Bo"))
		if !errors.Is(err, room.Started) {
			t.Errorf("joining gave %v", err)
		}
		expectRoster(t, ada, "Ada, Bot 1*")
		s.Do(ada, func(r *room.Room) { r.End(nil) })
		s.Step(2)
		expectRoster(t, ada, "Ada, Bot 1*, Bot 2*")
	})
}

func TestABotIsNeverHostAndKeepsNoRoomAlive(t *testing.T) {
	roomtest.Run(t, botRace, func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", nil)
		bo := s.Join("Bo", nil)
		s.Start()
		s.Must(ada.Leave())
		s.Step(2)
		if !bo.Room().IsHost() {
			t.Errorf("the host is %s", bo.Room().HostID)
		}

		bo.Paused = true
		bo.Link().Cut()
		s.Step(30)
		if stats := s.Rooms().Stats(); stats.Deserted != 1 || stats.Players != 1 {
			t.Errorf("with Bo away, %d rooms are deserted and %d play", stats.Deserted, stats.Players)
		}
		s.Until(func() bool { return len(s.Rooms().Rooms()) == 0 })
	})
}

func TestAKickedBotIsNotReplaced(t *testing.T) {
	roomtest.Run(t, botRace, func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", nil)
		s.Step(1)
		s.Must(ada.Kick(ada.Room().Members[1].ID))
		s.Must(ada.Kick(ada.Room().Members[1].ID))
		s.Must(ada.Ready(true))
		expectRoster(t, ada, "Ada")
		if err := s.Wait(ada.Start()); !errors.Is(err, room.NotReady) {
			t.Errorf("starting alone gave %v", err)
		}
	})
}

func TestBotsDoNotStartTheReadyTimeout(t *testing.T) {
	kind := botRace
	kind.ReadyTimeout = time.Second
	roomtest.Run(t, kind, func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", nil)
		s.Step(90)
		if ada.Room() == nil || ada.Room().Playing {
			t.Fatalf("the room did not wait for Ada: %+v", ada.Room())
		}
		s.Must(ada.Ready(true))
		s.Until(func() bool { return ada.Room().Playing })
		expectRoster(t, ada, "Ada, Bot 1*, Bot 2*")
	})
}

func TestBotDelayGivesPeopleTimeToCome(t *testing.T) {
	kind := botRace
	kind.AutoStart = true
	kind.MinPlayers = 3
	kind.BotDelay = 5 * time.Second
	roomtest.Run(t, kind, func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", nil)
		s.Step(120)
		s.Join("Bo", nil)
		s.Step(1)
		expectRoster(t, ada, "Ada, Bo")
		s.Until(func() bool { return ada.Room().Playing })
		expectRoster(t, ada, "Ada, Bo, Bot 1*")
	})
}

func TestAGameSeatsBotsFromItsOwnCallbacks(t *testing.T) {
	var calls []string
	steps := map[string]int{}
	newGame := match.New(nil, func(m *match.Match) match.Rules[Input] {
		addBot := func(name string) {
			_, err := m.Room().AddBot(name)
			calls = append(calls, fmt.Sprint("add ", name, " ", err))
		}
		addBot("Rex")
		return match.Rules[Input]{
			Join: func(p *match.Player) { calls = append(calls, "join "+p.Name()) },
			Leave: func(p *match.Player, why room.Reason) {
				calls = append(calls, "leave "+p.Name()+" "+string(why))
				addBot("Spare")
			},
			Bot: func(*match.Player) func() Input {
				return func() Input { return Input{DX: 50} }
			},
			Input: func(p *match.Player, in Input) { steps[p.Name()] += int(in.DX) },
		}
	}, nil)
	kind := room.Kind{NewGame: newGame, MaxPlayers: 2, AutoStart: true, LateJoin: true}
	roomtest.Run(t, kind, func(t *testing.T, s *roomtest.Server) {
		ada := s.Join("Ada", nil)
		s.Do(ada, func(*room.Room) { clear(steps) })
		s.Step(10)
		s.Do(ada, func(*room.Room) {
			if steps["Rex"] != 10 {
				t.Errorf("ten ticks of an input that is limited to 1 add up to %d", steps["Rex"])
			}
		})
		bo := s.Join("Bo", nil)
		s.Must(bo.Leave())
		s.Step(1)
		expectRoster(t, ada, "Ada, Spare*")
		want := "add Rex <nil>; join Ada; join Rex; leave Rex made_way; add Spare room_full; " +
			"join Bo; leave Bo left; add Spare <nil>; join Spare"
		var got string
		s.Do(ada, func(*room.Room) { got = strings.Join(calls, "; ") })
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	})
}

func TestAReplayKnowsItsBots(t *testing.T) {
	dir := t.TempDir()
	kind := botRace
	kind.NewGame = match.Simple(track, lineUp, run, &match.Options{Bot: pacer, Start: func(m *match.Match) { m.Record(dir) }})
	roomtest.Run(t, kind, func(_ *testing.T, s *roomtest.Server) {
		s.Join("Ada", nil)
		s.Start()
		s.Step(30)
	})
	files, _ := filepath.Glob(filepath.Join(dir, "*.replay"))
	data, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	reader, err := replay.NewReader(bytes.NewReader(data), &netcode.ClientOptions{})
	if err != nil {
		t.Fatal(err)
	}
	info := reader.Info()
	if len(info.Players) != 3 || !slices.Equal(info.Bots, []string{info.Players[1].ID, info.Players[2].ID}) {
		t.Errorf("the replay's players are %+v, and its bots %v", info.Players, info.Bots)
	}
}

func TestABotOfTheWrongTypeIsNamedAtStartUp(t *testing.T) {
	defer func() {
		if said := fmt.Sprint(recover()); !strings.Contains(said, "Options.Bot") || !strings.Contains(said, "func() roomtest_test.Input") {
			t.Errorf("got %s", said)
		}
	}()
	match.Simple(track, lineUp, run, &match.Options{Bot: func(*match.Player) Input { return Input{} }})
}
