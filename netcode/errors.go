package netcode

import "errors"

var (
	// ErrMalformed is wrapped by the error for a message that is cut short, too long or outside the protocol's limits.
	ErrMalformed = errors.New("netcode: malformed message")
	// ErrMismatch is wrapped by the error for a Go type that differs from the server's. Its text names the field.
	ErrMismatch = errors.New("netcode: type differs from the server's")
	// ErrRefused is wrapped by the error for a command that the server refused. Its text is the game's own.
	ErrRefused = errors.New("netcode: command refused")
	// ErrNoGame is the error for a command with no game to run in, or whose game ended before the reply.
	ErrNoGame = errors.New("netcode: no game is running")

	errBadType   = errors.New("netcode: bad schema")
	errBadOption = errors.New("netcode: bad option")
)

// detailed adds words to a sentinel error without fmt, which would double the size of a WebAssembly build.
type detailed struct {
	kind   error
	detail string
}

func (e *detailed) Error() string { return e.kind.Error() + ": " + e.detail }
func (e *detailed) Unwrap() error { return e.kind }

// A refusal shows only the game's words, which are meant for the player.
type refusal string

func (r refusal) Error() string { return string(r) }
func (refusal) Unwrap() error   { return ErrRefused }
