package room

import (
	"log/slog"
	"runtime/debug"
)

// guard runs code that is not the library's. A panic in it closes the room.
func (r *Room) guard(f func()) {
	defer func() {
		v := recover()
		if v != nil {
			r.logPanic(v)
			r.Close(GamePanic)
		}
	}()
	f()
}

func (r *Room) logPanic(v any) {
	r.logger.Error("game code panicked", "reason", GamePanic, "panic", v, "stack", string(debug.Stack()))
}

// catchGoexit runs f. If f calls runtime.Goexit, as t.Fatal does, nothing can
// keep the goroutine alive, but exited runs before it ends.
func catchGoexit(f, exited func()) {
	returned := false
	defer func() {
		if returned {
			return
		}
		v := recover()
		if v != nil {
			panic(v)
		}
		exited()
	}()
	f()
	returned = true
}

// logGoexit is for catchGoexit's exited, where the stack still shows the caller.
func logGoexit(logger *slog.Logger) {
	logger.Error("game code called runtime.Goexit", "reason", GamePanic, "stack", string(debug.Stack()))
}
