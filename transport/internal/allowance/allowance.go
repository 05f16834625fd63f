// Package allowance says how much a server takes from a client by default, on its socket and on its lane alike.
package allowance

const (
	// Messages and Bytes are for each second.
	Messages = 1000
	Bytes    = 256 << 10
	// BurstSeconds' worth may come at once.
	BurstSeconds = 4
)
