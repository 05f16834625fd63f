package netcode

import (
	"reflect"
	"unsafe"
)

// A Declaration is one thing that a game sends: a [Kind], [State], [Input], [Event] or [Command]. Declarations never
// change, so they are usually package variables shared by every room and Go client. Their constructors panic on a bad
// tag or name, as regexp.MustCompile does, with a message that names the field.
type Declaration interface{ declared() *declaration }

type role uint8

const (
	kindRole role = iota
	eventRole
	commandRole
	stateRole
	inputRole
	roles
)

type declaration struct {
	role   role
	name   string
	layout *layout
	reply  *layout // of a command
}

func (d *declaration) declared() *declaration { return d }

func declare[T any](role role, name string) declaration {
	if name == "" || name != cutText(name, maxName) {
		panic("netcode: the name " + quote(name) + " is not 1 to 64 bytes of UTF-8")
	}
	l, err := compile(reflect.TypeFor[T]())
	if err == nil && role != kindRole {
		err = l.checkPublic()
	}
	if err != nil {
		panic(err)
	}
	return declaration{role: role, name: name, layout: l}
}

// checkPublic refuses an owner option where it would hide nothing.
func (l *layout) checkPublic() error {
	for i := range l.fields {
		if l.fields[i].owner {
			return &detailed{errBadType, l.goType.String() + "." + l.fields[i].name + " has the owner option, which only entities can"}
		}
	}
	return nil
}

// A Kind is a sort of entity, whose state is a T.
type Kind[T any] struct{ declaration }

// NewKind declares a sort of entity. Clients tell kinds apart by name.
func NewKind[T any](name string) *Kind[T] { return &Kind[T]{declare[T](kindRole, name)} }

// Name returns the name that [Entity.Kind] reports.
func (k *Kind[T]) Name() string { return k.name }

// Snap changes v to exactly what a client would receive, which cuts strings and slices to their limits.
func (k *Kind[T]) Snap(v *T) { Schema[T]{k.layout}.Snap(v) }

// Quantize rounds and clamps v's numbers to what a client would receive, and leaves its strings and slices whole. Call
// it after each step of a predicted entity.
func (k *Kind[T]) Quantize(v *T) { k.layout.snap(unsafe.Pointer(v), false) }

// A State is the one value that every client of a room sees, such as the score.
type State[T any] struct{ declaration }

// NewState declares the room-wide state. A game has at most one.
func NewState[T any]() *State[T] { return &State[T]{declare[T](stateRole, "state")} }

// An Input is what a player sends for each step.
type Input[T any] struct{ declaration }

// NewInput declares the input. A game has at most one.
func NewInput[T any]() *Input[T] { return &Input[T]{declare[T](inputRole, "input")} }

// An Event is a message from the server, such as a hit, that is never skipped and arrives in order with its tick.
type Event[T any] struct{ declaration }

// NewEvent declares an event.
func NewEvent[T any](name string) *Event[T] { return &Event[T]{declare[T](eventRole, name)} }

// A Command is a request from a client, such as a purchase, that runs in order with its inputs and is answered with
// a reply or an error. Either type may be struct{}.
type Command[Request, Reply any] struct{ declaration }

// NewCommand declares a command.
func NewCommand[Request, Reply any](name string) *Command[Request, Reply] {
	d := declare[Request](commandRole, name)
	d.reply = declare[Reply](commandRole, name).layout
	return &Command[Request, Reply]{d}
}
