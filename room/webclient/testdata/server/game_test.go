package server

import (
	"errors"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room/match"
	"github.com/gridtick/gridtick/room/webclient/testdata/rules"
)

type (
	input  = rules.Input
	player = rules.Player
)

type prop struct {
	X, Y  float64 `net:"step=1/256,lerp"`
	Angle float64 `net:"angle,lerp"`
}

// placement puts Count props, with ids from ID, that drift by DX each tick.
type placement struct {
	ID, Remove        netcode.ID
	Count             int
	X, Y, Angle, DX   float64
	Teleport, AsCrate bool
}

type shove struct {
	DX       float64
	Teleport bool
}

type cell struct{ X, Y, Cell int }

type score struct{ Points int }

type everything struct {
	On     bool
	Small  int8
	Count  int32
	Long   int64
	Single float32
	Double float64
	Tenths float64 `net:"step=0.1"`
	Level  float64 `net:"min=-2,max=7,bits=9"`
	Angle  float64 `net:"angle,bits=10"`
	Target netcode.ID
	Name   string `net:"bytes=6"`
	Pair   [2]cell
	Path   []cell `net:"len=3"`
}

var (
	players = netcode.NewKind[player]("player")
	props   = netcode.NewKind[prop]("prop")
	crates  = netcode.NewKind[prop]("crate")
	scores  = netcode.NewState[score]()
	shot    = netcode.NewEvent[prop]("shot")
	scored  = netcode.NewEvent[score]("scored")

	place    = netcode.NewCommand[placement, struct{}]("place")
	shoveMe  = netcode.NewCommand[shove, struct{}]("shove")
	setCell  = netcode.NewCommand[cell, struct{}]("setCell")
	harden   = netcode.NewCommand[cell, struct{}]("harden")
	addScore = netcode.NewCommand[score, score]("score")
	where    = netcode.NewCommand[struct{}, cell]("where")
	echo     = netcode.NewCommand[everything, everything]("echo")
	finish   = netcode.NewCommand[struct{}, struct{}]("finish")

	park    = netcode.NewCommand[placement, struct{}]("park")
	control = netcode.NewCommand[placement, struct{}]("control")
	kept    = netcode.NewCommand[struct{}, score]("kept")

	body = rules.Body
)

func level() *gridmap.Map {
	return gridmap.MustRows(
		"################################",
		"#P.............................#",
		"#..............................#",
		"#.P...#....##.....#...###......#",
		"#..#..#.....#..#..#.......#....#",
		"#..#.....#.....#......#...#....#",
		"#..............................#",
		"################################",
	)
}

// game is one whose clients arrange each test's scene through commands.
type game struct {
	*match.Match
	placed map[netcode.ID]*placement
	parked map[netcode.ID]*player // bodies that nobody controls
	score  score
}

func newRules(m *match.Match) match.Rules[input] {
	g := &game{Match: m, placed: map[netcode.ID]*placement{}, parked: map[netcode.ID]*player{}}
	g.handleCommands()
	return match.Rules[input]{
		Join: func(p *match.Player) {
			x, y := p.Spawn()
			p.Data = &player{X: x, Y: y}
		},
		Input: func(p *match.Player, in input) {
			match.Step(m, players, rules.Step, p.Data.(*player), in)
			var seen prop
			if in.Shoot != 0 && match.Rewind(p, props, in.Shoot, &seen) {
				match.EmitTo(p, shot, seen)
			}
		},
		Tick: g.tick,
	}
}

func (g *game) tick() {
	for _, p := range g.Players() {
		match.Put(g.Match, players, p.Entity(), p.Data.(*player))
	}
	for id, state := range g.parked {
		match.Put(g.Match, players, id, state)
	}
	for id, placed := range g.placed {
		kind := props
		if placed.AsCrate {
			kind = crates
		}
		for i := range max(placed.Count, 1) {
			match.Put(g.Match, kind, id+netcode.ID(i), &prop{X: placed.X, Y: placed.Y + float64(i), Angle: placed.Angle})
		}
		placed.X += placed.DX
	}
}

func (g *game) handleCommands() {
	do(g, place, func(_ *match.Player, placed placement) {
		delete(g.placed, placed.Remove)
		g.placed[placed.ID] = &placed
		if placed.Teleport {
			g.Teleport(placed.ID)
		}
	})
	do(g, shoveMe, func(p *match.Player, by shove) {
		p.Data.(*player).X += by.DX
		if by.Teleport {
			g.Teleport(p.Entity())
		}
	})
	do(g, park, func(_ *match.Player, at placement) { g.parked[at.ID] = &player{X: at.X, Y: at.Y} })
	do(g, control, func(p *match.Player, body placement) {
		g.parked[p.Entity()] = p.Data.(*player)
		p.Data = g.parked[body.ID]
		delete(g.parked, body.ID)
		p.Control(body.ID)
	})
	match.Handle(g.Match, kept, func(p *match.Player, _ struct{}) (score, error) {
		return score{len(p.Data.(*player).Bag)}, nil
	})
	do(g, setCell, func(_ *match.Player, c cell) { g.Map().Set(c.X, c.Y, gridmap.Cell(c.Cell)) })
	do(g, harden, func(_ *match.Player, c cell) { g.Map().Define(gridmap.Cell(c.Cell), gridmap.BlocksMovement) })
	do(g, finish, func(*match.Player, struct{}) { g.Room().End(map[string]int{"points": g.score.Points}) })
	match.Handle(g.Match, where, func(p *match.Player, _ struct{}) (cell, error) {
		state := p.Data.(*player)
		return cell{X: int(state.X * 256), Y: int(state.Y * 256)}, nil
	})
	match.Handle(g.Match, echo, func(_ *match.Player, value everything) (everything, error) { return value, nil })
	match.Handle(g.Match, addScore, func(_ *match.Player, add score) (score, error) {
		if add.Points < 0 {
			return score{}, errors.New("points cannot be taken away")
		}
		g.score.Points += add.Points
		match.SetState(g.Match, scores, &g.score)
		match.Emit(g.Match, scored, add)
		return g.score, nil
	})
}

func do[Request any](g *game, command *netcode.Command[Request, struct{}], action func(*match.Player, Request)) {
	match.Handle(g.Match, command, func(p *match.Player, request Request) (struct{}, error) {
		action(p, request)
		return struct{}{}, nil
	})
}
