package world

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/room"
	"github.com/gridtick/gridtick/room/store"
)

// zoneProperty is the room property that names a zone.
const zoneProperty = "map"

// Reasons for which a player is refused. What is stored stays as it is.
const (
	NoIdentity      room.Reason = "no_identity"      // a save needs an identity from the auth hook
	SaveUnavailable room.Reason = "save_unavailable" // the store cannot be asked just now
	BadSave         room.Reason = "bad_save"         // it is damaged, or its migration failed; the log says which
	NewerSave       room.Reason = "newer_save"       // a later version of the game wrote it
	WrongZone       room.Reason = "wrong_zone"       // see Options.AnyZone
)

// Options describes a [World] whose saves have the type S. Each field may be left out.
type Options[S any] struct {
	// Zones names the zones. Newcomers start in the first, and so do players whose zone is no longer listed.
	Zones []string
	// AnyZone lets a client choose its zone, by a room's id or the property "map". By default it can enter only
	// the zone where it last was, and only the game moves it.
	AnyZone bool

	// NewSave makes a newcomer's save. Default: the zero value.
	NewSave func(room.Identity) S
	// Version is stored with each save. Raise it when S changes, and an older server will refuse such a save in
	// place of dropping the fields that it does not know.
	Version int
	// Migrate reads a save of an earlier Version. Default: it is read as it is.
	Migrate func(version int, old json.RawMessage) (S, error)
	// Admit may change a save that has been loaded, or refuse the player with a room.Reason. It is as
	// room.Kind.Admit: it may be slow, and is not asked about transfers.
	Admit func(ctx context.Context, who room.Identity, save *S) error

	// Collection is where the saves are in the store. Default "saves".
	Collection string
}

// World gives each identity a save and one seat, across the rooms of its kinds and across nodes. Saves are kept in
// the manager's store, as the JSON of an S.
//
// The functions in [Options] are called from any goroutine. Call the methods that take players on their room's.
type World[S any] struct {
	options  Options[S]
	zoneKind *room.Kind // nil until Kind is called

	seated  sync.Map // the *entry[S] of each *room.Player
	leaving sync.Map // by leaver, a channel that is closed when its room has given up its save
}

// New returns a world. It panics if S cannot be written as JSON or has an unexported field, or if the options are invalid.
func New[S any](options Options[S]) *World[S] {
	options.Collection = cmp.Or(options.Collection, "saves")
	options.Zones = slices.Clone(options.Zones)
	err := store.CheckNames(ledger{collection: options.Collection}.trades())
	if err != nil {
		panic(fmt.Errorf("world: Options.Collection: %w", err))
	}
	err = checkType[S]()
	if err != nil {
		panic(fmt.Errorf("world: a save must be JSON: %w", err))
	}
	return &World[S]{options: options}
}

// checkType catches the field that JSON would pass over in silence.
func checkType[S any]() error {
	_, err := json.Marshal(new(S))
	_, encodesItself := any(new(S)).(json.Marshaler)
	t := reflect.TypeFor[S]()
	if err != nil || encodesItself || t.Kind() != reflect.Struct {
		return err
	}
	for field := range t.Fields() {
		if !field.IsExported() && !field.Anonymous && field.Tag.Get("json") != "-" {
			return fmt.Errorf(`%v.%s would not be saved: export it, or tag it json:"-"`, t, field.Name)
		}
	}
	return nil
}

// Kind makes kind the one whose rooms are the world's zones; see room.Kind.Zoned. Its NewGame learns which zone to make
// from the room's property "map". Kind panics if the world has no zones, or has a kind of another name for them.
func (w *World[S]) Kind(kind room.Kind) room.Kind {
	if len(w.options.Zones) == 0 || w.zoneKind != nil && w.zoneKind.Name != kind.Name {
		panic("world: Kind needs Options.Zones, and makes one kind; for others, use WithSaves")
	}
	own := kind.Choices
	kind.Choices = func() map[string][]string {
		choices := map[string][]string{}
		if own != nil {
			maps.Copy(choices, own())
		}
		choices[zoneProperty] = w.options.Zones
		return choices
	}
	kind.Zoned = true
	kind.Saves = saves[S]{world: w, zoned: true}
	if w.zoneKind == nil {
		w.zoneKind = &kind
	}
	return kind
}

