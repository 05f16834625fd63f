package match

import (
	"reflect"
	"strings"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/internal/state"
)

// newCodec saves a game's pointers to the library's own things by name, so that they lead to the restored ones.
func newCodec(m *Match) *state.Codec {
	named := map[string]any{"match": m, "room": m.room, "context": m.Context(), "level": m.world.level, "map": m.Map()}
	name := func(pointer any) (string, bool) {
		switch p := pointer.(type) {
		case *Player:
			return "player " + p.ID(), true
		case *room.Player:
			return "member " + p.ID(), true
		}
		for name, known := range named {
			if pointer == known {
				return name, true
			}
		}
		return "", false
	}
	find := func(name string) any {
		sort, id, _ := strings.Cut(name, " ")
		p := m.playerWithID(id)
		switch {
		case p == nil:
			return named[name]
		case sort == "member":
			return p.Player
		}
		return p
	}
	return &state.Codec{Name: name, Find: find, Remade: isRemade}
}

// isRemade picks the library's types that Options.Start makes again: declarations, timers, and what searches a map.
func isRemade(t reflect.Type) bool {
	if t.Kind() != reflect.Pointer {
		return false
	}
	switch t {
	case reflect.TypeFor[*room.Timer](), reflect.TypeFor[*gridmap.Pathfinder](), reflect.TypeFor[*gridmap.FlowField]():
		return true
	}
	return t.Elem().PkgPath() == reflect.TypeFor[netcode.ID]().PkgPath() && t.Implements(reflect.TypeFor[netcode.Declaration]())
}

// savedSimple is the game's part of a [Simple] match.
type savedSimple[S any] struct {
	Data       any
	Players    map[*Player]*S
	Spectators map[*Player]any
}

func simpleState[S any](m *Match) *savedSimple[S] {
	saved := &savedSimple[S]{Data: m.Data, Players: map[*Player]*S{}, Spectators: map[*Player]any{}}
	for _, p := range m.players {
		saved.Players[p] = StateOf[S](p)
	}
	for _, p := range m.spectators {
		saved.Spectators[p] = p.Data
	}
	return saved
}

func loadSimple[S any](m *Match, read reader) error {
	saved := simpleState[S](m)
	err := read(saved)
	m.Data = saved.Data
	for p, state := range saved.Players {
		p.Data = state
	}
	for p, data := range saved.Spectators {
		p.Data = data
	}
	return err
}

// spawnIfFieldsWereAdded gives the fields that the checkpoint lacks the values that a newcomer gets.
// The load that follows replaces all else that spawn does to the match.
func spawnIfFieldsWereAdded[S any](m *Match, spawn func(*Player) S, document *state.Document, read reader) {
	for _, p := range m.players {
		p.Data = new(S)
	}
	var trial struct{ Players map[*Player]*S }
	document.Added = false
	_ = read(&trial) // the load meets the same error
	document.Forget()
	if !document.Added {
		return
	}
	for _, p := range m.players {
		*StateOf[S](p) = spawn(p)
	}
}
