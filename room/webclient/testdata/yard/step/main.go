// Step is the yard's step for WebAssembly.
package main

import (
	"github.com/gridtick/gridtick/room/webclient/testdata/yard"
	"github.com/gridtick/gridtick/room/webclient/wasmstep"
)

func main() { wasmstep.Export(yard.Step) }
