package match

import (
	"errors"
	"fmt"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/state"
)

// saveFormat is the version of a match's part of a checkpoint. docs/checkpoint-format.md specifies it.
const saveFormat = 1

// These types are stored by the names of their fields. An untyped field is a reader once it is loaded.

type reader = func(into any) error

type savedMatch struct {
	Format int
	// TicksBehind is the room's tick less the match's, which differ only if a game that wraps the match pauses it.
	TicksBehind int64
	Players     []savedPlayer
	LevelSize   [2]int              // to notice a restore onto another level
	Map         *gridmap.Difference // nil if it is the level
	Stage       any                 `save:"untyped"`
	Game        any                 `save:"untyped"`
}

type savedPlayer struct {
	ID               string
	Index            int
	Entity           netcode.ID
	EyeX, EyeY       float64
	EyePlaced        bool
	SendRate, Budget int // as the game set them, or 0
}

// A savingGame is a game with [Rules.Save], which makes it a [room.Saver].
type savingGame[I any] struct {
	*game[I]
	codec *state.Codec

	difference   *gridmap.Difference
	differenceAt uint64 // a revision of the map
}

// withSaving is called once the game is set up.
func withSaving[I any](g *game[I]) (room.Game, error) {
	switch {
	case g.rules.Save == nil && g.rules.Load == nil:
		return g, nil
	case g.rules.Save == nil || g.rules.Load == nil:
		return nil, errors.New("match: Rules.Save and Rules.Load need each other")
	}
	s := &savingGame[I]{game: g}
	if level := g.match.world.level; level != nil {
		s.differenceAt = level.Revision()
	}
	if g.match.room.Epoch() > 0 { // else there is no store
		s.learnTypes()
	}
	return s, nil
}

func (g *savingGame[I]) learnTypes() {
	if g.codec == nil {
		g.codec = newCodec(g.match)
		g.codec.Learn(g.rules.Save())
	}
}

func (g *savingGame[I]) Save() ([]byte, error) {
	g.learnTypes()
	m := g.match
	if grid := m.Map(); grid != nil && grid.Revision() != g.differenceAt {
		g.difference = new(grid.Difference(m.world.level))
		g.differenceAt = grid.Revision()
	}
	saved := savedMatch{
		Format:      saveFormat,
		TicksBehind: int64(m.room.Tick()) - int64(m.Tick()-1),
		LevelSize:   m.world.levelSize(),
		Map:         g.difference,
		Stage:       m.stage.Save(),
		Game:        g.rules.Save(),
	}
	for _, member := range m.room.Members() {
		if p := m.members[member]; p != nil {
			saved.Players = append(saved.Players, savedPlayer{
				ID: p.ID(), Index: p.index, Entity: p.Entity(),
				EyeX: p.eye.x, EyeY: p.eye.y, EyePlaced: p.eye.placed, SendRate: p.sendRate, Budget: p.budget,
			})
		}
	}
	return g.codec.Encode(&saved)
}

func (g *savingGame[I]) Load(text []byte) error {
	g.learnTypes()
	m := g.match
	document, err := g.codec.Open(text)
	if err != nil {
		return err
	}
	var version struct{ Format int }
	err = document.Read(&version)
	if err == nil && version.Format != saveFormat {
		err = fmt.Errorf("the match has format %d, and this program reads %d", version.Format, saveFormat)
	}
	var saved savedMatch
	if err == nil {
		err = document.Read(&saved)
	}
	if err != nil {
		return err
	}
	readStage, hasStage := saved.Stage.(reader)
	readGame, hasGame := saved.Game.(reader)
	if !hasStage || !hasGame {
		return errors.New("the saved match is incomplete")
	}

	err = m.restorePlayers(saved.Players)
	if err != nil {
		return err
	}
	if m.beforeLoad != nil {
		m.beforeLoad(document, readGame)
	}
	if saved.LevelSize != [2]int{} && saved.LevelSize != m.world.levelSize() {
		// It may only have been redrawn, so the game goes on.
		m.room.Logger().Warn("the game is restored onto a level of another size: NewGame must choose the level that it had",
			"was", saved.LevelSize, "now", m.world.levelSize())
	}
	err = m.world.restore(saved.Map)
	if err != nil {
		return err
	}
	err = m.restoreStage(readStage, uint64(int64(m.room.Tick())-saved.TicksBehind))
	if err != nil {
		return err
	}
	document.InPlace = m.Data
	err = g.rules.Load(readGame)
	if document.Gone > 0 {
		m.room.Logger().Warn("saved pointers to players who had left are nil, and map entries for them are gone", "pointers", document.Gone)
	}
	return err
}

// restorePlayers stands in for each Join.
func (m *Match) restorePlayers(players []savedPlayer) error {
	members := map[string]*room.Player{}
	for _, member := range m.room.Members() {
		members[member.ID()] = member
	}
	if len(players) != len(members) {
		return fmt.Errorf("the match had %d members, and its room has %d", len(players), len(members))
	}
	for _, saved := range players {
		if members[saved.ID] == nil {
			return fmt.Errorf("the match's player %.40q is not in its room", saved.ID)
		}
		m.add(members[saved.ID]).Control(0)
	}
	clear(m.seats)
	for _, saved := range players {
		p := m.members[members[saved.ID]]
		p.index = saved.Index
		for len(m.seats) <= p.index {
			m.seats = append(m.seats, false)
		}
		if p.index >= 0 {
			m.seats[p.index] = true
		}
		p.Control(saved.Entity)
		p.eye = eye{x: saved.EyeX, y: saved.EyeY, placed: saved.EyePlaced}
		// What this build cannot give leaves the player with its defaults.
		_ = p.SetSendRate(saved.SendRate)
		_ = p.SetBudget(saved.Budget)
	}
	return nil
}

func (w *world) levelSize() (size [2]int) {
	if w.level != nil {
		size = [2]int{w.level.Width(), w.level.Height()}
	}
	return size
}

func (w *world) restore(difference *gridmap.Difference) error {
	if w.grid == nil {
		return nil
	}
	if difference == nil {
		difference = &gridmap.Difference{}
	}
	err := w.grid.Restore(w.level, *difference)
	w.published = w.grid.Revision() // every client has yet to get its welcome
	return err
}

func (m *Match) restoreStage(read reader, tick uint64) error {
	err := m.stage.Restore(netcode.RestoreOptions{
		Read: read, Tick: tick, RolledBack: m.room.RolledBack(), Declarations: m.options.Declare,
	})
	if err != nil {
		return err
	}
	m.sight.refile(m.server.Touched())
	for _, p := range m.players {
		p.owned = p.owned[:0]
		p.kept = nil
	}
	for e := range m.server.Kept() {
		if p := m.playerWithID(e.Owner()); p != nil {
			p.noteKept(e)
		}
	}
	return nil
}

func (m *Match) playerWithID(id string) *Player {
	if id == "" {
		return nil
	}
	for member, p := range m.members {
		if member.ID() == id {
			return p
		}
	}
	return nil
}
