package wasmstep

import (
	"slices"
	"syscall"
	"syscall/js"

	"github.com/gridtick/gridtick/gridmap"
	"github.com/gridtick/gridtick/netcode"
)

// serve gives the page the functions that ../src/game/wasm-step.js calls. Each returns a string if it fails.
func serve[S, I any](r *runner[S, I]) {
	callback, found := syscall.Getenv("GRIDTICK_STEP_READY")
	if !found {
		panic("wasmstep: start this program with loadStep of the browser library")
	}
	var buffer []byte
	read := func(array js.Value) []byte {
		size := array.Length()
		buffer = slices.Grow(buffer[:0], size)[:size]
		js.CopyBytesToGo(buffer, array)
		return buffer
	}
	bytes := js.Global().Get("Uint8Array")

	receive := func(_ js.Value, args []js.Value) any {
		if err := r.receive(read(args[0])); err != nil {
			return err.Error()
		}
		return nil
	}
	setCell := func(_ js.Value, args []js.Value) any {
		r.world.Set(args[0].Int(), args[1].Int(), gridmap.Cell(args[2].Int()))
		return nil
	}
	step := func(_ js.Value, args []js.Value) any {
		values, stateSize := read(args[0]), args[1].Int()
		c := netcode.Context[*gridmap.Map]{Tick: uint64(args[2].Float()), DT: args[3].Float(), Replay: args[4].Bool()}
		state, err := r.run(c, values[:stateSize], values[stateSize:])
		if err != nil {
			return err.Error()
		}
		result := bytes.New(len(state))
		js.CopyBytesToJS(result, state)
		return result
	}
	js.Global().Call(callback, map[string]any{
		"receive": js.FuncOf(receive), "setCell": js.FuncOf(setCell), "step": js.FuncOf(step),
	})
	select {}
}