// WithSaves gives the players of an ordinary kind of room their saves, as in a match that a party enters from a zone.
func (w *World[S]) WithSaves(kind room.Kind) room.Kind {
	kind.Saves = saves[S]{world: w, mayEnd: !kind.Persistent && !kind.Zoned}
	return kind
}

// Save returns a player's save, from before the game's Join until after its Leave, and nil at other times. Change it
// at will: it is written within 2 s, on leaving and at shutdown. A bot or a spectator gets a blank one at each call.
// For a match.Player p, pass p.Player.
func (w *World[S]) Save(p *room.Player) *S {
	if e := w.entryOf(p); e != nil {
		return e.value
	}
	if p.Bot() || p.Spectator() {
		return new(S)
	}
	return nil
}

func (w *World[S]) entryOf(p *room.Player) *entry[S] {
	found, _ := w.seated.Load(p)
	e, _ := found.(*entry[S])
	return e
}

// Together writes the saves of these players of one room as one: after a crash, all have what the current callback
// changes, or none has. Use it for a trade, or with one player to learn when a purchase is safe. Bots and spectators
// are passed over.
//
// done, which may be nil, runs on the room's goroutine once that is durable. While the store is down that is later,
// and if the room closes first, never. After an error none of the saves is written, and the players are put out.
//
// Together panics for a player who has left, since that player's side of a trade could not be written.
func (w *World[S]) Together(done func(error), first *room.Player, others ...*room.Player) {
	var entries []*entry[S]
	for _, p := range append([]*room.Player{first}, others...) {
		e := w.entryOf(p)
		switch {
		case p.Room() != first.Room(), w.Save(p) == nil:
			panic("world: Together needs players who are in one room, and have saves")
		case e != nil:
			entries = append(entries, e)
		}
	}
	if len(entries) > 0 {
		entries[0].keeper.link(entries, done)
	} else if done != nil {
		post(first.Room(), func() { done(nil) })
	}
}

// Move takes a party from any room to a zone. The zone "" is the one where the first of them last was. There the game
// reads the value, such as the name of a door, with [room.Player.Arrival]. If the party cannot go, all stay, and failed,
// which may be nil, gets the reason. [room.Room.Transfer] has the rest.
func (w *World[S]) Move(zone string, value any, failed func(error), party ...*room.Player) {
	if w.zoneKind == nil {
		panic("world: Move needs the zones of World.Kind")
	}
	to := room.Request{QuickMatch: true, Kind: w.zoneKind.Name}
	if zone != "" {
		to.Properties = map[string]string{zoneProperty: zone}
	}
	if len(party) > 0 {
		party[0].Room().Transfer(to, value, failed, party...)
	}
}

// homeOf returns the zone that a save belongs in.
func (w *World[S]) homeOf(c content) string {
	if slices.Contains(w.options.Zones, c.Zone) {
		return c.Zone
	}
	return w.options.Zones[0]
}

// decode starts from the zero S, not from NewSave, whose gifts would else come back at each login.
func (w *World[S]) decode(c content) (*S, error) {
	o := &w.options
	value := new(S)
	var err error
	switch {
	case c.Version > o.Version:
		return nil, fmt.Errorf("%w: its version is %d, and this server has %d", NewerSave, c.Version, o.Version)
	case c.Version < o.Version && o.Migrate != nil:
		*value, err = o.Migrate(c.Version, c.Save)
	default:
		err = json.Unmarshal(c.Save, value)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: version %d: %w", BadSave, c.Version, err)
	}
	return value, nil
}

// encode panics, since that is the one way to keep a room from going on without its saves.
func (w *World[S]) encode(value *S, zone string) content {
	encoded, err := json.Marshal(value)
	c := content{Version: w.options.Version, Zone: zone, Save: encoded}
	if err != nil || c.empty() {
		panic(fmt.Sprintf("world: a save is null, or cannot be written as JSON: %v", err))
	}
	return c
}
