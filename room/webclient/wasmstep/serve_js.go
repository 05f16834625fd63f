package wasmstep

import (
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
	receive := func(_ js.Value, args []js.Value) any {
		if err := r.receive(toGo(args[0])); err != nil {
			return err.Error()
		}
		return nil
	}
	setCell := func(_ js.Value, args []js.Value) any {
		r.world.Set(args[0].Int(), args[1].Int(), gridmap.Cell(args[2].Int()))
		return nil
	}
	step := func(_ js.Value, args []js.Value) any {
		values, stateSize := toGo(args[0]), args[1].Int()
		return resultOf(r.run(contextOf(args), pageOf(args), values[:stateSize], values[stateSize:]))
	}
	ownStep := func(_ js.Value, args []js.Value) any {
		return resultOf(r.runOwn(contextOf(args), pageOf(args), args[1].String(), toGo(args[0])))
	}
	js.Global().Call(callback, map[string]any{
		"receive": js.FuncOf(receive), "setCell": js.FuncOf(setCell), "step": js.FuncOf(step), "ownStep": js.FuncOf(ownStep),
	})
	select {}
}

func contextOf(args []js.Value) netcode.Context[*gridmap.Map] {
	return netcode.Context[*gridmap.Map]{Tick: uint64(args[2].Float()), DT: args[3].Float(), Replay: args[4].Bool()}
}

func pageOf(args []js.Value) page {
	if len(args) <= 5 {
		return page{} // its browser library is older than this program
	}
	host := args[5]
	return page{
		ask:     func(request []byte) []byte { return toGo(host.Call("ask", toJS(request))) },
		setCell: func(x, y int, cell uint8) { host.Call("setCell", x, y, cell) },
	}
}

func resultOf(state []byte, err error) any {
	if err != nil {
		return err.Error()
	}
	return toJS(state)
}

var uint8Array = js.Global().Get("Uint8Array")

func toGo(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

func toJS(data []byte) js.Value {
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}
