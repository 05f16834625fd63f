// Package allowance says how much a server takes from a client by default, on its socket and on its lane alike, and
// how much it queues for one.
package allowance

const (
	// MaxMessage is the size of the largest message.
	MaxMessage = 64 << 10
	// Messages is how many may come in a second.
	Messages = 1000
	// Bytes is how many may come in a second.
	Bytes = 256 << 10
	// BurstSeconds is how many seconds' worth may come at once.
	BurstSeconds = 4
)
