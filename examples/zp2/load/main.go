// Load fills a ZP2 server with bots that play until the time is up.
//
//	go run ./examples/zp2/load -url ws://127.0.0.1:8080/ -rooms 100 -players 4 -for 30s
//
// Progress goes to stderr, with the line READY once all are playing. The result
// goes to stdout. Acknowledgements are timed to the millisecond, by up to 32
// bots on each core. The exit code is 1 if there were errors.
package main

import (
	"github.com/gridtick/gridtick/examples/zp2/internal/bots"
	"github.com/gridtick/gridtick/room/load"
)

func main() { load.Main(bots.Game) }
