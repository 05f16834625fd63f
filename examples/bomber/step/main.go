// Step is the program that bomber's page predicts with, compiled to WebAssembly.
package main

import (
	"github.com/gridtick/gridtick/examples/bomber/internal/rules"
	"github.com/gridtick/gridtick/room/webclient/wasmstep"
)

func main() { wasmstep.Export(rules.Step) }
